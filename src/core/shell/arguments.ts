import { spelledOut } from './abbreviations.ts';
import { valueFlagsAfter, valueFlagsOf } from './value-flags.ts';

export interface Arguments {
  operands: string[];
  /** Each flag as written, without a value, and each letter of a cluster such as `-rf`. */
  flags: Set<string>;
  values: { flag: string; value: string }[];
}

const NONE: ReadonlySet<string> = new Set();
/** `--flag=value` or `-flag=value`. Captures both. */
const FLAG_WITH_VALUE = /^(--?[\w-]+)=(.*)$/s;
const CLUSTER = /^-[a-zA-Z]{2,}$/;

/** The flag in a word that a value would belong to, and the value if it is in the same word. */
interface LastFlag {
  flag: string;
  value: string | undefined;
}

/** A subcommand stands first, or second as in `docker compose down`. */
const SUBCOMMAND_DEPTH = 2;

/** Sorts a program's words into flags and operands. */
export function argumentsOf(program: string, words: readonly string[]): Arguments {
  return splitArguments(spelledOut(program, words), valueFlagsOf(program), program);
}

/** As `argumentsOf`, where `programFlags` are the flags that take the next word. */
export function splitArguments(
  words: readonly string[],
  programFlags = NONE,
  program = '',
): Arguments {
  let valueFlags = programFlags;
  const result: Arguments = { operands: [], flags: new Set(), values: [] };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--') {
      return { ...result, operands: result.operands.concat(words.slice(index + 1)) };
    }
    if (!word.startsWith('-') || word === '-') {
      result.operands.push(word);
      if (valueFlags === programFlags && result.operands.length <= SUBCOMMAND_DEPTH) {
        valueFlags = valueFlagsAfter(program, word) ?? programFlags;
      }
      continue;
    }

    const { flag, value } = addFlags(word, valueFlags, result.flags);
    const next = words[index + 1];
    if (value !== undefined) {
      result.values.push({ flag, value });
    } else if (next !== undefined && valueFlags.has(flag)) {
      result.values.push({ flag, value: next });
      index++;
    }
  }
  return result;
}

/** Adds every flag that one word may stand for to `flags`. */
function addFlags(word: string, valueFlags: ReadonlySet<string>, flags: Set<string>): LastFlag {
  const [, whole = word, attached] = FLAG_WITH_VALUE.exec(word) ?? [];
  flags.add(whole);
  if (whole.startsWith('--') || valueFlags.has(whole)) return { flag: whole, value: attached };

  let flag = whole;
  for (let at = 1; /[A-Za-z\d]/.test(word.charAt(at)); at++) {
    flag = `-${word.charAt(at)}`;
    flags.add(flag);
    // The rest of the word is the value, as in `-ofile`.
    if (valueFlags.has(flag)) return { flag, value: word.slice(at + 1) || undefined };
  }
  return { flag, value: attached };
}

/** Where the first operand stands, or the length if there is none. */
export function firstOperand(words: readonly string[], valueFlags = NONE, from = 0): number {
  for (let index = from; index < words.length; index++) {
    const word = words[index] ?? '';
    if (word === '--') return index + 1;
    if (!word.startsWith('-')) return index;
    if (takesNextWord(word, valueFlags)) index++;
  }
  return words.length;
}

function takesNextWord(word: string, valueFlags: ReadonlySet<string>): boolean {
  if (valueFlags.has(word)) return true;

  // In a cluster the last letter can, unless the first has taken the rest as its value.
  if (!CLUSTER.test(word) || valueFlags.has(word.slice(0, 2))) return false;
  return valueFlags.has(`-${word.slice(-1)}`);
}

export const valuesOfFlags = ({ values }: Arguments, ...flags: string[]): string[] =>
  values.filter(({ flag }) => flags.includes(flag)).map(({ value }) => value);

export const hasFlag = ({ flags }: Arguments, ...wanted: string[]): boolean =>
  wanted.some((flag) => flags.has(flag));
