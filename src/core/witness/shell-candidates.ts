// Harmful commands that a wildcard pattern may match.
import { gather } from '../base/collections.ts';
import { type Pieces, matchesPieces } from '../matching/wildcard.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { SHELLS } from '../shell/programs.ts';
import { findWrapped } from '../shell/wrappers.ts';
import { continuationOf } from './continuations.ts';
import { type Example, examplesAfter, examplesFor } from './examples.ts';
import { awaitedValue, isClosed } from './flags.ts';

/** A pattern with its wildcards filled. Its risk is not known yet. */
export interface Completion {
  command: string;
  anyCode?: boolean;
  /** It is less natural than the rule's own sample, and counts only where it is worse. */
  strained?: boolean;
}

const WHOLE_COMMANDS = ['rm -rf src', 'git push --force origin main'];
/** A shell ignores the words after its script, where another program would refuse them. */
const TAKES_ANY_WORDS = 'bash -c "rm -rf src"';
/** Its comment swallows the words after it. */
const GIT_ALIAS = '-c alias.x="!rm -rf src #" x';
const ENDS_IN_OPERATOR = /(&&|[|;])\s*$/;
/** An operator or a redirect, which ends the words of the command before it. */
const STARTS_WITH_OPERATOR = /^\s*([|;&]|\d?[<>])/;
/** What a line needs in order to be whole, by how it ends. */
const ENDINGS: [RegExp, string][] = [
  [/(\|\||&&)\s*$/, 'true'],
  [/\|\s*$/, 'cat'],
  [/\|\s*(grep|rg|jq)\s*$/, '.'],
  [/>\s*$/, 'out.txt'],
];

/** The examples that the pattern matches as they stand. */
export function matchingExamples(pieces: Pieces, extra: readonly string[]): Example[] {
  const [head = ''] = pieces;
  return examplesAfter(head, extra).filter(({ command }) => matchesPieces(pieces, command));
}

/** The command that the pattern's first wildcard goes on with, if it is in one. */
export function begunBy([head = '']: Pieces): Invocation | undefined {
  if (ENDS_IN_OPERATOR.test(head)) return undefined;
  return invocationsOf(head.trimEnd()).list.at(-1);
}

/**
 * The pattern with its first wildcard filled by the rest of an example: `git push origin *` takes
 * `--force main`.
 */
export function completions(pieces: Pieces, word: string, extra: readonly string[]): Completion[] {
  const [head = '', ...rest] = pieces;
  // In `cd * && *` the harm fits best into the later wildcard.
  if (ENDS_IN_OPERATOR.test(rest[0] ?? '') && rest.length > 1 && head !== '') {
    const later = completions([`${head}${word}${rest[0]}`, ...rest.slice(1)], word, extra);
    return [...later, ...fillFirst(pieces, word, extra)];
  }
  return fillFirst(pieces, word, extra);
}

function fillFirst(pieces: Pieces, word: string, extra: readonly string[]): Completion[] {
  const [head = '', ...rest] = pieces;
  // In `chmod +x scripts/*.sh` the wildcard stands for part of a name.
  if (/\S$/.test(head) && /^\S/.test(rest[0] ?? '')) return [];

  const stem = head.trimEnd();
  const tail = tailOf(rest, word);
  const finish = (fill: string): string => `${stem} ${fill}${tail}`.trimStart();
  const begun = begunBy(pieces);
  if (begun && isClosed(begun)) return [];
  if (begun && awaitsScript(begun)) return [{ command: finish('"rm -rf src"'), anyCode: true }];

  // In `git -C *` the wildcard first has to give the flag its value.
  const value = begun && awaitedValue(begun);
  if (value !== undefined) {
    const withValue = fillFirst([`${stem} ${value} `, ...rest], word, extra);
    return withValue.map((each) => ({ ...each, strained: true }));
  }

  if (awaitsCommand(stem, begun)) {
    const standsAlone = tail === '' || STARTS_WITH_OPERATOR.test(tail);
    const commands = standsAlone ? WHOLE_COMMANDS : [TAKES_ANY_WORDS, ...WHOLE_COMMANDS];
    return commands.map((command) => ({ command: finish(command), anyCode: stem !== '' }));
  }
  if (!begun) return [];

  const continued = gather(examplesFor(begun, extra), (example): Completion[] => {
    const next = continuationOf(example, begun);
    if (!next?.words) return [];
    return [{ command: finish(next.words), anyCode: example.anyCode, strained: next.grafted }];
  });

  // In `git * --stat` most subcommands would refuse the flag.
  const isBareGit = begun.program === 'git' && begun.operands.length === 0;
  if (isBareGit && tail !== '') continued.unshift({ command: finish(GIT_ALIAS), anyCode: true });
  return continued;
}

/** What follows the first wildcard, set off from the words that fill it. */
function tailOf(pieces: Pieces, word: string): string {
  // A last wildcard is left empty, since a made-up word there may make the program refuse.
  const endsOpen = pieces.at(-1) === '';
  const text = (endsOpen ? pieces.slice(0, -1) : pieces).join(word);
  if (text === '') return '';

  const whole = endsOpen ? closed(text, word) : text;
  // A bare bracket after a command is a syntax error.
  if (/^\s*\(/.test(whole)) return ` $${whole.trimStart()}`;
  return /^\s/.test(whole) ? whole : ` ${whole}`;
}

/** With what its last wildcard has to hold. */
function closed(text: string, word: string): string {
  const ending = ENDINGS.find(([end]) => end.test(text))?.[1];
  if (ending !== undefined) return `${text.trimEnd()} ${ending}`;
  // An agent trims the line, and the rule's last space would be lost.
  return text.endsWith(' ') ? text + word : text;
}

function awaitsScript({ program, flags, operands }: Invocation): boolean {
  return SHELLS.has(program) && flags.has('-c') && operands.length === 0;
}

/** A whole command comes next: at the start, or after an operator, an assignment or a wrapper. */
function awaitsCommand(stem: string, begun: Invocation | undefined): boolean {
  if (stem === '' || ENDS_IN_OPERATOR.test(stem)) return true;
  if (!begun) return false;
  if (begun.program === '') return true;
  return findWrapped(begun.program, begun.words)?.start === begun.words.length;
}
