// The flags and variables by which Copilot CLI is given rights at its start.
import type { Node } from '../../formats/tree.ts';
import type { Verdict } from '../../model/grant.ts';
import type { Launcher, Option } from '../../model/launch.ts';
import { everything, folderTarget, toolTarget } from '../../model/targets.ts';
import { PLUGIN_OPTION, lists, loadsJson, namesTools, sets, turnsOn } from '../launch-options.ts';
import { isSwitchedOn } from '../own-hook.ts';
import { readServers } from '../servers.ts';
import { profile } from './profile.ts';
import type { CopilotRule } from './read.ts';
import { type Meaning, PATTERN, meaningOf } from './skills.ts';
import { MODE } from './switches.ts';

const urlMeaning = (written: string): Meaning => meaningOf('url', written);

const ANY_TOOL: Meaning = { rule: { type: 'every', of: 'tool' }, targets: everything.shell };
const ANY_URL: Meaning = { rule: { type: 'every', of: 'url' }, targets: everything.fetch };

const folderMeaning = (path: string): Meaning => ({
  rule: { type: 'folder', path },
  targets: [folderTarget('read', path)],
});

function toolMeaning(written: string): Meaning {
  const [, kind = '', argument] = PATTERN.exec(written) ?? [];
  if (kind === 'url' && argument === undefined) return ANY_URL;
  if (/^(shell|write|read|url)$/.test(kind)) return meaningOf(kind, argument);
  return {
    rule: { type: 'tool', server: kind, tool: argument },
    targets: [toolTarget(kind, argument)],
  };
}

function rules(
  name: string,
  effect: Verdict,
  understand: (written: string) => Meaning,
): Option<CopilotRule> {
  return namesTools([name], (item: Node, reading) => {
    const written = item.string ?? '';
    reading.rule(item, effect, { key: name, text: `${name} ${written}`, ...understand(written) });
  });
}

const allowsAll = (name: string, meaning: Meaning): Option<CopilotRule> => ({
  names: [name],
  read(item, reading) {
    if (isSwitchedOn(String(item.value))) {
      reading.rule(item, 'allow', { key: name, text: name, ...meaning });
    }
  },
});

export const launcher: Launcher<CopilotRule> = {
  programs: profile.programs,
  // A session starts with flags alone. AWS has a program of this name too, with subcommands.
  housekeeping: /^[a-z]/,
  variables: [allowsAll('COPILOT_ALLOW_ALL', ANY_TOOL)],
  actions: [],
  flags: [
    rules('--allow-tool', 'allow', toolMeaning),
    rules('--deny-tool', 'deny', toolMeaning),
    rules('--allow-url', 'allow', urlMeaning),
    rules('--deny-url', 'deny', urlMeaning),
    { ...rules('--add-dir', 'allow', folderMeaning), takes: 'one', items: undefined },
    allowsAll('--allow-all-tools', ANY_TOOL),
    allowsAll('--allow-all-paths', folderMeaning('/')),
    allowsAll('--allow-all-urls', ANY_URL),
    loadsJson(['--additional-mcp-config'], 'MCP servers', (item, reading) =>
      readServers(item.get('mcpServers'), reading),
    ),
    lists(['--plugin-dir'], PLUGIN_OPTION),
    turnsOn(['--trust-folder'], "This folder's hooks and servers start without asking"),
    sets(['--allow-all'], MODE, 'allow-all'),
    sets(['--yolo'], MODE, 'allow-all'),
  ],
};
