// Any variable or header that an MCP server is given may be a secret, so a log keeps none.
import { HIDDEN } from './mask.ts';

/** What comes before the value of a variable or a header: ` NAME=` or `-H "Name: `. */
const LABEL = String.raw`(?:[ ="']| -e)\w+=|(?:-H|--header)[ =]\\?["']?[\w-]+: ?`;
/** The rest of a quoted word that began with the label, else one word, quoted or bare. */
const VALUE = String.raw`(?<=["'][\w-]{1,99}[=:] ?)[^"']*|"[^"]*"|'[^']*'|\S+`;
/** The start of a table of variables or headers in JSON, with the quote as it is spelt there. */
const TABLE = /(?<![\\"])(\\{0,15}"{1,4})(?:env|environment|headers|http_headers)\1\s*:\s*[{[]/g;

export function hideServerValues(text: string): string {
  const shown = hideTables(text);
  if (!/\bmcp\s+add/.test(text)) return shown;
  return shown.replace(new RegExp(`(${LABEL})(?:${VALUE})`, 'g'), `$1${HIDDEN}`);
}

function hideTables(text: string): string {
  let shown = '';
  let at = 0;
  for (const { 0: opening, 1: quote = '"', index } of text.matchAll(TABLE)) {
    if (index < at) continue;
    const start = index + opening.length;
    shown += text.slice(at, start) + HIDDEN;
    at = endOfTable(text, start, quote);
  }
  return shown + text.slice(at);
}

/** Where its closing bracket is. A table that is never closed takes the rest of the text. */
function endOfTable(text: string, start: number, quote: string): number {
  // A backslash of the JSON is escaped as often as its quotes are.
  const backslash = '\\'.repeat(quote.indexOf('"') + 1);
  let depth = 1;
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    if (text.startsWith(quote, at)) {
      isInString = !isInString;
      at += quote.length - 1;
    } else if (text.startsWith(backslash + quote, at)) {
      at += backslash.length + quote.length - 1;
    } else if (text.startsWith(backslash + backslash, at)) {
      at += 2 * backslash.length - 1;
    } else if (!isInString) {
      if ('{['.includes(text.charAt(at))) depth++;
      if ('}]'.includes(text.charAt(at))) depth--;
      if (depth === 0) return at;
    }
  }
  return text.length;
}
