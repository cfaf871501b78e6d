// Skills, custom agents and prompt files, which VS Code loads too.
import { frontMatter } from '../../formats/index.ts';
import type { Node, Span } from '../../formats/tree.ts';
import type { RuleGrant } from '../../model/grant.ts';
import type { SourceKind } from '../../model/source.ts';
import { everything, prefixTargets, urlTargets } from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { readServers } from '../servers.ts';
import { readToolLimit, toolsIn } from '../tool-lists.ts';
import { files } from './profile.ts';
import type { CopilotReading, CopilotRule } from './read.ts';

export type Meaning = Pick<Partial<RuleGrant<CopilotRule>>, 'targets' | 'rule' | 'concern'>;

export const skills: SourceKind<CopilotRule> = {
  format: frontMatter,
  onFault: 'tolerated',
  locations: files.skills,
  read(root, reading) {
    for (const { node, text, span } of toolsIn(root.get('allowed-tools'), reading.source)) {
      readAllowedTool(node, text, span, reading);
    }
  },
};

export const customAgents: SourceKind<CopilotRule> = {
  format: frontMatter,
  onFault: 'tolerated',
  sharedWith: ['vscode'],
  locations: files.customAgents,
  read(root, reading) {
    readToolLimit(root.get('tools'), reading);
    const servers = root.get('mcp-servers');
    if (servers?.kind === 'object') readServers(servers, reading);
    readHooks(root.get('hooks'), reading);
  },
};

/** A kind of tool or a server, perhaps with what it is limited to in brackets. */
export const PATTERN = /^([^(]+)(?:\((.*)\))?$/s;
/** The end of `git:*`, or of `git *` in a skill that was written for Claude Code. */
const OPEN_END = /[: ]\*$/;

/** It is written as for `--allow-tool`, and holds while the skill runs. */
function readAllowedTool(node: Node, text: string, span: Span, reading: CopilotReading): void {
  const [, name = '', argument] = PATTERN.exec(text) ?? [];
  const meaning = meaningOf(name.toLowerCase(), argument);
  reading.rule(node, 'allow', { key: 'allowed-tools', text, span, ...meaning });
}

export function meaningOf(name: string, argument: string | undefined): Meaning {
  if (name === 'shell' || name === 'bash') return commandMeaning(argument);
  if (name === 'write' && argument === undefined) {
    return { targets: everything.edit, rule: { type: 'write' } };
  }
  if (name === 'url' && argument !== undefined) {
    const pattern = argument.includes('://') ? argument : `https://${argument}`;
    return { targets: urlTargets(pattern), rule: { type: 'url', pattern } };
  }
  return {
    concern: { risk: 'low', reason: 'Approves this tool, if Copilot has one of that name' },
  };
}

function commandMeaning(argument = '*'): Meaning {
  if (argument === '*') return { targets: everything.shell, rule: { type: 'shell' } };

  const identifier = argument.replace(OPEN_END, '');
  const orLonger = identifier !== argument;
  return { targets: prefixTargets(identifier), rule: { type: 'command', identifier, orLonger } };
}
