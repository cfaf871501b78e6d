// What a command prints on stdout, as text or as JSON.
import { toJson } from '../core/reports/json.ts';
import { reveal } from '../core/secrets/mask.ts';
import type { Input } from './command.ts';
import { print } from './terminal.ts';

export const wantsJson = (input: Input): boolean => input.value('format') === 'json';

/** For a script that reads each line as it comes, while the command goes on. */
export const jsonLine = (value: object): string => `${JSON.stringify(value)}\n`;

/** Returns the exit code of a command that is done. */
export function printResult(input: Input, json: object, lines: string[], spell = toJson): 0 {
  print(wantsJson(input) ? spell(json) : lines.map((line) => `${reveal(line)}\n`).join(''));
  return 0;
}
