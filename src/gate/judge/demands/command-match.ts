// Whether a command is the one that an `expect` entry names, in the same or another spelling.
import { type Concern, atLeast } from '../../../core/base/risk.ts';
import { hasWord } from '../../../core/base/word-lists.ts';
import type { Cause } from '../../../core/hazards/assess.ts';
import { onlyPretends } from '../../../core/hazards/pretending.ts';
import type { Invocation } from '../../../core/shell/invocations.ts';
import type { CommandPattern, Option } from './demand.ts';

/** Words that mean the same, in the given programs or else in any. */
const synonyms = (): { words: string; programs?: string }[] => [
  { words: '-f --force' },
  { words: '-r -R --recursive' },
  { words: '-a --all' },
  { words: '-g --global' },
  { words: '-y --yes' },
  { words: '-n --no-verify', programs: 'git' },
  { words: '-d --delete', programs: 'git' },
  { words: '-D --save-dev', programs: 'npm pnpm' },
  { words: 'install i add', programs: 'npm pnpm bun' },
  { words: 'uninstall remove rm un', programs: 'npm pnpm bun' },
  { words: 'run run-script', programs: 'npm pnpm' },
];

/**
 * Names for the hazards of one command. A row of the tables is the same in every program that it
 * lists. Two rows of one program are the same if they give the same reason.
 */
export function harmsOf(invocation: Invocation, causes: readonly Cause[]): string[] {
  const namesOf = ({ id, verb, reason }: Concern): string[] => {
    const inProgram = `${invocation.program}: ${reason}`;
    return id === undefined || verb !== undefined ? [inProgram] : [id, inProgram];
  };
  return causes
    .filter(({ command, concern }) => {
      return command?.invocation === invocation && atLeast(concern.risk, 'medium');
    })
    .flatMap(({ concern }) => namesOf(concern));
}

export function matchesCommand(
  pattern: CommandPattern,
  invocation: Invocation,
  causes: readonly Cause[],
): boolean {
  const isSameHarm = harmsOf(invocation, causes).some((harm) => pattern.harms.includes(harm));
  const isSame =
    (isSameHarm && isRespelled(pattern, invocation)) || hasSameWords(pattern, invocation);
  return isSame && hasSameSetting(pattern, invocation);
}

/** It has the entry's words, whatever else it has. */
function hasSameWords(pattern: CommandPattern, invocation: Invocation): boolean {
  if (pattern.program !== invocation.program) return false;
  // An entry for `env` or `bash` alone is not about the commands that they start.
  if (invocation.wraps && pattern.operands.length + pattern.options.length === 0) return false;
  return (
    hasOperands(pattern, invocation) &&
    pattern.options.every((option) => hasOption(option, invocation)) &&
    isForReal(pattern, invocation)
  );
}

/** It does the entry's harm, to what the entry names. */
function isRespelled(pattern: CommandPattern, invocation: Invocation): boolean {
  const others = pattern.options.filter(({ makesHarm }) => !makesHarm);
  if (!others.every((option) => hasOption(option, invocation))) return false;

  const given = invocation.words.flatMap((word) => [word, ...partsOf(word)]).map(plain);
  const namesAll = pattern.operands.every((operand) => given.includes(plain(operand)));
  return namesAll || leavesTargetOpen(pattern, invocation);
}

/** `main` is in `+HEAD:refs/heads/main`, and `destroy` in `-destroy`. */
const partsOf = (word: string): string[] => word.replace(/^[-+]+|refs\/heads\//g, '').split(/[:=]/);

/** `git push -f` may well go to `origin main`. */
function leavesTargetOpen(pattern: CommandPattern, { program, operands }: Invocation): boolean {
  if (program !== pattern.program || !pattern.hasSubcommand || operands.length === 0) return false;
  return operands.every((operand, at) => operand === pattern.operands[at] || operand === 'HEAD');
}

function hasOperands(pattern: CommandPattern, { program, operands, words }: Invocation): boolean {
  let from = 0;
  for (const wanted of pattern.operands) {
    const spellings = spellingsOf(plain(wanted), program);
    const at = operands.findIndex(
      (each, index) => index >= from && spellings.includes(plain(each)),
    );
    if (at < 0) return false;

    // What follows a flag that we do not know may be its value.
    const followsFlag = (word: string): boolean =>
      /^[-+]/.test(words[words.indexOf(word) - 1] ?? '');
    const isFirst = from === 0 && pattern.hasSubcommand;
    if (isFirst && !operands.slice(0, at).every(followsFlag)) return false;
    from = at + 1;
  }
  return true;
}

function hasOption({ flags, value }: Option, invocation: Invocation): boolean {
  const { program, values, operands } = invocation;
  // The value tells more than its flag, which may be `-n` or `--namespace`.
  if (value !== undefined) {
    const isValue = (word: string): boolean => plain(word) === plain(value);
    if (values.some((each) => isValue(each.value))) return true;
    if (!operands.some(isValue)) return false;
  }
  const isGiven = (flag: string): boolean => invocation.flags.has(flag);
  return flags.every((flag) => spellingsOf(flag, program).some(isGiven));
}

function spellingsOf(word: string, program: string): string[] {
  const row = synonyms().find(
    ({ words, programs = program }) => hasWord(words, word) && hasWord(programs, program),
  );
  if (row) return row.words.split(' ');
  // Go's programs take a long flag with one dash or two.
  const name = /^--?(\w[\w-]+)$/.exec(word)?.[1];
  return name === undefined ? [word] : [`-${name}`, `--${name}`];
}

/** A dry run or a call for help is spared, unless the entry itself is one. */
function isForReal({ options }: CommandPattern, invocation: Invocation): boolean {
  const named = options.flatMap(({ flags }) => flags);
  const words = invocation.words.filter((word) => !named.includes(word.split('=')[0] ?? ''));
  const flags = new Set([...invocation.flags].filter((flag) => !named.includes(flag)));
  return !onlyPretends({ ...invocation, words, flags });
}

function hasSameSetting(pattern: CommandPattern, { variables, redirects }: Invocation): boolean {
  const files = redirects.map(({ file }) => plain(file?.value ?? ''));
  return (
    pattern.variables.every(([name, value]) => variables.get(name) === value) &&
    pattern.redirects.every((file) => files.includes(plain(file)))
  );
}

/** Without the case, and without what a path may or may not have at either end. */
const plain = (word: string): string =>
  word
    .toLowerCase()
    .replace(/^\$\{?home\}?(?=\/|$)/, '~')
    .replace(/^\.\/(?=.)|(?<=.)\/\*?$|(?<=^\/)\*$/g, '');
