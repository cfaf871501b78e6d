import { wordSet } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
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
import { type Script, parseScript } from '../../shell/parse.ts';
import { looksLikeWindows, parseWindows } from '../../shell/windows.ts';
import { blockedWrite } from './file-writes.ts';
import type { VscodeRule } from './settings.ts';
import { TERMINAL } from './switches.ts';
import { type Entry, decisionOf, indexEntries, mergeTable } from './tables.ts';

const NOT_COMMANDS = wordSet('export unset declare local readonly typeset [');
/** The scripts that npm runs without `run`. */
const NPM_SHORTHANDS = wordSet('test start stop restart');
/** The commands of yarn and pnpm themselves. Any other word names a script. */
const PACKAGE_MANAGER_COMMANDS = wordSet(`
  add audit autoclean bin cache check config create dedupe dlx doctor env exec fetch
  generate-lock-entry global help import info init install licenses link list ln login logout ls
  node outdated owner pack patch patch-commit plugin policies prune publish rebuild remove rm
  root run search server set setup store tag team un uninstall unlink unplug up update upgrade
  upgrade-interactive version versions why workspace workspaces`);
/** A package manager, `run` if it is there, and the next word. */
const SCRIPT_CALL = /^(npm|yarn|pnpm)\s+(run\s+|run-script\s+)?([^\s&|;]+)/;

export function compileTerminal(
  grants: readonly Grant<VscodeRule>[],
  switches: ReadonlyMap<string, SwitchGrant>,
  context: Context,
): (command: string) => Decision {
  const setting = (name: string): SwitchGrant | undefined => switches.get(`${TERMINAL}.${name}`);
  const enabled = setting('enableAutoApprove');
  const blocksWrites = setting('blockDetectedFileWrites');
  const withDefaults = setting('ignoreDefaultAutoApproveRules')?.value !== true;
  const approvesScripts = setting('autoApproveWorkspaceNpmScripts')?.value !== false;

  const matching = indexEntries(mergeTable('terminal', grants, withDefaults));
  const scripts = once(() => {
    const text = context.file(`${context.folder}/package.json`) ?? '';
    return parseJson(text, { comments: true, trailingCommas: true }).root?.get('scripts');
  });

  const decidePart = (part: string): Decision => {
    if (/^\w+=/.test(part)) return byGuard('ask', 'a command that sets a variable always asks');

    const found = matching(part).filter(({ wholeLine }) => !wholeLine);
    if (found.length > 0) return refusalAmong(found) ?? decisionOf(found);

    const name = approvesScripts ? scriptNameIn(part) : undefined;
    if (name !== undefined && scripts()?.get(name)) {
      return byDefault('allow', 'a script in package.json');
    }
    return byDefault('ask', 'no rule approves it');
  };

  return (command) => {
    if (enabled?.value === false) return byGrant('ask', enabled);

    const line = withoutLeadingCd(command, context.folder).trim();
    const script = parseLine(line, context);
    const parts = partsOf(line, script).map((part) => ({ ...decidePart(part), part }));
    const lineEntries = matching(line).filter(({ wholeLine }) => wholeLine);

    const decision = decideLine(parts, lineEntries);
    if (decision.verdict !== 'allow') return decision;
    return blockedWrite(script, blocksWrites, context) ?? decision;
  };
}

/** A refusal wins. Else a line runs if each part is approved, or if a key approves all of it. */
function decideLine(parts: Decision[], lineEntries: readonly Entry[]): Decision {
  const refusal = parts.find(isRefusal) ?? refusalAmong(lineEntries);
  if (refusal) return refusal;

  const byParts = strictest(parts);
  if (!byParts) return byDefault('ask', 'a line with no command asks');
  if (lineEntries.length === 0) return byParts;

  const approvals = [decisionOf(lineEntries)];
  if (byParts.verdict === 'allow') approvals.push(byParts);
  return strictest(approvals) ?? byParts;
}

/** A question that a rule or a guard raises, as against the mere lack of an approval. */
const isRefusal = ({ verdict, because, guarded }: Decision): boolean =>
  verdict === 'ask' && (because.length > 0 || guarded === true);

function refusalAmong(entries: readonly Entry[]): Decision | undefined {
  const refusing = entries.filter(({ approves }) => !approves);
  return refusing.length > 0 ? decisionOf(refusing) : undefined;
}

/** The name of the package.json script that the command would run, if it would run one. */
function scriptNameIn(command: string): string | undefined {
  const [, manager, run, name] = SCRIPT_CALL.exec(command) ?? [];
  if (name === undefined) return undefined;
  if (run !== undefined) return name;
  const isScript =
    manager === 'npm' ? NPM_SHORTHANDS.has(name) : !PACKAGE_MANAGER_COMMANDS.has(name);
  return isScript ? name : undefined;
}

/** VS Code drops a `cd` into the folder that the terminal is in already. */
function withoutLeadingCd(command: string, folder: string): string {
  const lead = [`cd ${folder} && `, `cd "${folder}" && `].find((each) => command.startsWith(each));
  return lead ? command.slice(lead.length) : command;
}

function parseLine(line: string, { platform }: Context): Script {
  if (platform === 'win32') return parseWindows(line);
  const script = parseScript(line);
  return script.broken && looksLikeWindows(line) ? parseWindows(line) : script;
}

/** The commands within a line. To VS Code's parser, `time` is a program like any other. */
const partsOf = (line: string, { commands }: Script): string[] =>
  commands
    .filter(({ words }) => words[0] && !NOT_COMMANDS.has(words[0].text))
    .map(({ text }) => (line.includes(`time ${text}`) ? `time ${text}` : text));
