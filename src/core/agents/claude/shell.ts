import { unique } from '../../base/collections.ts';
import { type Decision, byDefault, byGuard, depending, strictest } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { type Script, parseScript } from '../../shell/parse.ts';
import { protectedPath, readable, writable } from './files.ts';
import { type Part, partsOf } from './parts.ts';
import { isReadOnly, isSimpleEdit } from './read-only.ts';
import { type Session, byMode, ruled, switchedOn } from './session.ts';
import {
  blockedRead,
  criticalRemoval,
  deniedFile,
  first,
  outsidePath,
  uncheckedUse,
  unclearPaths,
} from './shell-guards.ts';
import { allowSpellings, guardSpellings, lineSpellings, withoutTimeout } from './spellings.ts';
import { detached, hasPipe, isPlain, opaque } from './syntax.ts';

/** Where a classifier answers, allow rules that amount to any code are set aside. */
const ANY_CODE_RULE =
  /^Bash$|^Bash\(((python3?|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(npm|yarn|pnpm|bun) run|bash|sh|zsh|fish|ssh|eval|exec|env|xargs|sudo)( -\w+( \w+)?)?[ :]?)?\*\)$/;
/** Set by itself, such a variable changes what later commands run. */
const STEERING_VARIABLE = /PATH$|^(LD|DYLD|GIT|BASH|NODE|PYTHON)_(?!ENV$)|^(IFS|ENV|HOME|PS4)$/;

export function decideShell(session: Session, text: string): Decision {
  const line = text.trim();
  const script = parseScript(line);
  const parts = partsOf(script, session.context);
  const hidden = opaque(line, script);
  const { rules, mode } = session;
  const whole = (effect: 'allow' | 'ask' | 'deny'): Grant[] =>
    rules.shellTools(line).flatMap((tool) => rules.forTool(effect, tool));
  // A rule reaches across the commands of a line only if it has an operator of its own, or if Claude Code cannot split the line.
  const guarded = (effect: 'ask' | 'deny'): Decision | undefined =>
    first(parts, (part) =>
      ruled(
        effect,
        guardSpellings(part.command, script).flatMap((spelling) =>
          rules.forCommand(effect, spelling),
        ),
      ),
    ) ??
    ruled(
      effect,
      lineSpellings(line)
        .flatMap((spelling) => rules.forCommand(effect, spelling))
        .filter((grant) => hidden ?? (line.startsWith('time ') || /[|;&]/.test(grant.text))),
    );

  const stopped =
    ruled('deny', whole('deny')) ??
    guarded('deny') ??
    (hidden ? undefined : first(parts, (part) => deniedFile(session, part))) ??
    guarded('ask') ??
    first(parts, (part) => criticalRemoval(session, part)) ??
    blockedRead(session, parts, hidden !== undefined || script.constructs.has('subshell')) ??
    sandboxed(session, parts) ??
    ruled('ask', whole('ask'));
  if (stopped) return stopped;
  if (mode === 'bypassPermissions') return byMode(session, 'allow');

  const exact = ruled('allow', honoured(session, rules.forCommand('allow', line, true)));
  const byParts = (): Decision | undefined =>
    strictest(
      parts.map((part) => ({
        ...decidePart(session, part, line, isPlain(line, script)),
        part: part.command.text,
      })),
    );
  const asks = (what: string | undefined): Decision | undefined =>
    what ? byGuard('ask', `${what} asks, whatever wildcard rules allow`) : undefined;
  // The first check that asks hides the later ones, so a rule for all of Bash lifts the protected paths along with it.
  const unclear = hidden
    ? (exact ?? asks(hidden))
    : (asks(detached(script)) ?? unclearPaths(session, parts));
  return (
    (unclear
      ? undefined
      : first(parts, ({ files }) =>
          files
            .map(({ path, use }) => (use === 'write' ? protectedPath(path) : undefined))
            .find(Boolean),
        )) ??
    readOnlyInBackground(script, parts, hidden) ??
    ruled('allow', honoured(session, whole('allow'))) ??
    unclear ??
    first(parts, (part) => outsidePath(session, part)) ??
    (hasPipe(line) ? undefined : exact && alongWith(exact, byParts())) ??
    (script.constructs.has('test') ? byDefault('ask', 'no rule allows a [[ ]] test') : undefined) ??
    byParts() ??
    byDefault('ask', 'there is no command')
  );
}

