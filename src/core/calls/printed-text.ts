// What `echo`, `printf`, `cat` and `tee` print, as far as the command line shows it.
import type { Invocation } from '../shell/invocations.ts';

/** What the shell expands in a here-document whose delimiter has no quotes. */
const EXPANDED = /[$`\\]/;
const ECHO_FLAGS = /^-[neE]+$/;

/** What a command prints, if the shell adds nothing to it that we cannot see. */
export function outputOf(invocation: Invocation): string | undefined {
  const { program, operands, isLiteral } = invocation;
  const copiesInput = program === 'tee' || (program === 'cat' && operands.length === 0);
  if (copiesInput) return literalInput(invocation);
  if (!isLiteral) return undefined;

  // Shells differ in what they make of a backslash.
  const text = printedArguments(invocation);
  return text?.includes('\\') ? undefined : text;
}

function literalInput(invocation: Invocation): string | undefined {
  const { input } = invocation;
  if (input === undefined || isInputQuoted(invocation)) return input;
  return EXPANDED.test(input) ? undefined : input;
}

/** The input is the command's own here-document, or else that of the command piped into it. */
function isInputQuoted({ redirects, feeders }: Invocation): boolean {
  const lastInput = (list: Invocation['redirects'] = []) =>
    list.findLast(({ input }) => input !== undefined);
  const document = lastInput(redirects) ?? lastInput(feeders.at(-1)?.redirects);
  return document?.isQuoted === true;
}

function printedArguments({ program, words }: Invocation): string | undefined {
  if (program === 'echo') return printedByEcho(words);
  if (program === 'printf') return printedByPrintf(words);
  return undefined;
}

function printedByEcho(words: readonly string[]): string {
  const [first = '', ...rest] = words;
  return ECHO_FLAGS.test(first) ? rest.join(' ') : words.join(' ');
}

function printedByPrintf([format = '', ...values]: readonly string[]): string | undefined {
  if (values.length === 0 && !format.includes('%')) return format.replaceAll('\\n', '\n');
  if (format === '%s') return values.join('');
  if (format === '%s\\n') return values.join('\n');
  return undefined;
}
