import { type Steps, finish, inStepsOrNot } from '../base/steps.ts';
import { parseJson } from './json.ts';
import { type Attempt, tooManyValues, withinLimits } from './limits.ts';
import { parseToml } from './toml.ts';
import { NUL_BYTES } from './tree.ts';
import { parseFrontMatter, parseYaml } from './yaml.ts';

export interface Format {
  id: 'json' | 'toml' | 'rules' | 'yaml' | 'database';
  parse(text: string): Attempt;
  parsing(text: string): Steps<Attempt>;
}

/** A format that keeps to the limits, and names the causes that its parser's words would not give away. */
export function formatOf(
  id: Format['id'],
  parse: (text: string) => Attempt | Steps<Attempt>,
): Format {
  function* parsing(text: string): Steps<Attempt> {
    // Loops and aliases can make more of a file than its length.
    const parsed = withinLimits(
      yield* inStepsOrNot(parse(text)),
      id === 'rules' || id === 'yaml' ? Infinity : text.length,
    );
    const cause = parsed.fault && plainerCause(text, parsed.fault.span.start, id);
    return parsed.fault && cause
      ? { ...parsed, fault: { ...parsed.fault, message: cause } }
      : parsed;
  }
  return { id, parsing, parse: (text) => finish(parsing(text)) };
}

function plainerCause(text: string, offset: number, id: Format['id']): string | undefined {
  const near = text.slice(Math.max(0, offset - 1), offset + 2);
  if (near.includes('\0')) return NUL_BYTES;
  if (text.startsWith('```', offset)) return 'a Markdown code fence was pasted along';
  // YAML's parser points at the start of the key.
  if (
    (id === 'yaml' ? /^[\w-]*:?[\u00a0\u200b\ufeff]/ : /^[\u00a0\u200b\ufeff]/).test(
      text.slice(offset, offset + 80),
    )
  ) {
    return 'a no-break space or an invisible character stands here';
  }
  return (id === 'toml' || id === 'rules') && /^[^\n]*\r[^\n]/.test(text)
    ? 'its lines end in a lone CR: save it with LF or CRLF'
    : undefined;
}

const jsonWith = (comments: boolean, trailingCommas: boolean): Format =>
  formatOf('json', (text) => tooManyValues(text) ?? parseJson(text, { comments, trailingCommas }));

export const strictJson = jsonWith(false, false);
export const commentedJson = jsonWith(true, false);
export const jsonc = jsonWith(true, true);
export const toml = formatOf('toml', parseToml);
export const yaml = formatOf('yaml', parseYaml);
export const frontMatter = formatOf('yaml', parseFrontMatter);
/** The rows of a database, which the workspace layer hands over as JSON. */
export const database: Format = { ...strictJson, id: 'database' };
