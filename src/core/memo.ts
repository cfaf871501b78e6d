/** Caches a pure function of a string. The cache starts over when it is full, which bounds memory in a long-lived editor. */
export function memoize<T extends object>(compute: (key: string) => T, capacity = 2000): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    let value = cache.get(key);
    if (!value) {
      if (cache.size >= capacity) cache.clear();
      cache.set(key, (value = compute(key)));
    }
    return value;
  };
}

/** Computes a value at its first use. */
export function once<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => (held ??= { value: compute() }).value;
}
