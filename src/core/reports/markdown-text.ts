// Text from a source stays text in Markdown: no link, image, mention or markup in it is drawn. It
// must be on one line already. Only what could take effect is escaped, so that it reads well raw.
import { once } from '../base/memo.ts';
import { clip } from '../base/wording.ts';

const LONGEST = 1000;

const anyOf = (patterns: RegExp[], flags: string): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** Each matches one character, where that would be markup. */
const markup = once(() =>
  anyOf(
    [
      // Code, a link or an image, and a tag.
      /[`[]|\](?=\()|<(?! )/,
      // A backslash that would escape what follows, and an entity.
      /\\(?![\p{L}\p{N} ])|&(?=#?\w+;)/u,
      // The end of emphasis, of a strike or of a formula. Without an end, nothing starts.
      /(?<=[^ ])[*~$]|_(?!_*[\p{L}\p{N}])/u,
      // At the start: a bullet, a heading or its underline, a quotation, or the dot of `1.`
      /(?<=^ *)[-+*=#>]|(?<=^ *\d+)[.)](?= |$)/,
    ],
    'gu',
  ),
);

/**
 * A web or mail address, a mention, an issue's number, or an emoji's name. GitHub finds these
 * after it has taken the backslashes out, so only code keeps them plain.
 */
const LIVE = anyOf([/:\/\/|www\./, /@[\w-]/, /(#|\bGH-)\d/, /:[\w+-]+:/], 'i');

/** A word, without the punctuation of the sentence after it. */
const WORD = /[^ ]*[^ ,;.]/g;

/** The start of a stretch, and its end. */
type Stretch = [start: number, end: number];

/** The `quotations` in the text, such as a rule or a command, are set as code. */
export function escaped(text: string, quotations: readonly string[] = []): string {
  const shown = clip(text, LONGEST);
  const plain = (start: number, end?: number): string =>
    shown.slice(start, end).replace(markup(), '\\$&');

  let written = '';
  let done = 0;
  for (const [start, end] of codeIn(shown, quotations)) {
    if (start < done) continue;
    written += plain(done, start) + codeSpan(shown.slice(start, end));
    done = end;
  }
  return written + plain(done);
}

/** In order, and of those that start together the longest first. Each starts at a word. */
function codeIn(text: string, quotations: readonly string[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    if (LIVE.test(word)) stretches.push([start, start + word.length]);
    for (const quotation of quotations) {
      if (standsAt(text, start, quotation)) stretches.push([start, start + quotation.length]);
    }
  }
  return stretches.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
}

function standsAt(text: string, start: number, quotation: string): boolean {
  if (quotation === '' || !text.startsWith(quotation, start)) return false;
  return /^[,;:.]?( |$)/.test(text.slice(start + quotation.length));
}

export function codeSpan(text: string): string {
  const shown = clip(text, LONGEST);
  if (shown !== '' && !shown.includes('`')) return `\`${shown}\``;

  // The fence must be longer than any run of backticks within it.
  const runs = shown.match(/`+/g) ?? [];
  const fence = '`'.repeat(Math.max(0, ...runs.map((run) => run.length)) + 1);
  return `${fence} ${shown} ${fence}`;
}
