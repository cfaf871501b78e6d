import type { Command } from './command.ts';

type HelpRow = [name: string, meaning: string];

export function helpFor(command: Command): string {
  const rows = Object.entries(command.flags).map(([name, { value, choices, help }]): HelpRow => {
    const shownValue = value ?? choices?.join('|') ?? '';
    return [`--${name} ${shownValue}`, help];
  });
  return [`Usage: grantwatch ${usageOf(command)}`, `${command.summary}.`, table(rows)].join('\n\n');
}

export function overview(commands: readonly Command[]): string {
  return [
    'Grantwatch shows what coding agents may do without asking.',
    'Usage: grantwatch COMMAND [--help]',
    table(commands.map((command) => [usageOf(command), command.summary])),
  ].join('\n\n');
}

const usageOf = ({ name, operands }: Command): string => (operands ? `${name} ${operands}` : name);

function table(rows: HelpRow[]): string {
  const width = Math.max(...rows.map(([name]) => name.length)) + 2;
  return rows.map(([name, meaning]) => `  ${name.padEnd(width)}${meaning}\n`).join('');
}
