import { INVISIBLE, spellOut } from '../base/invisible.ts';
import { once } from '../base/memo.ts';
import { findSuspects } from './detect.ts';
import { inCommonSpelling } from './older-masks.ts';

declare const masked: unique symbol;

/** Text that may leave the core: it has been through `mask`. */
export type Masked = string & { readonly [masked]: true };

// Not `***`, which a rule would read as a wildcard.
export const HIDDEN = '•••';

// A long random word in a URL or an argument is hidden to be safe, though it is too weak a sign to
// report.
const RANDOM_WORD =
  /(?<![\w+-])(?<!sha256:|[#@])(?=[\w+-]*\d)(?=[\w+-]*[A-Za-z\d]{24})(?=[\w+-]*[A-Za-z])[\w+-]{24,200}={0,2}/g;
// In a file's path, such a word is a name.
const CAMEL_CASE = /^[A-Za-z][a-z]{1,14}(?:[A-Z][a-z]{2,14}){2,}\d+$/;
// A UUID in a URL's path or query, where it often serves as a key.
const UUID_IN_URL = /(?<=:\/\/\S{1,200}[/=])[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

const MAX_PASSES = 4;

export function hideSecrets(text: string): string {
  // Hiding one value can bring another within reach of its name. A baseline is masked a second
  // time when it is read, and must then come out the same.
  let shown = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const hidden = hideOnce(shown);
    if (hidden === shown) break;
    shown = hidden;
  }
  return shown;
}

function hideOnce(text: string): string {
  const hidden = hideRandomWords(hideUuids(hideCredentials(text)));
  return hidden.includes(HIDDEN) ? inCommonSpelling(hidden) : hidden;
}

function hideCredentials(text: string): string {
  let result = '';
  let at = 0;
  for (const { start, end } of findSuspects(text)) {
    if (start >= at) result += text.slice(at, start) + HIDDEN;
    if (end > at) result += wildcardIn(text.slice(Math.max(at, start), end));
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}

/** A wildcard stays in sight, or a rule could be widened under its mask with no drift. */
function wildcardIn(secret: string): string {
  if (secret.endsWith(':*')) return ':*';
  return secret.includes('*') ? '*' : '';
}

function hideUuids(text: string): string {
  return text.includes('://') ? text.replace(UUID_IN_URL, HIDDEN) : text;
}

function hideRandomWords(text: string): string {
  if (!/[A-Za-z\d]{24}/.test(text)) return text;

  return text.replace(RANDOM_WORD, (word, index: number) => {
    const isInFilePath = text[index - 1] === '/' && !text.includes('://');
    return isInFilePath && CAMEL_CASE.test(word) ? word : HIDDEN;
  });
}

const invisible = once(() => new RegExp(INVISIBLE, 'gu'));

/** Spells out the characters that would move the cursor, reorder text or hide. */
export const reveal = (text: string): string =>
  /^[ -~]*$/.test(text) ? text : text.replace(invisible(), spellOut);

/** One safe line: no secret, and no character that a terminal or editor would act on. */
export const mask = (text: string): Masked => reveal(hideSecrets(text)) as Masked;
