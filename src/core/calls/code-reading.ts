// Whether inline code plainly only reads. It goes by what is known to be harmless, so any other
// way to change a file needs no entry.
import { wordSet } from '../base/collections.ts';
import { once } from '../base/memo.ts';

/** The functions of Python and JavaScript that read, compute or print, and their keywords. */
const harmless = once(() =>
  wordSet(`
    if elif else for while in not and or is with as return except catch switch function typeof of
    assert lambda import from async await try
    print pprint pformat log error warn info table dir exit len str int float bool list dict set
    tuple type repr sorted reversed enumerate zip range min max sum any all next iter isinstance
    round format Counter defaultdict String Number Boolean Set Map Error isArray
    load loads safe_load dumps parse stringify require read readline readlines read_text read_bytes
    readFile readFileSync readTextFile readTextFileSync close decode toString then json text
    exists existsSync isfile isdir is_file is_dir stat statSync getsize getmtime listdir readdirSync
    iterdir glob rglob walk
    path Path home homedir cwd getcwd expanduser expandvars environ getenv join joinpath resolve
    abspath basename dirname relpath
    get keys values items entries fromEntries has hasOwnProperty includes indexOf index count find
    filter map flatMap flat forEach some every reduce sort slice concat append extend push add
    split splitlines strip lstrip rstrip trim lower upper toLowerCase toUpperCase startswith
    endswith startsWith endsWith padEnd padStart ljust rjust repeat match search findall test group`),
);

/** A string on one line. Captures the `f` of a Python one that holds code. */
const STRING = /(\bf)?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|`[^`]*`/g;
const INTERPOLATED = /\{[^{}]*\}/g;
const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;
/** `open` with a file, and at most a mode that reads and an encoding. */
const READING_OPEN =
  /(?<![.\w])open(?=\((?:[^(),*]|\((?:[^()]|\([^()]*\))*\))+(?:,\s*(?:(?:mode\s*=\s*)?["']r[bt]?["']|(?:encoding|errors)\s*=[^(),]+))*\))|\.open(?=\(\))/g;
/** The `replace` of a string, which unlike that of a path takes two arguments. */
const REPLACING_TEXT = /(?<!\bos)\.replace(All)?(?=\(["'/][^()]*,)/g;
const PRINTING = /\bstd(out|err)\.write\b|\bjson\.dump(?=\([^()]*sys\.stdout)/g;
/** The name before a `(`, a member of a module that can change files, or one of Node's `…Sync`. */
const USED_NAME =
  /(?<![\w$])([\w$]+)\s*\(|\b(?:os|fs|shutil|subprocess|Path)\.(\w+)|\b(\w+Sync)\b/g;
/** A call of what another expression gives, or a function under another name. */
const HIDDEN_CALL = /[\])]\(|\?\.\(|\bfrom \S+ import .* as |\bimport \{[^}]* as /;
const DEFINED_NAME = /(?<=\b(?:def|function) )\w+/g;

/** For code in Python or JavaScript. */
export function onlyReads(code: string): boolean {
  const bare = code
    .replace(COMMENT_LINE, '')
    .replace(READING_OPEN, ' read')
    .replace(PRINTING, 'print')
    .replace(REPLACING_TEXT, '.format')
    .replace(STRING, codeInString);
  if (HIDDEN_CALL.test(bare)) return false;

  const defined: readonly string[] = bare.match(DEFINED_NAME) ?? [];
  return [...bare.matchAll(USED_NAME)]
    .map(([, called, member, sync = '']) => called ?? member ?? sync)
    .every((name) => harmless().has(name) || defined.includes(name));
}

function codeInString(string: string, prefix: string | undefined): string {
  const holdsCode = prefix !== undefined || string.startsWith('`');
  const parts = holdsCode ? string.match(INTERPOLATED) : null;
  return parts?.join(' ') ?? '""';
}

/** A call that only reads the file in its first argument, up to that argument's quote. */
const READING_CALL =
  /\b(readFile(Sync)?|readTextFile(Sync)?|require|(File|IO)\.(read|readlines|foreach)|file_get_contents|load_file|exists(Sync)?|isfile)[( ]\s*["'`]$/;
/** Perl's `open(F, '<', …`, up to the quote. */
const PERL_READING = /["']<["'],\s*["']$/;
const OPENING = /\bopen\(\s*["']$/;
/** The rest of an `open(…)` that has no mode, or one that reads. */
const NO_WRITING_MODE = /^["']\s*(,\s*(["']r[bt]?["']|encoding\s*=[^(),]+)\s*)*\)/;
const READING_METHOD = /^["'`]\)\.(read_text|read_bytes|exists|is_file|json|text)\(/;

/** What stands before or after a string that is only compared with another. */
const COMPARED_AFTER = /([=!]==?\s*|\.(includes|startsWith|endsWith|startswith|endswith)\()["']$/;
const COMPARED_BEFORE = /^["']\s*((not )?in |[=!]=)/;

/** Whether a string is only compared, or handed straight to a call that reads it. */
export function isReadThere(before: string, after: string): boolean {
  if (COMPARED_AFTER.test(before) || COMPARED_BEFORE.test(after)) return true;
  if (OPENING.test(before)) return NO_WRITING_MODE.test(after);
  return READING_CALL.test(before) || PERL_READING.test(before) || READING_METHOD.test(after);
}
