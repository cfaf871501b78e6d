// What kind of code a script is, and which of it is only a comment.
import { POWERSHELLS, SHELLS, programName } from '../../shell/programs.ts';

export type Language = 'shell' | 'windows' | 'python' | 'javascript' | 'other';

const BY_EXTENSION: readonly [RegExp, Language][] = [
  [/\.(sh|bash|zsh)$/, 'shell'],
  [/\.(ps1|cmd|bat)$/i, 'windows'],
  [/\.py$/, 'python'],
  [/\.[cm]?[jt]s$/, 'javascript'],
  [/\.(rb|pl|php|lua)$/, 'other'],
];

export const languageOfFile = (path: string): Language | undefined =>
  BY_EXTENSION.find(([extension]) => extension.test(path))?.[1];

export function languageRunBy(program: string): Language | undefined {
  if (SHELLS.has(program) || program === 'source' || program === '.') return 'shell';
  if (POWERSHELLS.has(program)) return 'windows';
  if (/^(python|py|uv)$/.test(program)) return 'python';
  if (/^(node|nodejs|bun|deno|tsx|ts-node|zx)$/.test(program)) return 'javascript';
  return /^(ruby|perl|php|lua)$/.test(program) ? 'other' : undefined;
}

/** With no `#!`, a file is run by the shell. */
export function languageOfText(text: string): Language {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/);
  if (!words) return 'shell';
  return words.map((word) => languageRunBy(programName(word))).find(Boolean) ?? 'other';
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const LONG_STRING = String.raw`"""[^]*?"""|'''[^]*?'''`;
const HASH_COMMENT = String.raw`(?<!\S)#.*`;
/** A regex, which can hold a lone quote. */
const REGEX = String.raw`(?<=[(,=:[!&|?] *|^ +)/(?![/*])(?:\\.|\[[^\]\n]*\]|[^/\\\n[])+/`;

/** The first group is a string, in which nothing is a comment. Any other match is a comment. */
const TOKENS: Record<Language, string> = {
  shell: String.raw`(\\.|"(?:\\.|[^"\\\n])*"|'[^'\n]*')|${HASH_COMMENT}`,
  windows: String.raw`("[^"\n]*"|'[^'\n]*')|<#[^]*?#>|${HASH_COMMENT}|^\s*(?:::|[Rr][Ee][Mm] ).*`,
  // A long string that stands by itself after a colon or a line's end is a docstring.
  python: String.raw`(?<=^[ \t]*)(?<![(,=+\\]\s*)(?:${LONG_STRING})|(${LONG_STRING}|${STRING})|#.*`,
  javascript: String.raw`(${STRING}|\x60(?:\\[^]|[^\x60\\])*\x60|${REGEX})|//.*|/\*[^]*?\*/`,
  other: `(${STRING})|${HASH_COMMENT}`,
};

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** Spaces take their place, so that every offset stays as it is. */
export const withoutComments = (text: string, language: Language): string =>
  text.replace(
    new RegExp(TOKENS[language], 'gm'),
    (found, string?: string) => string ?? blank(found),
  );

/** For code with no comments. Of each string, only the quotes are left. */
export const withoutStrings = (code: string, language: Language): string =>
  code.replace(new RegExp(TOKENS[language], 'gm'), (found) =>
    found.length < 2 ? found : `"${blank(found.slice(2))}"`,
  );
