// Code can change any file that it is told of. So a path in inline code, or among the arguments of
// a script, counts as written unless it is plainly only read.
import { wordSet } from '../base/collections.ts';
import { hasFlag } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import { POWERSHELLS, SHELLS } from '../shell/programs.ts';
import type { Write } from './call.ts';
import { pathsIn } from './code-paths.ts';
import { onlyReads } from './code-reading.ts';

const JAVASCRIPT = wordSet('node nodejs deno bun tsx ts-node zx');
const PYTHON = wordSet('python py pypy pypy3 ipython ipython3');
const OTHER_INTERPRETERS = wordSet('ruby perl php lua luajit rscript julia osascript tclsh');
/** A program that is started by a relative path, or has a script's extension. */
const SCRIPT_FILE = /^(?!.*node_modules\/)\.\.?\/|\.(sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$/;
/** A flag that code follows, alone or at the end of a cluster as in `-ne`, or Deno's `eval`. */
const CODE_FLAG = /^(-[a-zA-Z\d]{0,4}[ceE]|-p|--eval|--print|eval)$/;
/** A flag with the code in the same word. */
const ATTACHED_CODE = /^(--eval=|--print=|-[ce].*[("'])/s;
const BUILDS_AND_RUNS = wordSet('go cargo dotnet swift');
/** The flags of Python and Node whose value is no script. */
const VALUE_FLAG = /^(-[WXr]|--(require|import|input-type))$/;
const FLAG_NAME = /^--?[\w-]+=/;

export const isInterpreter = (program: string): boolean =>
  JAVASCRIPT.has(program) || PYTHON.has(program) || OTHER_INTERPRETERS.has(program);

export function byCode(invocation: Invocation): Write[] {
  const { program, words, wraps } = invocation;
  if (isInterpreter(program)) return wraps ? [] : byInterpreter(invocation);
  if (POWERSHELLS.has(program)) return byDotNet(words.join(' '));
  if (wraps) return [];
  if (SHELLS.has(program) || program === 'source' || program === '.') return byScript(invocation);
  return runsOwnCode(invocation) ? named(words) : [];
}

/** A script by its path, a Python module, or a program that is built and run in one go. */
function runsOwnCode({ program, name, operands, wrapper }: Invocation): boolean {
  if (wrapper && PYTHON.has(wrapper.program)) return true;
  if (BUILDS_AND_RUNS.has(program)) return operands[0] === 'run';
  return name.value.includes('.') && SCRIPT_FILE.test(name.value);
}

function byInterpreter(invocation: Invocation): Write[] {
  const { program, words, input, variables } = invocation;
  const codeAt = indexOfCode(invocation);
  if (codeAt < 0 && !readsCodeFromInput(invocation)) return byScript(invocation);

  const code = codeAt < 0 ? input : words[codeAt];
  if (code === undefined) return named(words);

  const isJavaScript = JAVASCRIPT.has(program);
  if ((isJavaScript || PYTHON.has(program)) && onlyReads(code)) return [];

  const others = isFilter(invocation) ? [] : words.filter((_, index) => index !== codeAt);
  const piped = codeAt < 0 || input === undefined ? [] : input.split('\n');
  const used = [...variables].filter(([name]) => code.includes(name)).map(([, value]) => value);
  // Perl and Ruby take code in several pieces.
  const pieces = [code, ...others.filter((word) => /["']/.test(word))].join('\n');
  return [
    ...namedWithContents(pathsIn(pieces, isJavaScript)),
    ...named([...others, ...piped, ...used]),
  ];
}

function readsCodeFromInput({ words, operands }: Invocation): boolean {
  const script = operands.find((word) => !VALUE_FLAG.test(words[words.indexOf(word) - 1] ?? ''));
  return script === undefined || script === '-' || script === '/dev/stdin';
}

/** After the name of a script, a flag is that script's own. */
function indexOfCode({ program, words }: Invocation): number {
  for (const [index, word] of words.entries()) {
    if (ATTACHED_CODE.test(word)) return index;
    if (CODE_FLAG.test(word) || (program === 'php' && word === '-r')) {
      if (!words[index + 1]?.startsWith('-')) return index + 1;
    }
    if (word === '-' || SCRIPT_FILE.test(word)) return -1;
  }
  return -1;
}

/** With `-n` or `-p`, the operands are its input. `argumentUses` knows of editing in place. */
const isFilter = (invocation: Invocation): boolean =>
  /^(perl|ruby)$/.test(invocation.program) && hasFlag(invocation, '-n', '-p');

/** The script itself is only read. */
function byScript({ words, operands }: Invocation): Write[] {
  return named(words.filter((word) => word !== operands[0]));
}

/** A call such as `[IO.File]::WriteAllText(…)`. PowerShell's own commands are judged as such. */
function byDotNet(code: string): Write[] {
  return /\]::(?!Read|Exists)/i.test(code) ? namedWithContents(pathsIn(code, false)) : [];
}

/** What an awk program prints into a file, or hands to a shell. */
export function byAwkProgram({ operands: [code = ''], values }: Invocation): Write[] {
  if (!/\bprintf?\b.*[>|]|\bsystem\b/.test(code)) return [];
  const given = values.map(({ value }) => value.replace(/^\w+=/, ''));
  return named([...pathsIn(code, false), ...given]);
}

export function named(words: readonly string[]): Write[] {
  return words
    .map((word) => word.replace(FLAG_NAME, ''))
    .filter((path) => /\.\w/.test(path) && !/[\n"']/.test(path))
    .map((path) => ({ path, apply: () => undefined, isOnlyNamed: true, isFolder: false }));
}

/** Code or an archive that is given a folder may add the name of any file in it. */
export const namedWithContents = (paths: readonly string[]): Write[] =>
  named(paths).map((write) => ({ ...write, isFolder: undefined, takesContents: true }));
