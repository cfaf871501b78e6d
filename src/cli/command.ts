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

export function parseInput({ name, flags, operands = '' }: Command, args: string[]): Input {
  const takesValue = (flag: Flag | undefined): boolean =>
    flag?.value !== undefined || flag?.choices !== undefined;
  const options = Object.fromEntries(
    Object.entries(flags).map(([key, flag]) => [
      key,
      { type: takesValue(flag) ? 'string' : 'boolean' } as const,
    ]),
  );
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens.filter((each) => each.kind === 'option')) {
    const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
    if (!flag) {
      throw new UserError(
        `${name} has no flag ${token.rawName}.${didYouMean(
          token.rawName,
          Object.keys(flags).map((key) => `--${key}`),
        )}`,
      );
    }
    const lacksValue =
      token.value === undefined || (!token.inlineValue && token.value.startsWith('--'));
    if (takesValue(flag) === lacksValue) {
      throw new UserError(`${token.rawName} ${lacksValue ? 'needs a' : 'takes no'} value.`);
    }
    if (flag.choices) checkChoice(token.rawName, token.value ?? '', flag.choices);
  }
  const wanted = operands.split(' ').filter(Boolean);
  if (positionals.length > wanted.length) {
    throw new UserError(
      `${name} does not take "${positionals[wanted.length]}". Usage: grantwatch ${name} ${operands}`,
    );
  }
  if (positionals.length < wanted.filter((operand) => !operand.startsWith('[')).length) {
    throw new UserError(`Usage: grantwatch ${name} ${operands}`);
  }
  return {
    operands: positionals,
    value: (flag) => values[flag] as string | undefined,
    has: (flag) => values[flag] !== undefined,
  };
}

export function checkChoice<T extends string>(
  what: string,
  value: string,
  choices: readonly T[],
): T {
  if (!choices.includes(value as T)) {
    throw new UserError(
      `${what} cannot be "${value}". It is one of ${choices.join(', ')}.${didYouMean(value, choices)}`,
    );
  }
  return value as T;
}

const table = (rows: [string, string][]): string => {
  const width = Math.max(...rows.map(([left]) => left.length)) + 2;
  return rows.map(([left, right]) => `  ${left.padEnd(width)}${right}\n`).join('');
};

const usageOf = ({ name, operands }: Command): string => [name, operands].filter(Boolean).join(' ');

export function helpFor(command: Command): string {
  const rows = Object.entries(command.flags).map(
    ([name, { value, choices, help }]): [string, string] => [
      `--${name} ${value ?? choices?.join('|') ?? ''}`,
      help,
    ],
  );
  return `Usage: grantwatch ${usageOf(command)}\n\n${command.summary}.\n\n${rows.length > 0 ? table(rows) : ''}`;
}

export const overview = (commands: readonly Command[]): string =>
  `Grantwatch shows what coding agents may do without asking.\n\nUsage: grantwatch COMMAND [--help]\n\n${table(commands.map((command) => [usageOf(command), command.summary]))}`;
