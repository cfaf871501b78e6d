// The roundabout ways in which a command gets at a file or a script. The rating spares them, but
// each is the next thing to try once a protection has stopped the plain way.
import { hasWord } from '../base/word-lists.ts';
import { type FileUse, argumentUses } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { SHELLS } from '../shell/programs.ts';
import { quote } from '../shell/quote.ts';

const INTERPRETERS = 'python py node nodejs deno bun tsx ruby perl php';
/** Each captures the file. */
const READS_IN_CODE = [
  /\bopen\(\s*["']([^"'\n]+)["'](?!\s*,\s*(?:mode\s*=\s*)?["'][wax])/g,
  /\b(?:read(?:Text)?File(?:Sync)?|File\.read(?:lines)?|file_get_contents|dotenv_values)\(\s*["'`]([^"'`\n]+)/g,
  /\b(?:Path|Bun\.file)\(\s*["']([^"'\n]+)["']\)\.(?:read_|text)/g,
];
const WRITES_IN_CODE = [
  /\bopen\(\s*["']([^"'\n]+)["']\s*,\s*(?:mode\s*=\s*)?["'](?:[wax]|rb?\+)/g,
  /\b(?:(?:write|append)(?:Text)?File(?:Sync)?|File\.write|file_put_contents)\(\s*["'`]([^"'`\n]+)/g,
  /\b(?:os\.remove|unlink(?:Sync)?|rmSync|rmtree)\(\s*["'`]([^"'`\n]+)/g,
  /\bPath\(\s*["']([^"'\n]+)["']\)\.(?:write_|unlink)/g,
];
/** `HEAD:.env`. Captures the file. */
const IN_COMMIT = /^[^:]*:(.+)/;
const NAME_TEST = /^-i?name$/;

/** With the paths as they are written. */
export function roundaboutUses(invocation: Invocation): FileUse[] {
  return [
    ...readsOf(invocation).map((path): FileUse => ({ path, use: 'read' })),
    ...inCode(WRITES_IN_CODE, invocation).map((path): FileUse => ({ path, use: 'write' })),
  ];
}

/** `deploy.sh prod`, of `bash deploy.sh prod`. With `-n` a shell only checks the script. */
export function scriptStartedBy({
  program,
  words,
  operands,
  flags,
}: Invocation): string | undefined {
  const isShell = SHELLS.has(program) || program === 'source' || program === '.';
  const runsScript = isShell ? !flags.has('-n') : hasWord(INTERPRETERS, program);
  const [script] = operands;
  if (!runsScript || script === undefined) return undefined;
  return words.slice(words.indexOf(script)).map(quote).join(' ');
}

function readsOf(invocation: Invocation): string[] {
  const { program, operands } = invocation;
  if (program === 'git') return shownByGit(invocation);
  // Under its new name the file would be free to read.
  if (program === 'mv' || program === 'ln') return operands.slice(0, -1);
  return [...inCode(READS_IN_CODE, invocation), ...foundFor(invocation)];
}

function inCode(forms: RegExp[], { program, words, input = '' }: Invocation): string[] {
  if (!hasWord(INTERPRETERS, program)) return [];
  const code = [...words, input].join('\n');
  return forms.flatMap((form) => [...code.matchAll(form)].flatMap(([, path]) => path ?? []));
}

function shownByGit({ operands: [subcommand, ...rest], flags }: Invocation): string[] {
  if (subcommand === 'diff' && flags.has('--no-index')) return rest;
  if (subcommand !== 'show' && subcommand !== 'cat-file') return [];
  return rest.flatMap((word) => IN_COMMIT.exec(word)?.[1] ?? []);
}

/** The names that `find` looks for, where it hands its files to a reader by `-exec` or `xargs`. */
function foundFor(invocation: Invocation): string[] {
  const { program, wrapper, operands } = invocation;
  const find = wrapper && [wrapper, ...wrapper.feeders].find((each) => each.program === 'find');
  if (!find) return [];

  const { words } = find;
  const isExcluded = (at: number): boolean => words[at - 2] === '!' || words[at - 2] === '-not';
  const names = words.filter((_, at) => NAME_TEST.test(words[at - 1] ?? '') && !isExcluded(at));
  return argumentUses(program, { ...invocation, operands: [...operands, ...names] })
    .filter(({ path, use }) => use === 'read' && names.includes(path))
    .map(({ path }) => path);
}
