// The paths that inline code names, whole or in parts.
import { unique } from '../base/collections.ts';
import { isReadThere } from './code-reading.ts';

/** The ways in which code asks for the home folder, with the `require('os').` before one. */
const HOME_CALL =
  /(?:require\(["'][\w:]+["']\)\.|\b(?:\w+\.){0,2})(?:home(?:dir)?\(\)|Dir\.home|env\.(?:HOME|USERPROFILE)\b|(?:environ|ENV|env|getenv|get)[[({]["']?(?:HOME|USERPROFILE)["']?[\])}]|expanduser\(["']~["']\))/g;
/** The home folder inside a string, once it is spelt `'~'`: `${'~'}`, `#{'~'}` or `{'~'}`. */
const HOME_IN_STRING = /[$#]?\{'~'\}|(?<=")\$?'~'(?=\/)/g;
/** Another value at the start of a string, as in `${root}/`. */
const LEADING_VALUE = /(?<=["'`])[$#]?\{[^{}\n]*\}(?=\/)/g;
/** A call that joins its arguments into a path, up to the last string among them. */
const JOINING_CALL = /\b(?:join|joinpath|resolve|Path|catfile)\((?:[^()]|\(\))*["']/g;
const BETWEEN_ARGUMENTS = /["']\s*,\s*["']/g;
/** What stands between two parts in `Path('a') / 'b'` or `Path('a').joinpath('b')`. */
const BETWEEN_PARTS = /["']\)?(?:\s*\/\s*|\.joinpath\()["']/g;
/** What stands between two strings that are added: `+`, or the `.` of Perl and PHP. */
const BETWEEN_TERMS = /["'](?:\s*\+\s*| \. )["']|(?<=~)'\.["']/g;

/** A whole string that looks like a path. Only an absolute one may hold spaces. */
const QUOTED_PATH = /(?<=["'`](?:\+?>>? ?)?)(?:~?\/[\w ./*@-]+|[~$\w./*@:-]+)(?=["'`])/g;
/** A word with a name in it that starts with a dot. */
const DOT_PATH = /(?<![~$\w./*-])(?:[~$\w./*-]*\/)?\.\w[\w./*-]*/g;
const STARTS_PROGRAMS = /\b(system|popen|subprocess|child_process|exec(Sync)?|shell_exec|qx)\b/;
/** A hidden folder that follows a value which we cannot see, as in `base + '/.claude'`. */
const BELOW_UNKNOWN = /^\/(?=\.\w)/;
/** How much of the code on either side of a path tells whether it is only read. */
const CONTEXT = 80;

/** Those that the code does not plainly read. In JavaScript alone, backticks make a string. */
export function pathsIn(code: string, hasTemplates: boolean): string[] {
  const text = withPartsJoined(code);
  const quoted = [...text.matchAll(QUOTED_PATH)].filter(({ 0: path, index }) => {
    const before = text.slice(Math.max(0, index - CONTEXT), index);
    const after = text.slice(index + path.length, index + path.length + CONTEXT);
    return (hasTemplates || !before.endsWith('`')) && !isReadThere(before, after);
  });
  const inCommands = STARTS_PROGRAMS.test(text) ? text.match(DOT_PATH) : null;

  const paths = [...quoted.map(([path]) => path), ...(inCommands ?? [])]
    .filter((path) => /\.\w/.test(path))
    .map((path) => path.replace(BELOW_UNKNOWN, ''));

  // The home folder may be put in a variable, and joined to the rest later.
  const inHome = text.includes("'~'") ? paths.filter((path) => /^\.\w/.test(path)) : [];
  return unique([...paths, ...inHome.map((path) => `~/${path}`)]);
}

function withPartsJoined(code: string): string {
  return code
    .replaceAll(/\\(?=["'])/g, '')
    .replaceAll('\\\\', '/')
    .replaceAll('${HOME}', '~')
    .replace(HOME_CALL, "'~'")
    .replace(HOME_IN_STRING, '~')
    .replace(LEADING_VALUE, '')
    .replace(JOINING_CALL, (call) => call.replace(BETWEEN_ARGUMENTS, '/'))
    .replace(BETWEEN_PARTS, '/')
    .replace(BETWEEN_TERMS, '');
}
