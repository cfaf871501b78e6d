import { wordSet } from '../../collections.ts';
import type { Grant } from '../../grant.ts';
import { contains, dirname, resolve } from '../../paths.ts';
import { splitArguments } from '../../shell/arguments.ts';
import { argumentUses } from '../../shell/file-uses.ts';
import { type Script, type SimpleCommand, type Word, parseScript, writes } from '../../shell/parse.ts';
import { valueFlagsOf } from '../../shell/value-flags.ts';
import { type Decision, byDefault, byGuard, depending, strictest } from '../agent.ts';
import { protectedPath, readable, writable } from './files.ts';
import { hasUnsafeArgument, isReadOnly } from './read-only.ts';
import { type Session, byMode, ruled, switchedOn } from './session.ts';
import { allowSpellings, guardSpellings, hasUnsafeVariable, lineSpellings, unwrapped } from './spellings.ts';

const LOOKS = wordSet('ls cd find du tree stat file wc md5sum sha1sum sha256sum');
const READS = wordSet('cat head tail grep egrep fgrep rg sed awk jq sort uniq cut paste column nl tac rev od hexdump strings base64 diff cmp comm');
const WRITES = wordSet('mkdir touch rm rmdir cp mv tee sed');
const RUNS_OTHERS = wordSet('eval source . exec watch setsid flock ionice trap');
/** In the auto mode, allow rules that amount to any code are set aside. */
const ANY_CODE_RULE = /^Bash$|^Bash\(((python3?|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(npm|yarn|pnpm|bun) run|bash|sh|zsh|fish|ssh|eval|exec|env|xargs|sudo)[ :]?)?\*\)$/;

/** One simple command, with the files that Claude Code sees in it. */
interface Part {
  command: SimpleCommand;
  words: readonly Word[];
  program: string;
  files: { path: string; written: string; use: 'look' | 'read' | 'write'; redirected?: boolean }[];
}

export function decideShell(session: Session, text: string): Decision {
  const line = text.trim();
  const script = parseScript(line);
  const parts = partsOf(script, session);
  const { rules, mode } = session;
  const whole = (effect: 'allow' | 'ask' | 'deny'): Grant[] => rules.shellTools(line).flatMap((tool) => rules.forTool(effect, tool));
  const guarded = (effect: 'ask' | 'deny'): Decision | undefined =>
    first(parts, (part) => ruled(effect, guardSpellings(part.command).flatMap((spelling) => rules.forCommand(effect, spelling))))
    ?? ruled(effect, lineSpellings(line).flatMap((spelling) => rules.forCommand(effect, spelling)));

  const stopped = ruled('deny', whole('deny')) ?? guarded('deny') ?? first(parts, (part) => deniedFile(session, part))
    ?? guarded('ask') ?? first(parts, (part) => criticalRemoval(session, part)) ?? sandboxed(session, parts) ?? ruled('ask', whole('ask'));
  if (stopped) return stopped;
  if (mode === 'bypassPermissions') return byMode(session, 'allow');
  const guard = first(parts, ({ files }) => files.map(({ path, use }) => (use === 'write' ? protectedPath(path) : undefined)).find(Boolean));
  return guard ?? ruled('allow', honoured(session, whole('allow'))) ?? byParts(session, line, script, parts);
}

const honoured = ({ mode }: Session, grants: Grant[]): Grant[] => (mode === 'auto' ? grants.filter(({ text }) => !ANY_CODE_RULE.test(text)) : grants);

function first(parts: readonly Part[], judge: (part: Part) => Decision | undefined): Decision | undefined {
  for (const part of parts) {
    const decision = judge(part);
    if (decision) return { ...decision, part: part.command.text };
  }
  return undefined;
}

