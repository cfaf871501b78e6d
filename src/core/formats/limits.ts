// How much of a file we take on. The limits are far above real files, and keep every later step quick.
import { type Fault, type Node, type Parsed, TOO_DEEP, faultAt } from './tree.ts';

/** Where it is `unsupported`, the fault is ours: the agent may well obey the file. */
export type Attempt = Parsed & { unsupported?: boolean };

const MAX_VALUES = 500_000;
export const MAX_ENTRIES = 20_000;
const MAX_ENTRY_LENGTH = 50_000;

// toLocaleString would load the locale data.
const spelt = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
const refusal = (fault: Fault): Attempt => ({
  fault: { ...fault, pastLimit: true },
  unsupported: true,
});

export const pastLimit = (what: string, limit: number, unit: string, offset = 0): Attempt =>
  refusal(faultAt(offset, `${what} has more than ${spelt(limit)} ${unit}`));

/** Counts the keys and values of JSON without building them, which is what takes the time. */
export function tooManyValues(text: string): Attempt | undefined {
  if (text.length <= MAX_VALUES) return undefined;
  const start = /[[{"]|[\w.+-]+/g;
  let values = 0;
  for (let token = start.exec(text); token && ++values <= MAX_VALUES; token = start.exec(text)) {
    if (token[0] !== '"') continue;
    while (
      start.lastIndex < text.length &&
      text[start.lastIndex] !== '"' &&
      text[start.lastIndex] !== '\n'
    ) {
      start.lastIndex += text[start.lastIndex] === '\\' ? 2 : 1;
    }
    start.lastIndex++;
  }
  return values > MAX_VALUES ? pastLimit('the file', MAX_VALUES, 'keys and values') : undefined;
}

/** `size` bounds what the tree can hold, which spares small files the walk. */
export function withinLimits(parsed: Attempt, size: number): Attempt {
  if (parsed.fault?.message === TOO_DEEP) return refusal(parsed.fault);
  if (size <= 2 * MAX_ENTRIES || !parsed.root) return parsed;
  const nodes = entriesBelow(parsed.root);
  const crowded = [parsed.root, ...nodes].find(
    (node) => Math.max(node.items.length, node.members.size) > MAX_ENTRIES,
  );
  if (crowded) return pastLimit('a list or table', MAX_ENTRIES, 'entries', crowded.label.start);
  // Rules are keys or items of lists. A long value of a key, such as pasted text in `~/.claude.json`, does no harm.
  const long = nodes.filter((node) => (node.key ?? node.string ?? '').length > MAX_ENTRY_LENGTH);
  for (const node of long) node.parent?.drop(node);
  return long[0]
    ? {
        ...pastLimit('an entry', MAX_ENTRY_LENGTH, 'characters', long[0].label.start),
        root: parsed.root,
      }
    : parsed;
}

function entriesBelow(node: Node, found: Node[] = []): Node[] {
  for (const child of node.children) {
    found.push(child);
    if (child.kind !== 'scalar') entriesBelow(child, found);
  }
  return found;
}
