// Finds a command again in the text of its script.
import type { Span } from '../../formats/tree.ts';
import type { Invocation } from '../../shell/invocations.ts';

/** A line, with those that a backslash or a pipe joins to it. */
const LINE = /(?:[\\|] *\r?\n|[^\n])+/g;

const outermost = (invocation: Invocation): Invocation =>
  invocation.wrapper ? outermost(invocation.wrapper) : invocation;

/** With what is piped into it and the files that it redirects to, as far as they share its line. */
export function spanOf(invocation: Invocation, script: string): Span {
  const { text, feeders, redirects } = outermost(invocation);
  const before = feeders.map((feeder) => feeder.text).filter((each) => !text.includes(each));
  const after = redirects.flatMap(({ file }) => file?.text ?? []);

  // A redirect or a pipe can belong to a whole block, and then stands on another line.
  const choices = [[...before, text, ...after], [text, ...after], after, [text]];
  for (const pieces of choices.map((each) => each.filter(Boolean))) {
    for (const { 0: line, index } of pieces.length > 0 ? script.matchAll(LINE) : []) {
      const span = spanOfAll(pieces, line);
      if (span) return { start: index + span.start, end: index + span.end };
    }
  }
  return spanOfAll([text], script) ?? { start: 0, end: 0 };
}

/** Undefined unless the pieces all stand in the text, in their order. */
function spanOfAll(pieces: readonly string[], text: string): Span | undefined {
  let start: number | undefined;
  let end = 0;
  for (const piece of pieces) {
    const at = text.indexOf(piece, end);
    if (at < 0) return undefined;
    start ??= at;
    end = at + piece.length;
  }
  return { start: start ?? 0, end };
}
