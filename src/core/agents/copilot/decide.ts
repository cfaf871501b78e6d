import { groupBy, unique } from '../../base/collections.ts';
import { contains, isSamePath, resolve } from '../../base/paths.ts';
import { valuesOf } from '../../formats/tree.ts';
import type { Action } from '../../model/action.ts';
import {
  type Context,
  type Decide,
  type Decision,
  byDefault,
  byGrant,
  byGuard,
  depending,
  strictest,
} from '../../model/agent.ts';
import type { Grant, SwitchGrant } from '../../model/grant.ts';
import { type SimpleCommand, parseScript, writes } from '../../shell/parse.ts';
import { type Live, liveRules, strongestSwitches } from '../merging.ts';
import { type Seen, see } from './commands.ts';
import type { CopilotRule } from './read.ts';
import { MODE } from './switches.ts';
import { matchesUrl } from './urls.ts';

type Rule = Live<CopilotRule>;

/** The grants that apply in one repository. */
interface Session {
  context: Context;
  grants: readonly Grant[];
  /** The rules for commands, by their identifier. */
  commands: ReadonlyMap<string, Rule[]>;
  /** The rules for everything else. */
  others: Rule[];
  mode?: SwitchGrant;
}

function startSession(all: readonly Grant<CopilotRule>[], context: Context): Session {
  const grants = all.filter(
    ({ folder }) => folder === undefined || isSamePath(folder, context.repository),
  );
  const commands = groupBy(liveRules(grants), ({ rule }) =>
    rule.type === 'command' ? rule.identifier : '',
  );
  const switches = strongestSwitches(grants);
  const isLocked = switches.get('permissions.disableBypassPermissionsMode')?.value === 'disable';
  const mode = isLocked ? undefined : switches.get(MODE.key);
  return { context, grants, commands, others: commands.get('') ?? [], mode };
}

export function compile(grants: readonly Grant<CopilotRule>[], context: Context): Decide {
  const session = startSession(grants, context);
  return (action) => {
    const decision = strictest(checksOf(session, action));
    return settle(session, decision ?? byDefault('ask', 'there is no command'));
  };
}

/** An action must pass each of these. */
function checksOf(session: Session, action: Action): Decision[] {
  switch (action.kind) {
    case 'shell':
      return parseScript(action.command).commands.flatMap((command) =>
        commandChecks(session, command, action.command),
      );
    case 'read':
      return [decidePath(session, action.path)];
    case 'edit':
      return [decidePath(session, action.path), decideWrite(session)];
    case 'fetch':
      return [decideUrl(session, action.url)];
    case 'mcp':
      return [decideTool(session, action.server, action.tool)];
  }
}

/** What the mode makes of a question. */
function settle({ mode }: Session, decision: Decision): Decision {
  if (decision.verdict !== 'ask') return decision;
  if (mode?.value === 'allow-all') return byGrant('allow', mode);
  if (mode?.value === 'assisted') {
    return depending(decision, 'the model that answers in the assisted mode');
  }
  return depending(decision, 'a launch flag such as --allow-tool or --allow-all');
}

function approvedBy(found: Grant[], otherwise: string): Decision {
  const denying = found.filter(({ effect }) => effect === 'deny');
  if (denying.length > 0) return byGrant('deny', ...denying);
  return found.length > 0 ? byGrant('allow', ...found) : byDefault('ask', otherwise);
}

/** Only a flag gives such a rule. */
const forEvery = (rules: readonly Rule[], kind: 'tool' | 'url'): Rule[] =>
  rules.filter(({ rule }) => rule.type === 'every' && rule.of === kind);

function commandChecks(session: Session, command: SimpleCommand, line: string): Decision[] {
  const { redirects, text } = command;
  const timed = text !== '' && line.includes(`time ${text}`);
  const seen = see(command, timed);
  const writesFile = redirects.some(
    (redirect) => writes(redirect) && redirect.file?.value !== '/dev/null',
  );

  const checks = [decideProgram(session, seen)];
  if (writesFile) checks.push(decideWrite(session));
  for (const path of seen.paths) checks.push(decidePath(session, path));
  for (const url of seen.urls) checks.push(decideUrl(session, url));
  return checks.map((decision) => ({ ...decision, part: text }));
}

function decideProgram(
  { commands, others }: Session,
  { program, identifier, readOnly }: Seen,
): Decision {
  const found = unique([identifier, program])
    .flatMap((name) => commands.get(name) ?? [])
    .filter(
      ({ rule }) => rule.type === 'command' && (rule.orLonger || rule.identifier === identifier),
    );
  found.push(...others.filter(({ rule }) => rule.type === 'shell'), ...forEvery(others, 'tool'));
  if (readOnly && found.length === 0) return byDefault('allow', 'a read-only command');
  return approvedBy(found, `${identifier} is not approved`);
}

function decideWrite({ others }: Session): Decision {
  const found = others.filter(({ rule }) => rule.type === 'write');
  return approvedBy([...found, ...forEvery(others, 'tool')], 'writing asks unless it is approved');
}

function decidePath({ context, others }: Session, written: string): Decision {
  const path = resolve(written, context);
  if (contains(context.folder, path) || contains('/tmp', path) || path === '/dev/null') {
    return byDefault('allow', 'a path in the project');
  }

  const openers = others.filter(
    ({ rule }) => rule.type === 'folder' && contains(resolve(rule.path, context), path),
  );
  if (openers.length > 0) return byGrant('allow', ...openers);
  return byGuard('ask', 'a path outside the project and the allowed folders asks');
}

function decideUrl({ others }: Session, url: string): Decision {
  const found = others.filter(({ rule }) => rule.type === 'url' && matchesUrl(rule.pattern, url));
  return approvedBy([...found, ...forEvery(others, 'url')], 'the URL is not in allowedUrls');
}

function decideTool({ grants, others }: Session, server: string, tool: string): Decision {
  const found = others.filter(
    ({ rule }) => rule.type === 'tool' && rule.server === server && (rule.tool ?? tool) === tool,
  );
  const refusal =
    found.find(({ effect }) => effect === 'deny') ?? withholding(grants, server, tool);
  if (refusal) return byGrant('deny', refusal);
  const allowing = [...found, ...forEvery(others, 'tool')];
  if (allowing.length > 0) return byGrant('allow', ...allowing);
  return depending(
    byDefault('ask', 'the tool is not approved'),
    "the tool's own read-only hint, with which it runs unasked",
  );
}

/** The server's entry, if its list of tools leaves this one out. */
function withholding(grants: readonly Grant[], server: string, tool: string): Grant | undefined {
  const entry = grants.findLast(({ role, owner }) => role === 'server' && owner === server);
  const list = entry?.node.get('tools');
  if (!list) return undefined;
  const isOffered = valuesOf(list).some((name) => name === '*' || name === tool);
  return isOffered ? undefined : entry;
}
