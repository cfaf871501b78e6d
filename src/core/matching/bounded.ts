import { Script, createContext } from 'node:vm';
import { once } from '../base/memo.ts';

const LIMIT_MS = 30;
/** The most steps of backtracking that are sure to be quick. */
const QUICK_STEPS = 2e6;
/** More `?` and `|` than this can multiply like a repetition. */
const MAX_CHOICES = 16;
/** Where `*`, `+`, `?` and `|` are no operators: in an escape, in a class, and in `(?`. */
const NOT_OPERATORS = /\\[^1-9k]|\[(?:\\.|[^\]\\])*\]|\(\?/g;
const REPEATED_GROUP_OR_BACKREFERENCE = /\)[*+{]|\\[1-9k]/;

const runner = once(() => ({ script: new Script('work()'), context: createContext({}) }));

/** A test from a user's pattern, which may backtrack for ever. Once cut off, it matches nothing. */
export class BoundedTest {
  cutOff = false;

  /**
   * `repeats` is how many repetitions in the pattern can compete for the same text. `hallmark` is a
   * word in lower case that every match holds, by which most texts are turned away at once.
   */
  constructor(
    private readonly run: (text: string) => boolean,
    readonly repeats: number,
    readonly hallmark = '',
  ) {}

  test(text: string): boolean {
    if (this.cutOff) return false;
    if (this.hallmark !== '' && !text.toLowerCase().includes(this.hallmark)) return false;

    // The timer costs 0.3 ms a call, so it is spared where even the worst case is quick.
    const worstSteps = (text.length + 2) ** (this.repeats + 1);
    if (worstSteps < QUICK_STEPS) return this.run(text);

    // A busy machine can use up the first allowance by itself.
    const result =
      withinTime(LIMIT_MS / 2, () => this.run(text)) ?? withinTime(LIMIT_MS, () => this.run(text));
    this.cutOff = result === undefined;
    return result ?? false;
  }
}

/** Undefined if the work had to be stopped. */
export function withinTime<T>(timeout: number, work: () => T): T | undefined {
  const { script, context } = runner();
  let result: T | undefined;
  context.work = () => {
    result = work();
  };

  try {
    script.runInContext(context, { timeout });
  } catch (error) {
    if (!isTooMuchWork(error)) throw error;
  }
  return result;
}

function isTooMuchWork(error: unknown): boolean {
  // V8 compiles a regex when it first runs, and only then finds it too large.
  if (error instanceof RangeError || error instanceof SyntaxError) return true;
  return (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}

export function boundedRegex(regex: RegExp): BoundedTest {
  return new BoundedTest((text) => text.search(regex) >= 0, repeatsIn(regex));
}

/** Infinite where the time can grow exponentially. */
function repeatsIn({ source }: RegExp): number {
  const structure = source.replace(NOT_OPERATORS, '_');
  if (REPEATED_GROUP_OR_BACKREFERENCE.test(structure)) return Infinity;
  if (occurrences(structure, /[?|]/g) > MAX_CHOICES) return Infinity;
  return occurrences(structure, /[*+{]/g);
}

export const occurrences = (pattern: string, regex: RegExp): number =>
  pattern.match(regex)?.length ?? 0;
