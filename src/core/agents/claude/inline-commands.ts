// The commands in the text of a skill or slash command, which run as it is invoked.
import { parseFrontMatter } from '../../formats/front-matter.ts';
import { formatOf } from '../../formats/index.ts';
import type { Attempt } from '../../formats/limits.ts';
import { Node, START } from '../../formats/tree.ts';

/** They join the front matter's tree under this key, so that a stored baseline holds them. */
export const INLINE_KEY = '!`';

/** A block fenced by ```!, or !`command` at the start of a word. */
const INLINE = /```!([^]*?)```|(?<=^|\s)!`([^`]+)`/g;

function parseSkill(text: string): Attempt {
  const parsed = parseFrontMatter(text);
  if (!text.includes('!`') && !text.includes('`!')) return parsed;

  const root = parsed.root?.kind === 'object' ? parsed.root : new Node('object', START);
  const commands = new Node('array', root.span);
  for (const match of text.matchAll(INLINE)) {
    if (match.index < root.span.end) continue;
    const [written, fenced, inline] = match;
    const span = { start: match.index, end: match.index + written.length };
    const command = (fenced ?? inline ?? '').replace(/\r\n?/g, '\n').trim();
    commands.push(new Node('scalar', span, command));
  }
  if (commands.items.length === 0) return parsed;

  root.set(INLINE_KEY, START, commands);
  return { ...parsed, root };
}

export const skillFormat = formatOf('yaml', parseSkill);