/** Claude Code stops at an exact rule, but taking that one back would leave the wider ones. */
const alongWith = (exact: Decision, wider: Decision | undefined): Decision =>
  wider?.verdict === 'allow'
    ? { ...exact, because: unique([...exact.because, ...wider.because]) }
    : exact;

const honoured = ({ classifies }: Session, grants: Grant[]): Grant[] =>
  classifies ? grants.filter(({ text }) => !ANY_CODE_RULE.test(text)) : grants;

const readOnlyInBackground = (
  { constructs }: Script,
  parts: readonly Part[],
  hidden?: string,
): Decision | undefined =>
  !hidden && constructs.has('background') && parts.every(({ words }) => isReadOnly(words))
    ? byGuard('ask', 'a read-only command in the background asks')
    : undefined;

function decidePart(session: Session, part: Part, line: string, plain: boolean): Decision {
  const { command, words, files } = part;
  const opened = files.flatMap(
    ({ path, use, redirected }) =>
      (use === 'write'
        ? redirected
          ? writable(session, path)
          : undefined
        : readable(session, path, ['Read'])
      )?.because ?? [],
  );
  const allowed = (decision: Decision): Decision => ({
    ...decision,
    because: [...decision.because, ...opened],
  });
  if (words.length === 0) {
    return command.assignments.some(({ name }) => STEERING_VARIABLE.test(name))
      ? byDefault('ask', 'setting this variable asks')
      : allowed(byDefault('allow', 'runs no program'));
  }
  const unchecked = uncheckedUse(part);
  if (unchecked) return unchecked;

  const byRule = ruled(
    'allow',
    honoured(session, [
      ...new Set(
        allowSpellings(command, line).flatMap(({ text, reach }) =>
          session.rules
            .forCommand('allow', text)
            .filter(
              ({ rule }) =>
                reach !== 'wildcard' ||
                (rule.type === 'shell' && rule.shapes.some((shape) => shape.length > 1)),
            ),
        ),
      ),
    ]),
  );
  if (byRule) return allowed(byRule);
  const builtIn = isReadOnly(withoutTimeout(command.words))
    ? byDefault('allow', 'a read-only command')
    : (session.mode === 'acceptEdits' || session.mode === 'auto') && isSimpleEdit(words)
      ? byMode(session, 'allow')
      : undefined;
  if (!builtIn) return byDefault('ask', 'no rule allows it');
  return plain
    ? allowed(builtIn)
    : depending(
        byDefault('ask', 'the line is not all plain words'),
        'whether an app answers the prompts: without one, it may run unasked',
      );
}

function sandboxed(session: Session, parts: readonly Part[]): Decision | undefined {
  const sandbox = switchedOn(session, 'sandbox.enabled');
  if (
    !sandbox ||
    session.switches.get('sandbox.autoAllowBashIfSandboxed')?.value === false ||
    session.context.platform === 'win32'
  ) {
    return undefined;
  }
  const excluded = session.grants.flatMap((grant) =>
    grant.role === 'entry' && grant.key === 'sandbox.excludedCommands'
      ? grant.value.replace(/[ :]\*$/, '')
      : [],
  );
  if (
    parts.some(({ command }) =>
      excluded.some((prefix) => `${command.text} `.startsWith(`${prefix} `)),
    )
  ) {
    return undefined;
  }
  return depending(
    { verdict: 'allow', sandboxed: true, because: [sandbox] },
    'whether the sandbox can start on this machine',
  );
}
