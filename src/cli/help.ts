import type { Command } from './command.ts';

type HelpRow = [name: string, meaning: string];

/** The commands that serve one job, under a heading that names it. */
export type Jobs = Record<string, readonly Command[]>;

export function helpFor(command: Command): string {
  const rows = Object.entries(command.flags).map(([name, { value, choices, help }]): HelpRow => {
    const shownValue = value ?? choices?.join('|') ?? '';
    return [`--${name} ${shownValue}`, help];
  });
  return [`Usage: grantwatch ${usageOf(command)}`, `${command.summary}.`, table(rows)].join('\n\n');
}

/** Of the commands that `isWanted`. A job with none is left out. */
export function overview(jobs: Jobs, isWanted: (command: Command) => boolean = () => true): string {
  const parts = Object.entries(jobs).flatMap(([job, commands]) => {
    const rows = commands.filter(isWanted).map((each): HelpRow => [usageOf(each), each.summary]);
    return rows.length > 0 ? `${job}\n${table(rows)}` : [];
  });
  return [
    'Grantwatch shows what coding agents may do without asking.\n',
    'Usage: grantwatch COMMAND [--help]\n',
    ...parts,
  ].join('\n');
}

const usageOf = ({ name, operands }: Command): string => (operands ? `${name} ${operands}` : name);

/** A longer name has its meaning on the next line, and does not push all the others aside. */
const WIDEST_NAME = 26;

function table(rows: HelpRow[]): string {
  const lengths = rows.map(([name]) => name.length).filter((length) => length <= WIDEST_NAME);
  const width = Math.max(0, ...lengths) + 2;
  const cell = (name: string): string =>
    name.length > WIDEST_NAME ? `${name}\n  ${' '.repeat(width)}` : name.padEnd(width);
  return rows.map(([name, meaning]) => `  ${cell(name)}${meaning}\n`).join('');
}
