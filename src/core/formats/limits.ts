// How much of a file we take on. The limits are far above real files, and keep later steps quick.
import type { Steps } from '../base/steps.ts';
import { type Fault, type Node, type Parsed, faultAt } from './tree.ts';

/** Where it is `unsupported`, the fault is ours: the agent may well obey the file. */
export type Attempt = Parsed & { unsupported?: boolean };

const MAX_VALUES = 500_000;
export const MAX_ENTRIES = 20_000;
const MAX_ENTRY_LENGTH = 50_000;
const VALUES_IN_A_STEP = 1000;

// toLocaleString would load the locale data.
const spelt = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
const refusal = (fault: Fault): Attempt => ({
  fault: { ...fault, pastLimit: true },
  unsupported: true,
});

export const pastLimit = (what: string, limit: number, unit: string, offset = 0): Attempt =>
  refusal(faultAt(offset, `${what} has more than ${spelt(limit)} ${unit}`));

/** Counts the keys and values of JSON without building them, which is what takes the time. */
export function* tooManyValues(text: string): Steps<Attempt | undefined> {
  if (text.length <= MAX_VALUES) return undefined;

  // An opening bracket or quote, or a whole number or word.
  const valueStart = /[[{"]|[\w.+-]+/g;
  for (let values = 0; values <= MAX_VALUES; values++) {
    const token = valueStart.exec(text);
    if (!token) return undefined;
    if (token[0] === '"') valueStart.lastIndex = pastString(text, valueStart.lastIndex);
    if (values % VALUES_IN_A_STEP === 0) yield;
  }
  return pastLimit('the file', MAX_VALUES, 'keys and values');
}

/** A string that is not closed ends with its line. */
function pastString(text: string, from: number): number {
  let at = from;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

/** `size` bounds what the tree can hold, which spares small files the walk. */
export function* withinLimits(parsed: Attempt, size: number): Steps<Attempt> {
  const { root, fault } = parsed;
  if (fault?.cause === 'too-deep') return refusal(fault);
  if (size <= 2 * MAX_ENTRIES || !root) return parsed;

  const long: Node[] = [];
  const waiting = [root];
  let seen = 0;
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (isCrowded(node)) {
      return pastLimit('a list or table', MAX_ENTRIES, 'entries', node.label.start);
    }
    if (isTooLong(node)) long.push(node);
    if (node.kind !== 'scalar') waiting.push(...[...node.children].reverse());
    if (++seen % VALUES_IN_A_STEP === 0) yield;
  }

  if (!long[0]) return parsed;
  for (const node of long) node.parent?.drop(node);
  return { ...pastLimit('an entry', MAX_ENTRY_LENGTH, 'characters', long[0].label.start), root };
}

const isCrowded = (node: Node): boolean =>
  Math.max(node.items.length, node.members.size) > MAX_ENTRIES;

/**
 * Rules are keys or items of lists. A long value of a key, such as pasted text in
 * `~/.claude.json`, does no harm.
 */
const isTooLong = (node: Node): boolean =>
  (node.key ?? node.string ?? '').length > MAX_ENTRY_LENGTH;
