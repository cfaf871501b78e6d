// opencode's one kind of pattern, for tools, commands, paths and URLs alike.
import { memoize } from '../../base/memo.ts';
import { matchesPieces, piecesOf } from '../../matching/wildcard.ts';

/** A final ` *` is optional, so `git *` matches `git` too. */
export const spellingsOf = (pattern: string): string[] =>
  pattern.endsWith(' *') ? [pattern, pattern.slice(0, -2)] : [pattern];

const withSlashes = (text: string): string => text.replaceAll('\\', '/');

const testsOf = memoize((pattern: string) => spellingsOf(withSlashes(pattern)).map(testOf));

function testOf(pattern: string): (text: string) => boolean {
  if (pattern.includes('?')) return (text) => matchesByCharacter(pattern, text);
  const pieces = piecesOf(pattern);
  return (text) => matchesPieces(pieces, text);
}

/** `*` is any text, and `?` any one character. */
export function matches(pattern: string, text: string): boolean {
  const plain = withSlashes(text);
  return testsOf(pattern).some((test) => test(plain));
}

/** On a mismatch, the latest `*` takes one more character. */
function matchesByCharacter(pattern: string, text: string): boolean {
  let [inPattern, inText] = [0, 0];
  let retry: { inPattern: number; inText: number } | undefined;
  while (inText < text.length) {
    const wanted = pattern[inPattern];
    if (wanted === '*') {
      retry = { inPattern: ++inPattern, inText };
    } else if (wanted === '?' || wanted === text[inText]) {
      inPattern++;
      inText++;
    } else if (retry) {
      inPattern = retry.inPattern;
      inText = ++retry.inText;
    } else {
      return false;
    }
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
