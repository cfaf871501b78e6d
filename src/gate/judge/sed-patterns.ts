// Translates those patterns and replacements of sed that mean the same in JavaScript. sed takes the
// longest match and JavaScript the first, so alternatives and repeated groups are left out.

/** A bracket expression, an escape or one character. */
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|./gsu;
/** It holds no backslash and no named class, and does not start with `]`. */
const PLAIN_BRACKETS = /^\[(?!\^?\])[^\\[]+\]$/;
/** These have a meaning when bare in an extended pattern, and when escaped in a basic one. */
const OPERATOR = /^\\?[(){}|+?]$/;
const REPEAT = /^[*+?]$/;
const SPECIAL_IN_JAVASCRIPT = /[\\^$.*+?()[\]{}|/]/g;

const literal = (character: string): string => character.replace(SPECIAL_IN_JAVASCRIPT, '\\$&');

/** `mark` is the character that stands around the pattern. */
export function regexOf(
  pattern: string,
  mark: string,
  isExtended: boolean,
  flags = '',
): RegExp | undefined {
  // Versions of sed disagree on whether it is then an operator.
  if (mark === '|' && pattern.includes('\\|')) return undefined;

  const tokens = pattern.match(TOKEN) ?? [];
  const parts = tokens.map((token, at) => {
    if (token === '^') return at === 0 ? token : undefined;
    if (token === '$') return at === tokens.length - 1 ? token : undefined;
    return token === `\\${mark}` ? literal(mark) : partOf(token, isExtended);
  });
  const repeatsMoreThanCharacter = parts.some(
    (part = '', at) => REPEAT.test(part) && /^[()*+?]$/.test(parts[at - 1] ?? ''),
  );
  if (parts.includes(undefined) || repeatsMoreThanCharacter) return undefined;

  try {
    return new RegExp(parts.join(''), `su${flags}`);
  } catch {
    return undefined;
  }
}

function partOf(token: string, isExtended: boolean): string | undefined {
  if (token === '.' || token === '*') return token;
  if (token === '\\s' || token === '[[:space:]]') return '[ \\t-\\r]';
  if (token.startsWith('[')) return PLAIN_BRACKETS.test(token) ? token : undefined;

  const isEscaped = token.startsWith('\\');
  const character = isEscaped ? token.slice(1) : token;
  if (!OPERATOR.test(token)) {
    return !isEscaped || /[\\^$.*[\]/"-]/.test(character) ? literal(character) : undefined;
  }
  if (isEscaped === isExtended) return literal(character);
  return /[{}|]/.test(character) ? undefined : character;
}

/** As `String.replace` takes it. */
export function replacementOf(replacement: string, mark: string): string | undefined {
  const parts = (replacement.match(/\\.|./gsu) ?? []).map((token) => {
    if (token === '&') return '$&';
    if (token === '\\n') return '\n';
    if (/^\\[1-9]$/.test(token)) return `$0${token.slice(1)}`;
    if (token !== `\\${mark}` && /^\\[^\\&/."$]/.test(token)) return undefined;
    return token.replace(/^\\/, '').replace('$', '$$$$');
  });
  return parts.includes(undefined) ? undefined : parts.join('');
}
