// Whether one command of a line is allowed, once no guard has stopped the line.
import { gather, unique } from '../../base/collections.ts';
import { type Decision, byDefault, depending } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import type { Live } from '../merging.ts';
import { readable, writable } from './files.ts';
import type { Part, PartFile } from './parts.ts';
import { isReadOnly, isSimpleEdit } from './read-only.ts';
import type { ClaudeRule } from './rules.ts';
import { type Session, acceptsEdits, byMode, ruled } from './session.ts';
import { uncheckedUse } from './shell-guards.ts';
import { allowSpellings, withoutTimeout } from './spellings.ts';

/** A rule for all of Bash, or for an interpreter, runner or wrapper with any arguments. */
const ANY_CODE_RULE =
  /^Bash$|^Bash\(((python3?|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(npm|yarn|pnpm|bun) run|bash|sh|zsh|fish|ssh|eval|exec|env|xargs|sudo)( -\w+( \w+)?)?[ :]?)?\*\)$/;
/** Set by itself, such a variable changes what later commands run. */
const STEERING_VARIABLE = /PATH$|^(LD|DYLD|GIT|BASH|NODE|PYTHON)_(?!ENV$)|^(IFS|ENV|HOME|PS4)$/;

/** Where a classifier answers, allow rules that amount to any code are set aside. */
export const honoured = ({ classifies }: Session, grants: Grant[]): Grant[] =>
  classifies ? grants.filter(({ text }) => !ANY_CODE_RULE.test(text)) : grants;

/** `isPlain` tells whether the whole line is plain words. */
export function decidePart(
  session: Session,
  part: Part,
  line: string,
  isPlain: () => boolean,
): Decision {
  const { command, words, files } = part;
  const allowed = (decision: Decision): Decision => {
    const opened = gather(files, (file) => openerOf(session, file)?.because ?? []);
    return opened.length > 0
      ? { ...decision, because: [...decision.because, ...opened] }
      : decision;
  };

  if (words.length === 0) {
    const steers = command.assignments.some(({ name }) => STEERING_VARIABLE.test(name));
    if (steers) return byDefault('ask', 'setting this variable asks');
    return allowed(byDefault('allow', 'runs no program'));
  }
  const unchecked = uncheckedUse(part);
  if (unchecked) return unchecked;

  const byRule = ruled('allow', allowRules(session, part, line));
  if (byRule) return allowed(byRule);

  const builtIn = needsNoRule(session, part);
  if (!builtIn) return byDefault('ask', 'no rule allows it');
  if (isPlain()) return allowed(builtIn);
  return depending(
    byDefault('ask', 'the line is not all plain words'),
    'whether an app answers the prompts: without one, it may run unasked',
  );
}

/** What lets the command at this file. */
function openerOf(session: Session, { path, use, redirected }: PartFile): Decision | undefined {
  if (use === 'read') return readable(session, path, ['Read']);
  return redirected ? writable(session, path) : undefined;
}

const hasWildcard = ({ rule }: Live<ClaudeRule>): boolean =>
  rule.type === 'shell' && rule.shapes.some((shape) => shape.length > 1);

function allowRules(session: Session, { command }: Part, line: string): Grant[] {
  const matching = gather(allowSpellings(command, line), ({ text, reach }) => {
    const rules = session.rules.forCommand('allow', text);
    return reach === 'wildcard' ? rules.filter(hasWildcard) : rules;
  });
  return honoured(session, unique(matching));
}

function needsNoRule(session: Session, { command, words }: Part): Decision | undefined {
  if (isReadOnly(withoutTimeout(command.words))) return byDefault('allow', 'a read-only command');
  if (acceptsEdits(session) && isSimpleEdit(words)) return byMode(session, 'allow');
  return undefined;
}
