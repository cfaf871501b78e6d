// Finds where an entry stood in an older version of a source, and how that version was written.
import type { Node } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';

const WORD = /[\p{L}\p{N}]+/gu;

/** A member is known by its key, and an item of a list by its value. */
const nameOf = (node: Node): string => node.key ?? JSON.stringify(node.plain());

const isSameContainer = (a: Node, b: Node): boolean =>
  a.kind === b.kind && a.path.join('\n') === b.path.join('\n');

/** The first child of `container` that came after `old`, or after what held it. */
export function followerIn(container: Node | undefined, old: Node | undefined): Node | undefined {
  if (!container || !old?.parent) return undefined;
  if (!isSameContainer(old.parent, container)) return followerIn(container, old.parent);

  const present = new Map(container.children.map((child) => [nameOf(child), child]));
  const siblings = old.parent.children;
  const follower = siblings.slice(siblings.indexOf(old) + 1).find((n) => present.has(nameOf(n)));
  return follower && present.get(nameOf(follower));
}

/** Whether only layout tells the two apart, so that nothing is lost by going back to `old`. */
export function saysTheSame(current: Source, old: Source): boolean {
  if (old.snapshot || old.problems.length !== current.problems.length) return false;
  if (contentOf(current) !== contentOf(old) || proseOf(current) !== proseOf(old)) return false;

  // Comments are in no tree, and one that was written since has to stay.
  const known = new Set([old.text, ...keysOf(current.root)].join(' ').match(WORD));
  return [...current.text.matchAll(WORD)].every(([word]) => known.has(word));
}

const keysOf = (node: Node | undefined): string[] =>
  node?.children.flatMap((child) => [child.key ?? '', ...keysOf(child)]) ?? [];

/** Its grants and its other values, in no order. */
function contentOf({ root, grants }: Source): string {
  const real = grants.filter(({ role }) => role !== 'marker');
  const grantNodes = new Set(real.map(({ node }) => node));
  const values = leavesOf(root)
    .filter((leaf) => !grantNodes.has(leaf))
    .map((leaf) => JSON.stringify([leaf.path, leaf.value]));
  return [...new Set([...real.map(({ identity }) => identity), ...values])].sort().join('\n');
}

function leavesOf(node: Node | undefined): Node[] {
  if (!node) return [];
  return node.kind === 'scalar' ? [node] : node.children.flatMap(leavesOf);
}

/** The Markdown below a front matter. */
function proseOf({ kind, text }: Source): string {
  return kind.format.id === 'yaml' ? text.slice(text.indexOf('\n---')) : '';
}
