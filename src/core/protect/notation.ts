// Reads the way in which `catalog.ts` writes the uses of a tool.
import type { CommandUse } from '../model/protector.ts';

type Reading = Pick<CommandUse, 'subcommand' | 'mark' | 'isInText'> & {
  /** What follows the program in the example. */
  rest: string;
};

const SUBCOMMAND = /^[^{[]*/;
const MARK = /\[([^\]]+)\]/;
/** A mark that does not start an argument. */
const MARK_IN_TEXT = /\S\}\[/;
const BRACKETS = /[{}[\]]/g;

export const commaList = (text = ''): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

export const readUse = (text: string): Reading => ({
  subcommand: SUBCOMMAND.exec(text)?.[0].trim() ?? '',
  mark: MARK.exec(text)?.[1],
  isInText: MARK_IN_TEXT.test(text),
  rest: text.replace(BRACKETS, ''),
});
