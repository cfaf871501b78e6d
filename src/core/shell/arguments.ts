export interface Arguments {
  operands: string[];
  /** Each flag as written, without a value, and each letter of a cluster such as `-rf` by itself. */
  flags: Set<string>;
  values: { flag: string; value: string }[];
}

const NONE: ReadonlySet<string> = new Set();

/** Sorts words into flags and operands. `valueFlags` are those that take the next word. */
export function splitArguments(words: readonly string[], valueFlags = NONE): Arguments {
  const result: Arguments = { operands: [], flags: new Set(), values: [] };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--') {
      return { ...result, operands: result.operands.concat(words.slice(index + 1)) };
    }
    if (!word.startsWith('-') || word === '-') {
      result.operands.push(word);
      continue;
    }
    const [, flag = word, attached] = /^(--?[\w-]+)=(.*)$/s.exec(word) ?? [];
    let taker = flag;
    let value = attached;
    result.flags.add(flag);
    if (!flag.startsWith('--') && !valueFlags.has(flag)) {
      for (let at = 1; at < word.length && /[A-Za-z\d]/.test(word.charAt(at)); at++) {
        result.flags.add((taker = `-${word.charAt(at)}`));
        if (!valueFlags.has(taker)) continue;
        value = word.slice(at + 1) || undefined;
        break;
      }
    }
    if (
      value === undefined &&
      valueFlags.has(taker) &&
      !(taker !== word && words[index + 1]?.startsWith('--'))
    ) {
      value = words[++index];
    }
    if (value !== undefined) result.values.push({ flag: taker, value });
  }
  return result;
}

/** Where the first operand stands, or the length if there is none. */
export function firstOperand(words: readonly string[], valueFlags = NONE, from = 0): number {
  for (let index = from; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--') return index + 1;
    if (!word.startsWith('-')) return index;
    if (
      valueFlags.has(word) ||
      (/^-[a-zA-Z]{2,}$/.test(word) &&
        valueFlags.has(`-${word.slice(-1)}`) &&
        !valueFlags.has(word.slice(0, 2)))
    ) {
      index++;
    }
  }
  return words.length;
}

export const valuesOfFlags = ({ values }: Arguments, ...flags: string[]): string[] =>
  values.filter(({ flag }) => flags.includes(flag)).map(({ value }) => value);

export const hasFlag = ({ flags }: Arguments, ...wanted: string[]): boolean =>
  wanted.some((flag) => flags.has(flag));
