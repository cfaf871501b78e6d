import { parseArgs } from 'node:util';
import { unique } from '../core/base/collections.ts';
import { didYouMean } from '../core/base/wording.ts';
import { UserError } from '../workspace/errors.ts';
import { tell } from './terminal.ts';

export interface Flag {
  /** The name of its value in the help. Without one, it is a switch. */
  value?: string;
  choices?: readonly string[];
  /**
   * What several different values mean: `all` count, the last `overrides` as a wrapper script
   * expects, or they are `refused`. Otherwise the last counts, with a warning.
   */
  repeated?: 'all' | 'overrides' | 'refused';
  help: string;
}

export interface Input {
  operands: string[];
  value(flag: string): string | undefined;
  /** Each value once, in the order given. */
  values(flag: string): string[];
  has(flag: string): boolean;
}

export interface Command {
  /** One or two words. */
  name: string;
  /** As in the help: `[DIR]`, `NAME`, or for any number `[NAME…]`. */
  operands?: string;
  summary: string;
  /** What a terminal shows while it takes long. A command that waits on purpose has none. */
  doing?: string;
  flags: Record<string, Flag>;
  /** Returns the exit code. */
  run(input: Input): Promise<number> | number;
}

export const TEXT_OR_JSON: Record<string, Flag> = {
  format: {
    choices: ['text', 'json'],
    repeated: 'overrides',
    help: 'How to print the result (default: text)',
  },
};

/** A flag as it was typed. */
interface GivenFlag {
  name: string;
  rawName: string;
  value?: string;
  /** Its value came after `=`, not as the next word. */
  inlineValue?: boolean;
}

const takesValue = (flag: Flag): boolean => flag.value !== undefined || flag.choices !== undefined;

export function parseInput(command: Command, args: string[]): Input {
  const options = Object.fromEntries(
    Object.entries(command.flags).map(([name, flag]) => [
      name,
      { type: takesValue(flag) ? 'string' : 'boolean' } as const,
    ]),
  );
  // Node's strict mode would refuse the same slips, but with no hint of what was meant.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  for (const token of given) checkFlag(command, token);
  checkOperands(command, positionals);

  const valuesOf = (flag: string): string[] =>
    unique(given.filter(({ name }) => name === flag).flatMap(({ value }) => value ?? []));
  for (const [name, flag] of Object.entries(command.flags)) {
    if (valuesOf(name).length > 1) checkRepeated(name, flag);
  }

  return {
    operands: positionals,
    value: (flag) => values[flag] as string | undefined,
    values: valuesOf,
    has: (flag) => values[flag] !== undefined,
  };
}

function checkFlag({ name, flags }: Command, given: GivenFlag): void {
  const { rawName, value, inlineValue } = given;
  const flag = Object.hasOwn(flags, given.name) ? flags[given.name] : undefined;
  if (!flag) {
    const known = Object.keys(flags).map((key) => `--${key}`);
    throw new UserError(`${name} has no flag ${rawName}.${didYouMean(rawName, known)}`);
  }

  const hasValue = value !== undefined && (inlineValue === true || !value.startsWith('--'));
  if (takesValue(flag) && !hasValue) throw new UserError(`${rawName} needs a value.`);
  if (!takesValue(flag) && hasValue) throw new UserError(`${rawName} takes no value.`);
  if (flag.choices) checkChoice(rawName, value ?? '', flag.choices);
}

function checkRepeated(name: string, { repeated }: Flag): void {
  if (repeated === 'refused') throw new UserError(`--${name} takes one value, and got several.`);
  if (repeated === undefined) tell(`--${name} is given more than once. Only the last counts.`);
}

function checkOperands({ name, operands = '' }: Command, given: string[]): void {
  const usage = `Usage: grantwatch ${name} ${operands}`;
  const possible = operands.split(' ').filter(Boolean);
  const required = possible.filter((operand) => !operand.startsWith('['));
  if (given.length > possible.length && !operands.includes('…')) {
    throw new UserError(`${name} does not take "${given[possible.length]}". ${usage}`);
  }
  if (given.length < required.length) throw new UserError(usage);
}

export function checkChoice<T extends string>(
  what: string,
  value: string,
  choices: readonly T[],
): T {
  const choice = choices.find((each) => each === value);
  if (choice !== undefined) return choice;
  const hint = didYouMean(value, choices);
  throw new UserError(`${what} cannot be "${value}". It is one of ${choices.join(', ')}.${hint}`);
}
