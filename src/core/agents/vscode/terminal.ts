import { wordSet } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { contains, isAbsolute, join, portable } from '../../base/paths.ts';
import { parseJson } from '../../formats/json.ts';
import {
  type Context,
  type Decision,
  byDefault,
  byGrant,
  byGuard,
  strictest,
} from '../../model/agent.ts';
import type { Grant, SwitchGrant } from '../../model/grant.ts';
import { splitArguments } from '../../shell/arguments.ts';
import { argumentUses } from '../../shell/file-uses.ts';
import { type Script, parseScript } from '../../shell/parse.ts';
import { valueFlagsOf } from '../../shell/value-flags.ts';
import { looksLikeWindows, parseWindows } from '../../shell/windows.ts';
import { TERMINAL, type VscodeRule } from './settings.ts';
import { decisionOf, indexEntries, mergeTable } from './tables.ts';

const NOT_COMMANDS = wordSet('export unset declare local readonly typeset [');
const PACKAGE_MANAGER_COMMANDS =
  wordSet(`add audit autoclean bin cache check config create dedupe dlx doctor env exec fetch generate-lock-entry global help import info init
  install licenses link list ln login logout ls node outdated owner pack patch patch-commit plugin policies prune publish rebuild remove rm root run search server set setup store tag
  team un uninstall unlink unplug up update upgrade upgrade-interactive version versions why workspace workspaces`);

export function compileTerminal(
  grants: readonly Grant<VscodeRule>[],
  switches: ReadonlyMap<string, SwitchGrant>,
  context: Context,
): (command: string) => Decision {
  const setting = (name: string): SwitchGrant | undefined => switches.get(`${TERMINAL}.${name}`);
  const matching = indexEntries(
    mergeTable('terminal', grants, setting('ignoreDefaultAutoApproveRules')?.value !== true),
  );
  const scripts = once(() =>
    parseJson(context.file(`${context.folder}/package.json`) ?? '', {
      comments: true,
      trailingCommas: true,
    }).root?.get('scripts'),
  );

  const isNpmScript = (text: string): boolean => {
    const [, manager, run, name = ''] =
      /^(npm|yarn|pnpm)\s+(run\s+|run-script\s+)?([^\s&|;]+)/.exec(text) ?? [];
    const runsScript =
      run !== undefined ||
      (manager === 'npm'
        ? /^(test|start|stop|restart)$/.test(name)
        : !PACKAGE_MANAGER_COMMANDS.has(name));
    return (
      manager !== undefined &&
      runsScript &&
      setting('autoApproveWorkspaceNpmScripts')?.value !== false &&
      scripts()?.get(name) !== undefined
    );
  };

  const decidePart = (part: string): Decision => {
    if (/^\w+=/.test(part)) return byGuard('ask', 'a command that sets a variable always asks');
    const found = matching(part).filter(({ wholeLine }) => !wholeLine);
    const refusing = found.filter(({ approves }) => !approves);
    if (found.length > 0) return decisionOf(refusing.length > 0 ? refusing : found);
    return isNpmScript(part)
      ? byDefault('allow', 'a script in package.json')
      : byDefault('ask', 'no rule approves it');
  };

  return (command) => {
    const enabled = setting('enableAutoApprove');
    if (enabled?.value === false) return byGrant('ask', enabled);
    const lead = [context.folder, `"${context.folder}"`]
      .map((folder) => `cd ${folder} && `)
      .find((each) => command.startsWith(each));
    const line = command.slice(lead?.length ?? 0).trim();
    const script =
      context.platform === 'win32' || (looksLikeWindows(line) && parseScript(line).broken)
        ? parseWindows(line)
        : parseScript(line);
    const parts = script.commands
      .filter(({ words }) => words[0] && !NOT_COMMANDS.has(words[0].text))
      // To VS Code's parser, `time` is a program like any other.
      .map(({ text }) => (line.includes(`time ${text}`) ? `time ${text}` : text))
      .map((part) => ({ ...decidePart(part), part }));
    const whole = matching(line).filter(({ wholeLine }) => wholeLine);
    const refusal = parts.find(
      ({ verdict, because, guarded }) => verdict === 'ask' && (because.length > 0 || guarded),
    );
    if (refusal) return refusal;
    if (whole.some(({ approves }) => !approves)) {
      return decisionOf(whole.filter(({ approves }) => !approves));
    }
    const byParts = strictest(parts);
    if (!byParts) return byDefault('ask', 'a line with no command asks');
    const decision =
      whole.length > 0
        ? (strictest([decisionOf(whole), ...(byParts.verdict === 'allow' ? [byParts] : [])]) ??
          byParts)
        : byParts;
    return (
      (decision.verdict === 'allow' &&
        blockedWrite(script, setting('blockDetectedFileWrites'), context)) ||
      decision
    );
  };
}

function blockedWrite(
  { commands }: Script,
  setting: SwitchGrant | undefined,
  context: Context,
): Decision | undefined {
  if (setting?.value === 'never') return undefined;
  const files = commands.flatMap(({ words, redirects }) => {
    const [program = '', ...args] = words.map(({ value }) => value);
    const edited =
      program === 'sed'
        ? argumentUses(program, {
            ...splitArguments(args, valueFlagsOf(program)),
            words: args,
          }).filter(({ use }) => use === 'write')
        : [];
    return [
      ...edited.map(({ path }) => path),
      ...redirects.flatMap(({ file }) =>
        file && !/^"?\$\w+"?$/.test(file.text) ? file.value : [],
      ),
    ];
  });
  // VS Code neither expands `~` nor normalises an absolute path.
  const isOutside = (file: string): boolean => {
    const path = portable(file, context.platform);
    return (
      path !== '/dev/null' &&
      (/[$(){}`]/.test(path) ||
        !contains(context.folder, isAbsolute(path) ? path : join(context.folder, path)))
    );
  };
  if (setting?.value === 'all') return files.length > 0 ? byGrant('ask', setting) : undefined;
  return files.some(isOutside)
    ? byGuard('ask', 'it redirects to a file outside the workspace')
    : undefined;
}
