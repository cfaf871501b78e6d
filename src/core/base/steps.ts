/** Long work that pauses now and then. The command line runs it through, and the editor goes on with its own work in the pauses. */
export type Steps<T> = Generator<undefined, T>;

export function finish<T>(steps: Steps<T>): T {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

/** Like `flatMap`, with a pause after each item. */
export function* oneByOne<T, R>(
  items: Iterable<T>,
  work: (item: T) => R | readonly R[],
): Steps<R[]> {
  const results: R[] = [];
  for (const item of items) {
    const result = work(item);
    if (Array.isArray(result)) for (const each of result) results.push(each as R);
    else results.push(result as R);
    yield;
  }
  return results;
}

/** For work of which only some kinds are long enough to come in steps. */
export function* inStepsOrNot<T>(work: T | Steps<T>): Steps<T> {
  return typeof (work as Steps<T> | undefined)?.next === 'function'
    ? yield* work as Steps<T>
    : (work as T);
}
