/**
 * Caches a pure function of strings, of which only the last may hold a NUL. The cache starts over
 * when it is full, which bounds memory in a long-lived editor.
 */
export function memoize<T extends object | string | boolean, Keys extends string[] = [string]>(
  compute: (...keys: Keys) => T,
  capacity = 2000,
): (...keys: Keys) => T {
  const cache = new Map<string | undefined, T>();
  return (...keys) => {
    const key = keys.length > 1 ? keys.join('\0') : keys[0];
    let value = cache.get(key);
    if (value === undefined) {
      if (cache.size >= capacity) cache.clear();
      value = compute(...keys);
      cache.set(key, value);
    }
    return value;
  };
}

/** Computes a value at its first use. */
export function once<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => {
    held ??= { value: compute() };
    return held.value;
  };
}
