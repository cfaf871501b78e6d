/**
 * Long work that pauses now and then. The command line runs it through, and the editor goes on with
 * its own work in the pauses.
 */
export type Steps<T> = Generator<undefined, T>;

let inPause: (() => void) | undefined;
/** Within `finish`, a pause gives way to nothing. */
let runsThrough = false;

/** Gives `finish` something to do in each pause, such as to show progress. */
export function onEachPause(listener: (() => void) | undefined): void {
  inPause = listener;
}

export function finish<T>(steps: Steps<T>): T {
  const outer = runsThrough;
  runsThrough = true;
  try {
    let step = steps.next();
    while (!step.done) {
      inPause?.();
      step = steps.next();
    }
    return step.value;
  } finally {
    runsThrough = outer;
  }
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

    // A yield passes through every caller, which can take longer than the work on an item.
    if (runsThrough) inPause?.();
    else yield;
  }
  return results;
}

const isSteps = <T>(work: T | Steps<T>): work is Steps<T> =>
  typeof (work as Steps<T> | undefined)?.next === 'function';

/** For work of which only some kinds are long enough to come in steps. */
export function* inStepsOrNot<T>(work: T | Steps<T>): Steps<T> {
  if (isSteps(work)) return yield* work;
  return work;
}
