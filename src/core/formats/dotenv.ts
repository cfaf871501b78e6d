// A `.env` file, as the dotenv package reads it: a line that is no assignment is passed over.
import { Node, type Parsed } from './tree.ts';

/** Captures the indent, the name with any `export`, the name, the sign, and the value. */
const ASSIGNMENT =
  /^([ \t]*)((?:export[ \t]+)?([\w.-]+))([ \t]*=[ \t]*|:[ \t]+)("(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`|[^#\r\n]*)/gm;
const QUOTED = /^(["'`])(.*)\1$/s;

export function parseDotenv(text: string): Parsed {
  const root = new Node('object', { start: 0, end: text.length });
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [, indent = '', key = '', name = '', sign = '', rest = ''] = match;
    const keyStart = match.index + indent.length;
    const start = keyStart + key.length + sign.length;
    const written = rest.trimEnd();
    const span = { start, end: start + written.length };
    const value = new Node('scalar', span, written.replace(QUOTED, '$2'));
    root.set(name, { start: keyStart, end: keyStart + key.length }, value);
  }
  return { root };
}
