import { type Script, type SimpleCommand, type Word, commandOf, plainWord } from './parse.ts';

const TOKEN =
  /(?<gap>[ \t]+|[`^]\r?\n)|(?<separator>&&|\|\||[;&\r\n(){}]|\$\()|(?<pipe>\|)|(?<redirect>[\d*]?>>?(?:&\d)?)|(?<word>(?:"(?:`.|[^"`])*"|'[^']*'|[`^].|\$(?!\()|[^\s;&|(){}>"'`^$])+)/y;

/** A small reader for PowerShell and cmd: quotes, escapes, separators, pipes and brackets. A backslash is an ordinary character. */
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
    upstream = piped ? [...upstream.slice(-20), command] : [];
    [words, redirects] = [[], []];
  };

  while (at < line.length) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(line)?.groups;
    if (!token) break;
    at = TOKEN.lastIndex;
    if (token.separator || token.pipe) finish(token.pipe !== undefined);
    if (token.redirect && !token.redirect.includes('&')) {
      operator = token.redirect.replace(/^[\d*]/, '');
    }
    if (!token.word) continue;
    const word = {
      ...plainWord(token.word.replace(/"((?:`.|[^"`])*)"|'([^']*)'|[`^](.)/g, '$1$2$3')),
      text: token.word,
    };
    if (operator) redirects.push({ operator, file: word });
    else words.push(word);
    operator = undefined;
  }
  finish(false);
  return { commands, constructs: new Set(), broken: at < line.length };
}

/** Whether a line reads as PowerShell or cmd, where bash would take its backslashes, brackets and line ends amiss. */
export const looksLikeWindows = (line: string): boolean =>
  /(?:^|[;|&(]\s*)(?:(?:Get|Set|New|Remove|Invoke|Start|Stop|Clear|Format|Add|Out|Copy|Move|Register|Initialize|Disable|Restart|Select|Test|Write)-[a-z]+|iex|iwr|irm|del|erase|rd|reg|icacls|schtasks)(?:[\s(]|$)|^\S+ (?:\/\w |[A-Z]:\\)|^(?:& *["']?)?[A-Z]:\\|\s%\w+%\\|\r(?:\n|$)/i.test(
    line,
  );
