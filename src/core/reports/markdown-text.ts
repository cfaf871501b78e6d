// Text from a source stays text in Markdown: no link, image or markup in it is drawn. It must be
// on one line already.
import { clip } from '../base/wording.ts';

const LONGEST = 1000;

const MARKUP_CHARACTER = /[!#&*:<>@[\\\]_`|~$]/;
/** `www.` starts a link by itself. */
const DOT_AFTER_WWW = /(?<=www)\./;
/** At the start of a line: a bullet, the underline of a heading, or the dot of `1.` */
const BLOCK_MARK = /^[-+=]|(?<=^\d+)[.)]/;
const SPECIAL = new RegExp(
  `${MARKUP_CHARACTER.source}|${DOT_AFTER_WWW.source}|${BLOCK_MARK.source}`,
  'g',
);

export const escaped = (text: string): string => clip(text, LONGEST).replace(SPECIAL, '\\$&');

export function codeSpan(text: string): string {
  const shown = clip(text, LONGEST);
  if (shown !== '' && !shown.includes('`')) return `\`${shown}\``;

  // The fence must be longer than any run of backticks within it.
  const runs = shown.match(/`+/g) ?? [];
  const fence = '`'.repeat(Math.max(0, ...runs.map((run) => run.length)) + 1);
  return `${fence} ${shown} ${fence}`;
}
