// The YAML between the `---` lines at the top of a Markdown file.
import type { Attempt } from './limits.ts';
import { type Fault, Node, type Parsed, faultAt, nulBytesAt } from './tree.ts';
import { parseYaml, withLineFeeds } from './yaml.ts';

const OPENING = /^\s*---[ \t]*\r?\n/;
const CLOSING = /^---[ \t]*\r?$/m;
/** A key at the start of a line, with its colon and the spaces after it. */
const TOP_KEY = /^([\w-]+):[ \t]*/gm;
const GRANTING_KEY = /^(hooks|mcpServers|.*[tT]ools)$/;

export function parseFrontMatter(written: string): Attempt {
  const text = withLineFeeds(written);
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) {
    // UTF-16 without a byte order mark would pass for a file with no front matter.
    const start = text.indexOf('\0');
    return start < 0 ? {} : { fault: nulBytesAt({ start, end: start + 1 }) };
  }

  const length = text.slice(opening.length).search(CLOSING);
  if (length < 0) {
    return { fault: faultAt(opening.indexOf('-'), 'the front matter has no closing ---') };
  }

  const body = text.slice(opening.length, opening.length + length);
  const whole = parseYaml(body, opening.length);
  const isPastLimit = whole.unsupported === true || whole.fault?.cause === 'too-deep';
  return whole.fault && !isPastLimit ? keyByKey(body, opening.length) : whole;
}

/**
 * People write `description: Use when: x`, which agents accept, and which makes a YAML parser lose
 * the keys after it.
 */
function keyByKey(body: string, offset: number): Parsed {
  const root = new Node('object', { start: offset, end: offset + body.length });
  const keys = [...body.matchAll(TOP_KEY)];
  let fault: Fault | undefined;
  for (const [index, match] of keys.entries()) {
    const [lead, name = ''] = match;
    const start = offset + match.index;
    const chunk = body.slice(match.index, keys[index + 1]?.index);
    const parsed = parseYaml(chunk, start);
    const raw = chunk.slice(lead.length).trimEnd();

    // A broken block can hide a hook or a tool, where a broken line of prose cannot.
    const isBlock = /^\r?\n/.test(raw);
    if (isBlock && GRANTING_KEY.test(name)) fault ??= parsed.fault;

    const rawStart = start + lead.length;
    const asText = new Node('scalar', { start: rawStart, end: rawStart + raw.length }, raw);
    root.set(name, { start, end: start + name.length }, parsed.root?.get(name) ?? asText);
  }
  return { root, fault };
}
