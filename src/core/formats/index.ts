import { type Steps, finish, inStepsOrNot } from '../base/steps.ts';
import { parseDotenv } from './dotenv.ts';
import { parseFrontMatter } from './front-matter.ts';
import { type Dialect, parsingJson } from './json.ts';
import { type Attempt, tooManyValues, withinLimits } from './limits.ts';
import { parseToml } from './toml.ts';
import { type Fault, nulBytesAt } from './tree.ts';
import { parseYaml } from './yaml.ts';

export interface Format {
  id: 'json' | 'toml' | 'rules' | 'yaml' | 'database' | 'code' | 'dotenv' | 'patterns' | 'launches';
  parse(text: string): Attempt;
  parsing(text: string): Steps<Attempt>;
}

/** A no-break space, a zero-width space or a stray byte order mark. */
const INVISIBLE = /^[\u00a0\u200b\ufeff]/;
/** The same after a key, since YAML's parser points at the start of the key. */
const INVISIBLE_AFTER_KEY = /^[\w-]*:?[\u00a0\u200b\ufeff]/;
const FIRST_LINE_ENDS_IN_CR = /^[^\n]*\r[^\n]/;

/** A format that keeps to the limits, and names the causes that its parser's words would hide. */
export function formatOf(
  id: Format['id'],
  parse: (text: string) => Attempt | Steps<Attempt>,
): Format {
  // Loops and aliases can make more of a file than its length.
  const canGrow = id === 'rules' || id === 'yaml';

  function* parsing(text: string): Steps<Attempt> {
    const whole = yield* inStepsOrNot(parse(text));
    const parsed = yield* withinLimits(whole, canGrow ? Infinity : text.length);
    return parsed.fault ? { ...parsed, fault: plainer(parsed.fault, text, id) } : parsed;
  }
  return { id, parsing, parse: (text) => finish(parsing(text)) };
}

function plainer(fault: Fault, text: string, id: Format['id']): Fault {
  const offset = fault.span.start;
  const near = text.slice(Math.max(0, offset - 1), offset + 2);
  if (near.includes('\0')) return { ...fault, ...nulBytesAt(fault.span) };

  const message = plainerMessage(text, offset, id);
  return message ? { ...fault, message } : fault;
}

function plainerMessage(text: string, offset: number, id: Format['id']): string | undefined {
  if (text.startsWith('```', offset)) return 'a Markdown code fence was pasted along';

  const invisible = id === 'yaml' ? INVISIBLE_AFTER_KEY : INVISIBLE;
  if (invisible.test(text.slice(offset, offset + 80))) {
    return 'a no-break space or an invisible character stands here';
  }

  const forbidsLoneCr = id === 'toml' || id === 'rules';
  if (forbidsLoneCr && FIRST_LINE_ENDS_IN_CR.test(text)) {
    return 'its lines end in a lone CR: save it with LF or CRLF';
  }
  return undefined;
}

export const jsonIn = (dialect: Dialect): Format =>
  formatOf('json', function* (text) {
    return (yield* tooManyValues(text)) ?? (yield* parsingJson(text, dialect));
  });

export const strictJson = jsonIn({ comments: false, trailingCommas: false });
export const commentedJson = jsonIn({ comments: true, trailingCommas: false });
export const jsonc = jsonIn({ comments: true, trailingCommas: true });
export const dotenv = formatOf('dotenv', parseDotenv);
export const toml = formatOf('toml', parseToml);
export const yaml = formatOf('yaml', parseYaml);
export const frontMatter = formatOf('yaml', parseFrontMatter);
/** The rows of a database, which the workspace layer hands over as JSON. */
export const database: Format = { ...strictJson, id: 'database' };
