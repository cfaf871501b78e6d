// Takes revoked grants out of a stored baseline, so that one which comes back is drift.
import { Node, type Plain, START, type Scalar } from '../formats/tree.ts';
import type { Grant } from '../model/grant.ts';
import { type Source, type SourceFile, readSource } from '../model/source.ts';
import { isWordOfString, unitsOf } from './removal.ts';

/** The baseline's new content, or undefined if it holds no revoked grant that `current` lacks. */
export function withdrawn(
  baseline: SourceFile,
  current: Source,
  isRevoked: (grant: Grant) => boolean,
): Plain | undefined {
  const { root, grants } = readSource(baseline);
  const present = new Set(current.grants.map(({ identity }) => identity));
  const gone = grants.filter((grant) => !present.has(grant.identity) && isRevoked(grant));
  if (gone.length === 0) return undefined;

  for (const node of unitsOf(gone)) node.parent?.drop(node);
  for (const { node } of gone.filter(isWordOfString)) {
    const words = grants.filter((grant) => grant.node === node && !gone.includes(grant));
    setValue(node, words.map(({ text }) => text).join(', '));
  }
  // Left unset, a switch could be stricter than the value that took its place.
  for (const old of gone) {
    const successor = current.grants.find((grant) => isSameSetting(grant, old));
    if (successor?.role === 'switch') setValue(old.node, successor.value);
  }
  return root?.plain();
}

const isSameSetting = (a: Grant, b: Grant): boolean =>
  a.key === b.key && a.node.path.join('\n') === b.node.path.join('\n');

function setValue({ parent, key }: Node, value: Scalar): void {
  if (key !== undefined) parent?.set(key, START, new Node('scalar', START, value));
}
