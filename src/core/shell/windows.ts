import {
  MAX_UPSTREAM,
  type Script,
  type SimpleCommand,
  type Word,
  commandOf,
  plainWord,
} from './parse.ts';

/**
 * One token: a gap (blanks or a continued line), a separator (brackets count as one), a pipe, a
 * redirect such as `2>>` or `2>&1`, or a word made of quoted parts, escapes and plain characters.
 */
const TOKEN =
  /(?<gap>[ \t]+|[`^]\r?\n)|(?<separator>&&|\|\||[;&\r\n(){}]|\$\()|(?<pipe>\|)|(?<redirect>[\d*]?>>?(?:&\d)?)|(?<word>(?:"(?:`.|[^"`])*"|'[^']*'|[`^].|\$(?!\()|[^\s;&|(){}>"'`^$])+)/y;
/** A part in double or single quotes, or an escaped character. Captures what it stands for. */
const QUOTING = /"((?:`.|[^"`])*)"|'([^']*)'|[`^](.)/g;

/** At the start of a command: a cmdlet such as `get-item`, or a program that only Windows has. */
const WINDOWS_COMMAND =
  /(?:^|[;|&(]\s*)(?:(?:get|set|new|remove|invoke|start|stop|clear|format|add|out|copy|move|register|initialize|disable|restart|select|test|write)-[a-z]+|iex|iwr|irm|del|erase|rd|reg|icacls|schtasks)(?:[\s(]|$)/;
/**
 * A switch such as `/s` or a drive as the first argument, a program on a drive, a path that starts
 * with `%VARIABLE%`, or a carriage return at the end of a line.
 */
const WINDOWS_SPELLING = /^\S+ (?:\/\w |[A-Z]:\\)|^(?:& *["']?)?[A-Z]:\\|\s%\w+%\\|\r(?:\n|$)/i;

/**
 * A small reader for PowerShell and cmd: quotes, escapes, separators, pipes and brackets. A
 * backslash is an ordinary character.
 */
export function parseWindows(line: string): Script {
  const commands: SimpleCommand[] = [];
  let words: Word[] = [];
  let redirects: SimpleCommand['redirects'] = [];
  let upstream: SimpleCommand[] = [];
  let operator: string | undefined;
  let at = 0;

  const finish = (piped: boolean): void => {
    const command = { ...commandOf(words, upstream), redirects };
    if (words.length > 0 || redirects.length > 0) commands.push(command);
    upstream = piped ? [...upstream.slice(-MAX_UPSTREAM), command] : [];
    words = [];
    redirects = [];
  };

  while (at < line.length) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(line)?.groups;
    if (!token) break;
    at = TOKEN.lastIndex;

    if (token.separator || token.pipe) {
      finish(token.pipe !== undefined);
    } else if (token.redirect) {
      // `2>&1` names no file.
      if (!token.redirect.includes('&')) operator = token.redirect.replace(/^[\d*]/, '');
    } else if (token.word) {
      const word = readWord(token.word);
      if (operator) redirects.push({ operator, file: word });
      else words.push(word);
      operator = undefined;
    }
  }

  finish(false);
  return { commands, constructs: new Set(), broken: at < line.length };
}

const readWord = (text: string): Word => plainWord(text.replace(QUOTING, '$1$2$3'), text);

/**
 * Whether a line reads as PowerShell or cmd, where bash would take its backslashes, brackets and
 * line ends amiss.
 */
export const looksLikeWindows = (line: string): boolean =>
  WINDOWS_COMMAND.test(line.toLowerCase()) || WINDOWS_SPELLING.test(line);
