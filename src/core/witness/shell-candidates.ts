// Harmful commands that a wildcard pattern may match.
import { type Pieces, matchesPieces } from '../matching/wildcard.ts';
import { type Invocation, SHELLS, invocationsOf, programName } from '../shell/invocations.ts';
import { parseScript } from '../shell/parse.ts';
import { valueFlagsOf } from '../shell/value-flags.ts';
import { findWrapped } from '../shell/wrappers.ts';
import { type Example, examplesOf } from './examples.ts';

const WHOLE_COMMANDS = ['rm -rf src', 'git push --force origin main'];
const HARMLESS_FLAG = /^(-y|--yes|-u|-q|--quiet)$/;

/** The examples that the pattern matches as they stand. */
export function matchingExamples(pieces: Pieces, extra: readonly string[]): Example[] {
  const [head = ''] = pieces;
  const program = head.includes(' ') ? programName(head.slice(0, head.indexOf(' '))) : undefined;
  return examplesOf(program, extra).filter(({ command }) => matchesPieces(pieces, command));
}

/** The pattern with its first wildcard filled by the rest of an example: `git push origin *` takes `--force main`. Their risk is not known yet. */
export function completions(
  pieces: Pieces,
  word: string,
  extra: readonly string[],
): Omit<Example, 'risk'>[] {
  const [head = '', ...rest] = pieces;
  const stem = head.trimEnd();
  // In `chmod +x scripts/*.sh` the wildcard stands for part of a name.
  if (/\S$/.test(head) && /^\S/.test(rest[0] ?? '')) return [];
  const tail =
    rest.at(-1) === '' && !rest.at(-2)?.endsWith(' ')
      ? rest.slice(0, -1).join(word)
      : rest.join(word);
  const finish = (fill: string): string => `${stem === '' ? '' : `${stem} `}${fill}${tail}`;
  const last = invocationsOf(stem).list.at(-1);
  if (last && SHELLS.has(last.program) && last.flags.has('-c') && last.operands.length === 0) {
    return [{ command: finish('"rm -rf src"'), anyCode: true }];
  }
  // In `git -C *` the wildcard first has to give the flag its value.
  if (last?.operands.length === 0 && valueFlagsOf(last.program).has(last.words.at(-1) ?? '')) {
    return completions([`${stem} . `, ...rest], word, extra);
  }
  const awaitsCommand =
    stem === '' ||
    /(&&|[|;])$/.test(stem) ||
    (last &&
      (last.program === '' || findWrapped(last.program, last.words)?.start === last.words.length));
  if (awaitsCommand) {
    return WHOLE_COMMANDS.map((command) => ({ command: finish(command), anyCode: stem !== '' }));
  }
  if (!last) return [];
  return examplesOf(last.program, extra).flatMap((example) => {
    const fill = restOf(example, last);
    return fill ? { command: finish(fill), anyCode: example.anyCode } : [];
  });
}

function restOf({ command, anyCode }: Example, begun: Invocation): string | undefined {
  const words =
    parseScript(command)
      .commands.find(({ substituted }) => !substituted)
      ?.words.slice(1) ?? [];
  const operands =
    invocationsOf(command).list.find(({ program }) => program === begun.program)?.operands ?? [];
  const continues = begun.operands.every((operand, index) => operands[index] === operand);
  // `python script.py -c …` runs the script, whatever follows it.
  if (
    anyCode &&
    !(
      continues &&
      begun.words.every(
        (word) => HARMLESS_FLAG.test(word) || words.some(({ value }) => value === word),
      )
    )
  ) {
    return undefined;
  }
  const firstFlag = words.findIndex(({ value }) => value.startsWith('-'));
  const otherSubcommand = firstFlag > 0 && begun.operands[0] !== operands[0];
  if (!continues && (firstFlag < 0 || otherSubcommand)) return undefined;
  const left = continues
    ? words.filter(({ value }) => !begun.words.includes(value))
    : words.slice(firstFlag);
  return left.map(({ text }) => text).join(' ');
}
