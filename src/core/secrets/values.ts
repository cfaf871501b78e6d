// Reads one value out of a text, however often it was quoted on its way there.
import type { Span } from '../formats/tree.ts';
import { isLiteral } from './literals.ts';

export interface Secret extends Span {
  /** Hidden to be safe, but too weak a sign for a finding. */
  isDoubtful?: boolean;
}

/** Its span leaves out the quotes. */
export interface Value extends Span {
  text: string;
  isQuoted: boolean;
  /** Where the text goes on after it. */
  next: number;
}

/** Any number of quotes, plain or escaped. */
export const QUOTES = String.raw`[\\"']{0,16}`;
/** Between two arguments: a space, also as a regex spells it, or the `", "` of a list. */
export const GAP = String.raw`(?: \\\r?\n\s*|\\{0,2}\s+|\\{1,2}s[+*]?|[\\"']{1,16}(?:,\s*|[ \t]+))`;

/**
 * A quote as one within single quotes is spelt (`'\''`, `'"'"'`), or one that is doubled, escaped
 * or plain.
 */
const OPENING = /[$bNr]?(?<quote>'\\{1,8}''|'\\*"'\\*"'|(?<once>\\{0,15}["'])\k<once>{0,3})/y;
/** A special string, `$'a'` or `b'a'`. An older baseline has hidden only its mark. */
const MARKED_STRING = /(?:[$bNr]|•••)('\\''|')([\w!@#%][^']{0,200})\1/y;
const AFTER_EMPTY = /[\s,;&|)}\]]/;
const IN_SINGLE_QUOTES = /[^']*(?:'\\''[^']*){0,20}(?=')/y;
const IN_DOUBLE_QUOTES = /(?:[^"\\]|\\[^]){0,4096}(?=")/y;
/** Of a bare word, only this much is read at first. Else `a=b=c=…` would take quadratic time. */
const GLANCE = 256;
const START_OF_WORD = new RegExp(`[^\\s"'&;|)]{0,${GLANCE}}`, 'y');
const WHOLE_WORD = /[^\s"'&;|)]*/y;

/** What a sticky pattern matches at `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/** A command inside a value must stay in sight, or it could be slipped in unseen. */
export const beforeCommand = (value: string): string => value.replace(/(?<=.)(\$\(|`)[^]*/, '');

export function valueAt(text: string, index: number): Value {
  MARKED_STRING.lastIndex = index;
  const [marked, , markedText = ''] = MARKED_STRING.exec(text) ?? [];
  if (marked) {
    const end = index + marked.length;
    return { start: index, end, text: markedText, isQuoted: true, next: end };
  }

  OPENING.lastIndex = index;
  const { quote, once } = OPENING.exec(text)?.groups ?? {};
  if (quote === undefined) return bareValue(text, index);

  const start = OPENING.lastIndex;
  const isEmpty = once !== undefined && once !== quote && AFTER_EMPTY.test(text[start] ?? ' ');
  if (isEmpty) return { start, end: start, text: '', isQuoted: true, next: start };

  const content = quotedText(text, start, quote);
  if (content === undefined) return bareValue(text, start);

  // The shell runs nothing in single quotes.
  const literal = quote.endsWith("'") ? content : beforeCommand(content);
  const next = start + content.length + quote.length;
  return { start, end: start + literal.length, text: literal, isQuoted: true, next };
}

function bareValue(text: string, start: number): Value {
  const word = matchAt(START_OF_WORD, text, start) ?? '';
  const literal = beforeCommand(word);
  const next = start + word.length;
  return { start, end: start + literal.length, text: literal, isQuoted: false, next };
}

/** Undefined if the quote is never closed. */
function quotedText(text: string, start: number, quote: string): string | undefined {
  if (quote === "'") return matchAt(IN_SINGLE_QUOTES, text, start);

  const plain = quote === '"' ? matchAt(IN_DOUBLE_QUOTES, text, start) : undefined;
  if (plain !== undefined) return plain;

  const end = text.indexOf(quote, start);
  return end < 0 ? undefined : text.slice(start, end);
}

/** The value as a secret, unless it is a reference or a placeholder. */
export function asSecret(text: string, value: Value, isDoubtful = false): Secret | undefined {
  // A shell variable is often spliced into JSON as "'$A'".
  const unquoted = value.text.replace(/^[\\"']{1,16}|[\\"']{1,16}$/g, '');
  // An older baseline has `Bearer •••` where all of the value is hidden here.
  const isHalfHidden = value.isQuoted && /^\w+ •••$/.test(value.text);
  if (!isHalfHidden && !(isLiteral(value.text) && isLiteral(unquoted))) return undefined;

  const { start } = value;
  const isCutShort = !value.isQuoted && value.text.length === GLANCE;
  if (!isCutShort) return { start, end: value.end, isDoubtful };

  const whole = beforeCommand(matchAt(WHOLE_WORD, text, start) ?? '');
  return { start, end: start + whole.length, isDoubtful };
}

/** Whether a command only searches for its words, talks about them or installs them. */
export const isMention = (command: string): boolean =>
  /\b(?:[ef]?grep|rg|ag|findstr|Select-String|git (?:commit|log)|(?:p?npm|yarn|pip) (?:install|add))\s/.test(
    command,
  );

/** What is run or installed must stay in sight. */
export const followsRunner = (before: string): boolean =>
  /\b(?:npx|uvx|bunx|dlx|pipx|install|exec|run)(?: +-\S+)* +$/.test(before);

const LOOK_AROUND = 300;
const SEPARATOR = /[|;&]|(?<!\\)\n/;

/** What stands before `index` in the same command. */
export const commandBefore = (text: string, index: number): string =>
  text
    .slice(Math.max(0, index - LOOK_AROUND), index)
    .split(SEPARATOR)
    .at(-1) ?? '';

/** What stands from `index` on in the same command. */
export const commandAfter = (text: string, index: number): string =>
  text.slice(index, index + LOOK_AROUND).split(SEPARATOR, 1)[0] ?? '';
