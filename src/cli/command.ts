import { parseArgs } from 'node:util';
import { didYouMean } from '../core/base/wording.ts';
import { UserError } from '../workspace/errors.ts';

export interface Flag {
  /** The name of its value in the help. Without one, it is a switch. */
  value?: string;
  choices?: readonly string[];
  help: string;
}

export interface Input {
  operands: string[];
  value(flag: string): string | undefined;
  has(flag: string): boolean;
}

export interface Command {
  /** One or two words. */
  name: string;
  /** As in the help: `[DIR]`, `NAME`. */
  operands?: string;
  summary: string;
  flags: Record<string, Flag>;
  /** Returns the exit code. */
  run(input: Input): Promise<number> | number;
}

export const TEXT_OR_JSON: Record<string, Flag> = {
  format: { choices: ['text', 'json'], help: 'How to print the result (default: text)' },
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
  for (const token of tokens) {
    if (token.kind === 'option') checkFlag(command, token);
  }
  checkOperands(command, positionals);

  return {
    operands: positionals,
    value: (flag) => values[flag] as string | undefined,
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

function checkOperands({ name, operands = '' }: Command, given: string[]): void {
  const usage = `Usage: grantwatch ${name} ${operands}`;
  const possible = operands.split(' ').filter(Boolean);
  const required = possible.filter((operand) => !operand.startsWith('['));
  if (given.length > possible.length) {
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
