import { extended, gather, unique } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { type Decision, byDefault, byGuard, depending, strictest } from '../../model/agent.ts';
import type { Grant, Verdict } from '../../model/grant.ts';
import { type Script, parseScript } from '../../shell/parse.ts';
import { protectedPath } from './files.ts';
import { type Part, partsOf } from './parts.ts';
import { isReadOnly } from './read-only.ts';
import { hasOperator } from './rulebook.ts';
import { type Session, bypassed, ruled, switchedOn } from './session.ts';
import {
  blockedRead,
  criticalRemoval,
  deniedFile,
  first,
  outsidePath,
  unclearPaths,
} from './shell-guards.ts';
import { decidePart, honoured } from './shell-part.ts';
import { guardSpellings, lineSpellings } from './spellings.ts';
import { detached, hasPipe, isPlain, opaque } from './syntax.ts';

/** A command line, as Claude Code sees it. */
interface Line {
  text: string;
  script: Script;
  parts: readonly Part[];
  /** What keeps Claude Code from seeing its commands and files, if anything. */
  hidden?: string;
}

/** A command is often put to two policies in a row: as they are, and after a change. */
let latest: { context: Session['context']; line: Line } | undefined;

function lineOf({ context }: Session, text: string): Line {
  if (latest?.context === context && latest.line.text === text) return latest.line;

  const script = parseScript(text);
  const parts = partsOf(script, context);
  const line = { text, script, parts, hidden: opaque(text, script) };
  latest = { context, line };
  return line;
}

export function decideShell(session: Session, command: string): Decision {
  const line = lineOf(session, command.trim());
  return inEveryMode(session, line) ?? bypassed(session) ?? byAllowRules(session, line);
}

/** The checks that come before the mode, in Claude Code's order. */
function inEveryMode(session: Session, line: Line): Decision | undefined {
  const { script, parts, hidden } = line;
  return (
    ruled('deny', toolRules(session, 'deny', line)) ??
    byGuardRules(session, 'deny', line) ??
    byDeniedFiles(session, line) ??
    byGuardRules(session, 'ask', line) ??
    first(parts, (part) => criticalRemoval(session, part)) ??
    blockedRead(session, parts, hidden !== undefined || script.constructs.has('subshell')) ??
    sandboxed(session, parts) ??
    ruled('ask', toolRules(session, 'ask', line))
  );
}

/** The rules for all of a tool that could run the line. */
const toolRules = ({ rules }: Session, effect: Verdict, { text }: Line): Grant[] =>
  rules.hasToolRule ? gather(rules.shellTools(text), (tool) => rules.forTool(effect, tool)) : [];

function byGuardRules(
  { rules }: Session,
  effect: 'ask' | 'deny',
  { text, script, parts, hidden }: Line,
): Decision | undefined {
  if (!rules.hasCommandRule(effect)) return undefined;

  const matching = (spellings: string[]): Grant[] =>
    gather(spellings, (spelling) => rules.forCommand(effect, spelling));
  const byPart = first(parts, ({ command }) =>
    ruled(effect, matching(guardSpellings(command, script))),
  );
  if (byPart) return byPart;

  // A rule reaches across the commands of a line only if it has an operator of its own, or if
  // Claude Code cannot split the line.
  const isUnsplit = hidden !== undefined || text.startsWith('time ');
  if (!isUnsplit && !rules.hasRuleWithOperator(effect)) return undefined;
  const reaching = matching(lineSpellings(text)).filter((grant) => isUnsplit || hasOperator(grant));
  return ruled(effect, reaching);
}

const byDeniedFiles = (session: Session, { parts, hidden }: Line): Decision | undefined =>
  hidden || !session.rules.deniesPath
    ? undefined
    : first(parts, (part) => deniedFile(session, part));

function byAllowRules(session: Session, line: Line): Decision {
  const exactRules = session.rules.forCommand('allow', line.text, true);
  const exact = ruled('allow', honoured(session, exactRules));
  const unclear = whenUnclear(session, line, exact);

  // The first check that asks hides the later ones, so a rule for all of Bash that lifts an
  // unclear line lifts the protected paths along with it.
  const protectedFile = unclear ? undefined : first(line.parts, protectedWrite);
  return (
    protectedFile ??
    readOnlyInBackground(line) ??
    ruled('allow', honoured(session, toolRules(session, 'allow', line))) ??
    unclear ??
    first(line.parts, (part) => outsidePath(session, part)) ??
    byCommands(session, line, exact)
  );
}

const beyondWildcards = (what: string): Decision =>
  byGuard('ask', `${what} asks, whatever wildcard rules allow`);

function whenUnclear(
  session: Session,
  { script, parts, hidden }: Line,
  exact: Decision | undefined,
): Decision | undefined {
  if (hidden) return exact ?? beyondWildcards(hidden);
  const job = detached(script);
  return job ? beyondWildcards(job) : unclearPaths(session, parts);
}

const protectedWrite = ({ files }: Part): Decision | undefined =>
  files
    .filter(({ use }) => use === 'write')
    .map(({ path }) => protectedPath(path))
    .find(Boolean);

function readOnlyInBackground({ script, parts, hidden }: Line): Decision | undefined {
  if (hidden || !script.constructs.has('background')) return undefined;
  if (!parts.every(({ words }) => isReadOnly(words))) return undefined;
  return byGuard('ask', 'a read-only command in the background asks');
}

function byCommands(session: Session, line: Line, exact: Decision | undefined): Decision {
  if (exact && !hasPipe(line.text)) return alongWith(exact, byParts(session, line));
  if (line.script.constructs.has('test')) return byDefault('ask', 'no rule allows a [[ ]] test');
  return byParts(session, line) ?? byDefault('ask', 'there is no command');
}

function byParts(session: Session, { text, script, parts }: Line): Decision | undefined {
  const plain = once(() => isPlain(text, script));
  const decisions: Decision[] = [];
  for (const part of parts) {
    const decision = decidePart(session, part, text, plain);
    // A part is allowed or asks, so no later one is stricter.
    if (decision.verdict === 'ask') return extended({ part: part.command.text }, decision);
    decisions.push(decision);
  }
  return strictest(decisions);
}

/** Claude Code stops at an exact rule, but taking that one back would leave the wider ones. */
const alongWith = (exact: Decision, wider: Decision | undefined): Decision =>
  wider?.verdict === 'allow'
    ? { ...exact, because: unique([...exact.because, ...wider.because]) }
    : exact;

function sandboxed(session: Session, parts: readonly Part[]): Decision | undefined {
  const sandbox = switchedOn(session, 'sandbox.enabled');
  if (!sandbox || session.context.platform === 'win32') return undefined;
  if (session.switches.get('sandbox.autoAllowBashIfSandboxed')?.value === false) return undefined;
  if (leavesSandbox(session, parts)) return undefined;
  return depending(
    { verdict: 'allow', sandboxed: true, because: [sandbox] },
    'whether the sandbox can start on this machine',
  );
}

function leavesSandbox({ grants }: Session, parts: readonly Part[]): boolean {
  return grants.some((grant) => {
    if (grant.role !== 'entry' || grant.key !== 'sandbox.excludedCommands') return false;
    const prefix = grant.value.replace(/[ :]\*$/, '');
    return parts.some(({ command }) => `${command.text} `.startsWith(`${prefix} `));
  });
}
