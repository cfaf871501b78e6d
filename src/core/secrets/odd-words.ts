// A word that looks like a password or a key by itself, wherever it stands. It is hidden without a
// finding. What says what runs, or where, stays in sight: a program, a package, a file or a host.
import { type Secret, commandBefore, followsRunner } from './values.ts';

/** Every such word has this, which rules most texts out at once. */
const DIGIT_INSIDE = /[A-Za-z]\d+[A-Za-z!]/;
/** It may have a label, as in `key_…`. It is no flag, variable, escape, file name or call. */
const WORD = /(?<![\w$%\\.@#^!+-])[A-Za-z\d][\w@#^!+-]{7,99}(?![\w@#^!+(-]|\.\w)/g;
/** The words and numbers of a name: `Utf`, `8`, `JSON` and `Reader`. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** A hash or a number in hex, and a time such as `20240115T1030Z`. */
const NUMERAL = /^(?:0x)?[\da-f]+$|^[\dTZ]+$/i;
/** The scheme and host of a URL, and any of its path. */
const IN_URL_PATH = /:\/\/[^\s/]+\/\S*$/;
/** Nothing, the tool of a rule, or the key of a hook or a server. */
const BEFORE_PROGRAM = /^(?:Bash\(|PowerShell\(|command:)?[\s"']*$/;

/** A name is made of words. A password falls into scraps between its digits. */
function isScrambled(part: string): boolean {
  if (part.length < 8 || NUMERAL.test(part)) return false;

  const pieces = part.match(PIECE) ?? [];
  const numbers = pieces.filter((piece) => /\d/.test(piece)).length;
  const scraps = pieces.filter((piece) => /^\D{1,2}$/.test(piece)).length;
  const hasBothCases = /[a-z]/.test(part) && /[A-Z]/.test(part);
  if (!hasBothCases) return numbers >= 3 && scraps >= 3;
  return numbers >= 1 && scraps >= 2 && numbers + scraps >= 4;
}

const isOdd = (word: string): boolean =>
  /^[A-Za-z]{3,}\d+!+$/.test(word) || word.split(/[_-]/).some(isScrambled);

function isPlaceOrProgram(text: string, start: number, end: number): boolean {
  const before = commandBefore(text, start);
  if (IN_URL_PATH.test(before)) return false;

  const isPlace = /(?:\/|domain:)$/.test(before) || text[end] === '/';
  return isPlace || BEFORE_PROGRAM.test(before) || followsRunner(before);
}

export function addOddWords(secrets: Secret[], text: string): void {
  if (!DIGIT_INSIDE.test(text)) return;

  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const end = start + word.length;
    if (!DIGIT_INSIDE.test(word) || !isOdd(word) || isPlaceOrProgram(text, start, end)) continue;
    secrets.push({ start, end, isDoubtful: true });
  }
}
