/** A set written as words, which keeps long tables readable. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(wordList(words));
export const wordList = (words: string): string[] => words.match(/\S+/g) ?? [];

/** As `items.flatMap`, which takes V8 several times as long. For what runs for every rule. */
export function gather<T, U>(items: readonly T[], each: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  for (let index = 0; index < items.length; index++) {
    const found = each(items[index] as T);
    for (let at = 0; at < found.length; at++) all.push(found[at] as U);
  }
  return all;
}

/**
 * As `{ ...base, ...more }`. V8 gives each result of that a shape of its own, which slows down all
 * code that reads it. For what is made for every file or call.
 */
export const extended = <A extends object, B extends object>(base: A, more: B): A & B =>
  Object.assign({}, base, more);

/** As `items.sort`, whose setting up takes longer than to sort one or two items. */
export function sortFew<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  if (items.length > 2) return items.sort(compare);
  const [first, second] = items;
  if (first === undefined || second === undefined) return items;
  return compare(second, first) < 0 ? items.reverse() : items;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];
