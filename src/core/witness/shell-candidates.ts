// Harmful commands that a wildcard pattern may match.
import { type Pieces, matchesPieces } from '../matching/wildcard.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { type Word, parseScript } from '../shell/parse.ts';
import { SHELLS, programName } from '../shell/programs.ts';
import { valueFlagsOf } from '../shell/value-flags.ts';
import { findWrapped } from '../shell/wrappers.ts';
import { type Example, examplesOf } from './examples.ts';

const WHOLE_COMMANDS = ['rm -rf src', 'git push --force origin main'];
const HARMLESS_FLAG = /^(-y|--yes|-u|-q|--quiet)$/;
const ENDS_IN_OPERATOR = /(&&|[|;])$/;

/** The examples that the pattern matches as they stand. */
export function matchingExamples(pieces: Pieces, extra: readonly string[]): Example[] {
  const [head = ''] = pieces;
  const program = head.includes(' ') ? programName(head.slice(0, head.indexOf(' '))) : undefined;
  return examplesOf(program, extra).filter(({ command }) => matchesPieces(pieces, command));
}

/**
 * The pattern with its first wildcard filled by the rest of an example: `git push origin *` takes
 * `--force main`. Their risk is not known yet.
 */
export function completions(
  pieces: Pieces,
  word: string,
  extra: readonly string[],
): Omit<Example, 'risk'>[] {
  const [head = '', ...rest] = pieces;
  // In `chmod +x scripts/*.sh` the wildcard stands for part of a name.
  if (/\S$/.test(head) && /^\S/.test(rest[0] ?? '')) return [];

  const stem = head.trimEnd();
  const tail = tailOf(rest, word);
  const finish = (fill: string): string => (stem === '' ? fill + tail : `${stem} ${fill}${tail}`);
  const begun = invocationsOf(stem).list.at(-1);

  if (begun && awaitsScript(begun)) return [{ command: finish('"rm -rf src"'), anyCode: true }];
  // In `git -C *` the wildcard first has to give the flag its value.
  if (begun && awaitsValue(begun)) return completions([`${stem} . `, ...rest], word, extra);
  if (awaitsCommand(stem, begun)) {
    return WHOLE_COMMANDS.map((command) => ({ command: finish(command), anyCode: stem !== '' }));
  }
  if (!begun) return [];

  return examplesOf(begun.program, extra).flatMap((example) => {
    const fill = restOf(example, begun);
    return fill ? { command: finish(fill), anyCode: example.anyCode } : [];
  });
}

/** What follows the first wildcard. A last wildcard that only lengthens a word is left empty. */
function tailOf(pieces: Pieces, word: string): string {
  const lengthensWord = pieces.at(-1) === '' && !pieces.at(-2)?.endsWith(' ');
  return (lengthensWord ? pieces.slice(0, -1) : pieces).join(word);
}

function awaitsScript({ program, flags, operands }: Invocation): boolean {
  return SHELLS.has(program) && flags.has('-c') && operands.length === 0;
}

function awaitsValue({ program, words, operands }: Invocation): boolean {
  return operands.length === 0 && valueFlagsOf(program).has(words.at(-1) ?? '');
}

/** A whole command comes next: at the start, or after an operator, an assignment or a wrapper. */
function awaitsCommand(stem: string, begun: Invocation | undefined): boolean {
  if (stem === '' || ENDS_IN_OPERATOR.test(stem)) return true;
  if (!begun) return false;
  if (begun.program === '') return true;
  return findWrapped(begun.program, begun.words)?.start === begun.words.length;
}

/** The words of an example that can follow what a rule has begun, if any can. */
function restOf({ command, anyCode }: Example, begun: Invocation): string | undefined {
  const args = argumentsOf(command);
  const same = invocationsOf(command).list.find(({ program }) => program === begun.program);
  const operands = same?.operands ?? [];

  const continues = begun.operands.every((operand, index) => operands[index] === operand);
  if (continues) {
    if (anyCode && hasOtherWords(begun, args)) return undefined;
    return textOf(args.filter(({ value }) => !begun.words.includes(value)));
  }

  // `python script.py -c …` runs the script, whatever follows it.
  if (anyCode) return undefined;

  // The operands differ, but the example's flags may do their harm after the rule's own.
  const firstFlag = args.findIndex(({ value }) => value.startsWith('-'));
  const isOtherSubcommand = firstFlag > 0 && begun.operands[0] !== operands[0];
  if (firstFlag < 0 || isOtherSubcommand) return undefined;
  return textOf(args.slice(firstFlag));
}

function argumentsOf(line: string): Word[] {
  const outermost = parseScript(line).commands.find(({ substituted }) => !substituted);
  return outermost?.words.slice(1) ?? [];
}

/** Whether the rule has a word that the example lacks, and that could change what it does. */
function hasOtherWords({ words }: Invocation, args: readonly Word[]): boolean {
  return words.some(
    (word) => !HARMLESS_FLAG.test(word) && !args.some(({ value }) => value === word),
  );
}

const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(' ');
