type Result = object | string | boolean;

const USUAL_CAPACITY = 2000;

/**
 * Caches a pure function of a string. The cache starts over when it is full, which bounds memory in
 * a long-lived editor.
 */
export function memoize<T extends Result, Key extends string = string>(
  compute: (key: Key) => T,
  capacity = USUAL_CAPACITY,
): (key: Key) => T {
  let known = new Map<Key, T>();
  return (key) => {
    let value = known.get(key);
    if (value !== undefined) return value;

    value = compute(key);
    // After `clear`, the old table would keep the new entries from being collected early.
    if (known.size >= capacity) known = new Map();
    known.set(key, value);
    return value;
  };
}

/** What is known for the keys so far, and by the next key. */
interface Branch<T> {
  value: T | undefined;
  next: Map<string, Branch<T>> | undefined;
}

/** As `memoize`, for a function of several strings. */
export function memoizeByAll<T extends Result, Keys extends string[]>(
  compute: (...keys: Keys) => T,
  capacity = USUAL_CAPACITY,
): (...keys: Keys) => T {
  const root: Branch<T> = { value: undefined, next: undefined };
  let size = 0;
  return (...keys) => {
    let branch = root;
    for (let index = 0; index < keys.length; index++) branch = follow(branch, keys[index] ?? '');
    if (branch.value !== undefined) return branch.value;

    if (++size > capacity) {
      root.next = undefined;
      size = 0;
    }
    branch.value = compute(...keys);
    return branch.value;
  };
}

function follow<T>(branch: Branch<T>, key: string): Branch<T> {
  branch.next ??= new Map();
  let found = branch.next.get(key);
  if (!found) {
    found = { value: undefined, next: undefined };
    branch.next.set(key, found);
  }
  return found;
}

/** Computes a value at its first use. */
export function once<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => {
    held ??= { value: compute() };
    return held.value;
  };
}

/** Computes a value once for each object, and keeps them all for as long as it is kept itself. */
export function onceEach<K extends object, T extends object>(
  compute: (key: K) => T,
): (key: K) => T {
  const known = new Map<K, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
