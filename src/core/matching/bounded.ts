import { Script, createContext } from 'node:vm';
import { once } from '../base/memo.ts';

const LIMIT_MS = 30;
const runner = once(() => ({ script: new Script('work()'), context: createContext({}) }));

/** A test made from a user's pattern, which may backtrack for ever. Once cut off, it matches nothing. */
export class BoundedTest {
  cutOff = false;

  /** `repeats` is how many repetitions in the pattern can compete for the same text. */
  constructor(
    private readonly run: (text: string) => boolean,
    readonly repeats: number,
  ) {}

  test(text: string): boolean {
    if (this.cutOff) return false;
    // The timer costs 0.3 ms a call, so it is spared where even the worst case is quick.
    if ((text.length + 2) ** (this.repeats + 1) < 2e6) return this.run(text);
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
  context.work = () => (result = work());
  try {
    script.runInContext(context, { timeout });
  } catch (error) {
    // V8 compiles a regex when it first runs, and only then finds it too large.
    if (
      !(error instanceof RangeError) &&
      !(error instanceof SyntaxError) &&
      (error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT'
    ) {
      throw error;
    }
  }
  return result;
}

export function boundedRegex(regex: RegExp): BoundedTest {
  const structure = regex.source.replace(/\\[^1-9k]|\[(?:\\.|[^\]\\])*\]|\(\?/g, '_');
  const exponential =
    /\)[*+{]|\\[1-9k]/.test(structure) || (structure.match(/[?|]/g)?.length ?? 0) > 16;
  return new BoundedTest(
    (text) => text.search(regex) >= 0,
    exponential ? Infinity : (structure.match(/[*+{]/g)?.length ?? 0),
  );
}
