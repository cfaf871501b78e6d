// What a notebook's cell runs, as commands.
import { type Action, shell } from '../model/action.ts';
import { quote } from '../shell/quote.ts';

/** The first line of a cell that a shell runs whole. */
const SHELL_CELL = /^\s*%%(bash|sh|system|script (ba|z)?sh)\b.*\n/;
/** A line that IPython gives to a shell, as in `!ls` or `files = !ls`. Captures the command. */
const SHELL_LINE = /^[ \t]*(?:\w+ *= *)?(?:!!?|%(?:sx|system) |%(?=(?:rm|mv|cp|pip) ))(.+)/gm;
/** The first line of a cell that is saved to a file. Captures the file. */
const SAVED_CELL = /^\s*%%(?:writefile|file) +(?:-a +)?(.+)/;

/** A notebook keeps a cell's text whole, or as a list of lines. */
export function actionsOfCell(source: unknown): Action[] {
  const code = [source]
    .flat()
    .filter((line) => typeof line === 'string')
    .map((line) => line.replace(/\n?$/, '\n'))
    .join('');
  if (code.trim() === '') return [];
  if (SHELL_CELL.test(code)) return [shell(code.replace(SHELL_CELL, ''))];

  const saved = SAVED_CELL.exec(code)?.[1];
  if (saved !== undefined) return [shell(`cat > ${saved}`)];

  const commands = [...code.matchAll(SHELL_LINE)].map(([, command = '']) => shell(command));
  return [...commands, shell(`python -c ${quote(code.replace(SHELL_LINE, ''))}`)];
}
