// Tells from the name of a key that we do not know whether it may grant or run something.
import { wordSet } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Node } from '../formats/tree.ts';
import { type Reading, isRemark } from '../model/reading.ts';

/** Words for a key that gives a right or starts a program when it is set. */
const granting = once(() =>
  wordSet(`allow allowed allowlist whitelist approve approved approval approvals autoapprove grant
    grants permission permissions trust trusted bypass dangerous dangerously unsafe insecure yolo
    unrestricted unsandboxed sandbox writable command commands cmd exec executable binary script
    scripts hook hooks helper wrapper proxy endpoint servers autorun autostart`),
);
/** Words for a key that takes a guard away when it is false. */
const guarding = once(() =>
  wordSet('confirm confirmation approval require sandbox sandboxed restrict block verify'),
);
/** The tables in which any key bears on what the agent may do. */
const SENSITIVE_TABLES = ['sandbox', 'permissions', 'security'];

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

/** False, zero, null, or an empty text, list or table. */
export const isBlank = (node: Node): boolean => !node.value && node.children.length === 0;

export function isSuspect(node: Node, name = node.key ?? ''): boolean {
  if (isRemark(name)) return false;
  const words = wordsOf(name);
  if (node.value === false) return words.some((word) => guarding().has(word));
  if (isBlank(node) || typeof node.value === 'number') return false;
  return words.some((word) => granting().has(word));
}

/** The topmost keys at or below the node that look as if they grant or run something. */
function suspectsAt(node: Node, name = node.key ?? ''): Node[] {
  if (isRemark(name)) return [];
  if (isSuspect(node, name)) return [node];
  return node.children.flatMap((child) => suspectsAt(child));
}

/** `name` is the part of its key that the agent's table lacks. */
export function noteUnknownKey<R>(node: Node, name: string, reading: Reading<R>): void {
  if (isRemark(name) || isExplained(node, reading)) return;
  const isSensitive = SENSITIVE_TABLES.includes(node.path[0] ?? '');
  const detail = 'Grantwatch does not know this key, and it may grant or run something';
  for (const suspect of isSensitive ? [node] : suspectsAt(node, name)) {
    reading.notAudited(suspect, detail);
  }
}

/** Whether a reader has already said that the agent ignores it, or a part of it. */
function isExplained<R>(node: Node, { source }: Reading<R>): boolean {
  const { path } = node;
  return source.slips.some(({ keys }) => keys && path.every((key, index) => keys[index] === key));
}
