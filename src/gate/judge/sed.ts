// Works out what a plain `sed -i` makes of a text. Anything that it does not know stays unseen.
import type { Write } from '../../core/calls/call.ts';
import { withinTime } from '../../core/matching/bounded.ts';
import type { Invocation } from '../../core/shell/invocations.ts';
import { regexOf, replacementOf } from './sed-patterns.ts';

/** What becomes of a line: undefined if it goes. */
type Command = (line: string, number: number) => string | undefined;

/** `-i`, with `-E` before it or the ending of a backup after it. */
const IN_PLACE = /^(-[Er]?i(\.\w+)?|--in-place(=\.\w+)?)$/;
const EXTENDED = /^(-[Er](i.*)?|--regexp-extended)$/;
/** `s/a/b/g` or `d`, for all lines, for one by its number, or for those that match `/pattern/`. */
const COMMAND = new RegExp(
  String.raw`\s*(?:(?<number>[1-9]\d*)|/(?<address>(?:\\.|[^\\/\n])+)/)? *` +
    String.raw`(?:d|s(?<mark>[/|#,@!:%~])(?<pattern>(?:\\.|(?!\k<mark>)[^\\\n])+)\k<mark>` +
    String.raw`(?<replacement>(?:\\.|(?!\k<mark>)[^\\\n])*)\k<mark>(?<all>g?)) *(?:[;\n]\s*|$)`,
  'gy',
);
const LIMIT_MS = 200;

export function withResultOfSed(write: Write): Write {
  const commands = write.sed && commandsOf(write.sed);
  if (!commands) return write;
  return { ...write, apply: (old) => withinTime(LIMIT_MS, () => run(commands, old)) };
}

function run(commands: readonly Command[], text: string): string {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const edited = lines.map((whole, index) => {
    const end = whole.endsWith('\n') ? '\n' : '';
    let line: string | undefined = end ? whole.slice(0, -1) : whole;
    for (const command of commands) {
      line = command(line, index + 1);
      if (line === undefined) return '';
    }
    return line + end;
  });
  return edited.join('');
}

function commandsOf({ words, isLiteral, wrapper }: Invocation): Command[] | undefined {
  // `xargs` can add further commands.
  if (!isLiteral || wrapper?.program === 'xargs') return undefined;
  const script = scriptIn(words);
  if (script === undefined) return undefined;

  const matches = [...script.matchAll(COMMAND)];
  if (matches.map(([text]) => text).join('') !== script) return undefined;

  const isExtended = words.some((word) => EXTENDED.test(word));
  const commands = matches.map(({ groups = {} }) => commandOf(groups, isExtended));
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

/** Undefined where a flag changes how it runs, as `-n` and `-z` do. */
function scriptIn(words: readonly string[]): string | undefined {
  const isExpression = (at: number): boolean => words[at - 1] === '-e';
  const isFlag = (word: string): boolean => word.startsWith('-');
  const isKnown = (flag: string): boolean =>
    flag === '-e' || IN_PLACE.test(flag) || /^(-[Er]|--regexp-extended)$/.test(flag);
  if (!words.filter(isFlag).every(isKnown)) return undefined;

  const expressions = words.filter((_, at) => isExpression(at));
  if (expressions.length > 0) return expressions.join('\n');
  // On macOS, an empty word follows `-i`.
  return words.find((word) => word !== '' && !isFlag(word));
}

function commandOf(
  parts: Partial<Record<string, string>>,
  isExtended: boolean,
): Command | undefined {
  const { number, address } = parts;
  const wanted = address === undefined ? /^/ : regexOf(address, '/', isExtended);
  const edit = editOf(parts, isExtended);
  if (!wanted || !edit) return undefined;

  return (line, at) => {
    const applies = wanted.test(line) && (number === undefined || Number(number) === at);
    return applies ? edit(line, at) : line;
  };
}

function editOf(parts: Partial<Record<string, string>>, isExtended: boolean): Command | undefined {
  const { mark = '', pattern, replacement = '', all = '' } = parts;
  if (pattern === undefined) return () => undefined;

  const regex = regexOf(pattern, mark, isExtended, all);
  const text = replacementOf(replacement, mark);
  if (!regex || text === undefined) return undefined;
  // sed and JavaScript count empty matches differently.
  if (all && regex.test('')) return undefined;
  return (line) => line.replace(regex, text);
}