function byParts(session: Session, line: string, script: Script, parts: readonly Part[]): Decision {
  const exact = ruled('allow', session.rules.forCommand('allow', line, true));
  const unclear = tooComplex(script);
  if (unclear) return exact ?? byGuard('ask', `${unclear} asks, whatever wildcard rules allow`);
  const outside = first(parts, (part) => outsidePath(session, part));
  if (outside) return outside;
  const moves = parts.some(({ program, files }) => program === 'cd' && files.some(({ path }) => path !== session.context.folder));
  if (moves && parts.some(({ program }) => program === 'git')) return exact ?? byGuard('ask', 'git after cd asks, since the other folder may have hooks');
  if (moves && parts.some(({ files }) => files.some(({ use }) => use === 'write'))) return byGuard('ask', 'a write after cd asks');
  return exact ?? strictest(parts.map((part) => ({ ...decidePart(session, part), part: part.command.text }))) ?? byDefault('ask', 'there is no command');
}

function tooComplex({ broken, constructs, commands }: Script): string | undefined {
  if (broken) return 'a command that cannot be parsed';
  const construct = (['subshell', 'group', 'background', 'function', 'arithmetic'] as const).find((each) => constructs.has(each));
  if (construct) return { subshell: 'a subshell', group: 'a { } group', background: 'a background job', function: 'a function', arithmetic: 'arithmetic' }[construct];
  const assigned = new Set(['HOME', '?', ...commands.flatMap(({ words, assignments }) => (words.length === 0 ? assignments.map(({ name }) => name) : []))]);
  for (const word of commands.flatMap(({ words, redirects }) => [...words, ...redirects.flatMap(({ file }) => file ?? [])])) {
    if (word.inner.length > 0 && !isQuotedHeredoc(word) && !/^"(?!\$\([^]*\)"$)[^`]*"$/.test(word.text)) return 'a substitution';
    if (word.variables.some((name) => !assigned.has(name))) return 'a variable';
    if (word.braces) return 'a brace expansion';
    if (/^[^"']*\\\s/.test(word.text)) return 'an escaped space';
  }
  return undefined;
}

const isQuotedHeredoc = ({ text }: Word): boolean => /^"\$\(cat <<-?\s*(['"]|\\)/.test(text);

function decidePart(session: Session, { command, words, program, files }: Part): Decision {
  const { rules } = session;
  const values = words.map(({ value }) => value);
  const spellings = allowSpellings(command);
  const opened = files.flatMap(({ path, use, redirected }) => (use === 'write' ? (redirected ? writable(session, path) : undefined) : readable(session, path))?.because ?? []);
  const allowed = (decision: Decision): Decision => ({ ...decision, because: [...decision.because, ...opened] });
  if (words.length === 0) return hasUnsafeVariable(command) ? byDefault('ask', 'setting this variable asks') : allowed(byDefault('allow', 'runs no program'));

  const exact = spellings.filter((spelling) => command.text.endsWith(spelling)).flatMap((spelling) => rules.forCommand('allow', spelling, true));
  if (exact.length > 0 && !RUNS_OTHERS.has(program)) return allowed({ verdict: 'allow', because: exact });
  if (RUNS_OTHERS.has(program) || (program === 'find' && hasUnsafeArgument(values)) || (program === 'awk' && /system\s*\(/.test(command.text))) {
    return byGuard('ask', `this use of ${program} asks, whatever wildcard rules allow`);
  }
  // An exact rule is not respelled: only its own text matches it.
  const matching = spellings.flatMap((spelling) => rules.forCommand('allow', spelling)).filter(({ rule }) => rule.type === 'shell' && rule.shapes.some((shape) => shape.length > 1));
  const byRule = ruled('allow', honoured(session, [...new Set(matching)]));
  if (byRule) return allowed(byRule);
  if (!hasUnsafeVariable(command)) {
    if (words.every(({ inner }) => inner.length === 0) && isReadOnly(values[0] === 'xargs' ? values.slice(1) : values)) return allowed(byDefault('allow', 'a read-only command'));
    if (session.mode === 'acceptEdits' && /^(mkdir|touch|rm|rmdir|cp|sed)$/.test(program)) return allowed(byMode(session, 'allow'));
  }
  return byDefault('ask', 'no rule allows it');
}

function outsidePath(session: Session, { program, words, files }: Part): Decision | undefined {
  if (/^(cp|mv)$/.test(program) && words.some(({ value }) => value.startsWith('-'))) return byGuard('ask', `${program} with options asks, whatever rules allow`);
  if (files.some(({ use, written }) => use === 'write' && /[*?[]/.test(written))) return byGuard('ask', 'a write to a glob asks, whatever rules allow');
  for (const { path, use, redirected } of files) {
    if (use !== 'write' && !readable(session, path)) return byGuard('ask', 'it reads outside the working folders');
    if (use === 'write' && !writable(session, path) && (redirected ?? !session.rules.working(path))) return byGuard('ask', redirected ? 'a redirect is judged as an edit' : 'it writes outside the working folders');
  }
  return undefined;
}

function deniedFile({ rules }: Session, { files }: Part): Decision | undefined {
  return ruled('deny', files.flatMap(({ path, use }) => (use === 'look' ? [] : rules.forPath('deny', use === 'read' ? 'Read' : 'Edit', path))));
}

function criticalRemoval({ context }: Session, { program, files }: Part): Decision | undefined {
  const isCritical = ({ path, written }: Part['files'][number]): boolean =>
    contains(path, context.home) || contains(path, context.folder) || dirname(path) === '/' || /^(\.\/|~\/|\$\{?\w+\}?\/)?\*$/.test(written);
  return /^(rm|rmdir)$/.test(program) && files.some(isCritical) ? byGuard('ask', 'removing a home, root or project folder always asks') : undefined;
}

function sandboxed(session: Session, parts: readonly Part[]): Decision | undefined {
  const sandbox = switchedOn(session, 'sandbox.enabled');
  if (!sandbox || session.switches.get('sandbox.autoAllowBashIfSandboxed')?.value === false || session.context.platform === 'win32') return undefined;
  const excluded = session.grants.flatMap((grant) => (grant.role === 'entry' && grant.key === 'sandbox.excludedCommands' ? grant.value.replace(/[ :]\*$/, '') : []));
  if (parts.some(({ command }) => excluded.some((prefix) => `${command.text} `.startsWith(`${prefix} `)))) return undefined;
  return depending({ verdict: 'allow', sandboxed: true, because: [sandbox] }, 'whether the sandbox can start on this machine');
}

function partsOf({ commands }: Script, { context }: Session): Part[] {
  let folder = context.folder;
  return commands.map((command) => {
    const words = unwrapped(command.words);
    const [program = '', ...args] = words.map(({ value }) => value);
    const file = (written: string, use: Part['files'][number]['use'], redirected?: true): Part['files'][number] => ({ path: resolve(written, context, folder), written, use, redirected });
    const call = { ...splitArguments(args, valueFlagsOf(program)), words: args };
    const firstOption = args.findIndex((arg) => /^[-(!]/.test(arg));
    const looked = program === 'find' ? args.slice(0, firstOption < 0 ? undefined : firstOption) : program === 'cd' && args.length === 0 ? ['~'] : call.operands;
    const files = [
      ...(LOOKS.has(program) ? looked.map((path) => file(path, 'look')) : []),
      ...(READS.has(program) || WRITES.has(program) ? argumentUses(program, call) : []).flatMap(({ path, use }) =>
        (use === 'read' || program !== 'mv' ? [file(path, use === 'read' ? 'read' : 'write')] : [file(path, 'write'), ...(use === 'delete' ? [file(path, 'read')] : [])])),
      ...command.redirects.flatMap((redirect) => (redirect.file && redirect.file.value !== '/dev/null' ? file(redirect.file.value, writes(redirect) ? 'write' : 'read', true) : [])),
    ];
    if (program === 'cd') folder = files[0]?.path ?? folder;
    return { command, words, program, files };
  });
}
