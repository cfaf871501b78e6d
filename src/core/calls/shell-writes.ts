// The files that a command line changes, with their new text where the line itself shows it.
import { type Place, basename } from '../base/paths.ts';
import { hasFlag, valuesOfFlags } from '../shell/arguments.ts';
import { argumentUses, locate } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { writes } from '../shell/parse.ts';
import type { Write } from './call.ts';
import { writesOfPatch } from './patch.ts';

const INTERPRETERS = /^(python|py|node|deno|bun|ruby|perl|php)$/;
const PRINTING_CODE = /std(out|err)\.write|\bdumps\b/gi;
const WRITING_CODE =
  /write|dump|unlink|remove|rename|replace|copy|truncate|chmod|\brm|,\s*(mode ?= ?)?\\?["'][wax][bt+]*\\?["']/i;
const STAYS_READABLE = /^(0?[4-7][0-7]{2}|[ugoa]*\+\w+|[go]+[-=]\w*|[ua]*-[wx]+)$/;

const each =
  (apply: Write['apply'], more: Partial<Write> = {}) =>
  (paths: readonly string[]): Write[] =>
    paths.map((path) => ({ path, apply, ...more }));
const [unseen, gone, unchanged] = [each(() => undefined), each(() => null), each((old) => old)];

export function writesOf(invocation: Invocation, place: Place): Write[] {
  const { wrapper } = invocation;
  const found = wrapper?.program === 'find' ? foundBy(wrapper) : ['{}'];
  return [
    ...throughArguments(invocation),
    ...throughRedirects(invocation),
    ...byProgram(invocation),
  ].flatMap((write) =>
    (write.path === '{}' ? found : [write.path]).map((path) => ({
      ...write,
      path: locate(path.replaceAll('\\', '/'), invocation, place),
      byShell: true,
    })),
  );
}

function throughArguments(invocation: Invocation): Write[] {
  const { program } = invocation;
  const apply =
    program === 'tee'
      ? printing(invocation, hasFlag(invocation, '-a', '--append'))
      : (old: string) => (program === 'touch' ? old : undefined);
  return argumentUses(program, invocation)
    .filter(({ use }) => use !== 'read' && program !== 'mkdir')
    .flatMap(({ path, use }) => (use === 'delete' ? gone : each(apply))([path]));
}

function throughRedirects(invocation: Invocation): Write[] {
  const files = invocation.redirects.flatMap((redirect) =>
    redirect.file && writes(redirect) && redirect.file.value !== '/dev/null'
      ? { path: redirect.file.value, appends: redirect.operator.endsWith('>>') }
      : [],
  );
  return files.map(({ path, appends }) => ({
    path,
    apply: files.length === 1 ? printing(invocation, appends) : () => undefined,
  }));
}

function byProgram(invocation: Invocation): Write[] {
  const { program, operands, words, input } = invocation;
  const downloads = (folder = '.'): Write[] =>
    unseen(operands.map((url) => `${folder}/${basename(url.replace(/[?#].*/, ''))}`));
  if (INTERPRETERS.test(program)) return unseen(writtenByCode(`${words.join(' ')} ${input ?? ''}`));
  switch (program) {
    case 'git':
      return byGit(invocation);
    case 'apply_patch':
      return writesOfPatch(input ?? words.join(' '));
    case 'find':
      return gone(words.includes('-delete') ? foundBy(invocation) : []);
    // A file that its agent cannot read is as good as gone.
    case 'chmod':
      return (words.some((word) => STAYS_READABLE.test(word)) ? unchanged : gone)(
        operands.filter((path) => path !== '.'),
      );
    case 'chown':
    case 'chattr':
    case 'setfacl':
    case 'patch':
      return unseen(operands);
    case 'clear-content':
      return unseen(operands);
    case 'rename-item':
    case 'ren':
      return [
        ...gone(operands.slice(0, 1)),
        ...unseen(operands.slice(1, 2).map((name) => `${operands[0]}/../${name}`)),
      ];
    case 'invoke-webrequest':
    case 'invoke-restmethod':
    case 'iwr':
    case 'irm':
      return unseen(words.filter((_, index) => /^-outfile$/i.test(words[index - 1] ?? '')));
    case 'awk':
    case 'gawk':
      return unseen(words.includes('inplace') ? operands.slice(2) : []);
    case 'curl':
      return hasFlag(invocation, '-O', '--remote-name')
        ? downloads(words[words.indexOf('--output-dir') + 1 || -1])
        : [];
    case 'wget':
      return hasFlag(invocation, '-O', '--output-document')
        ? []
        : downloads(valuesOfFlags(invocation, '-P', '--directory-prefix')[0]);
    case 'cp':
    case 'rsync':
    case 'mv': {
      const into = (from: string): string =>
        `${operands.at(-1)}/${program === 'rsync' && from.endsWith('/') ? '.' : basename(from)}`;
      return each(() => undefined, { isFolder: true })(
        program === 'mv' || hasFlag(invocation, '-r', '-R', '-a', '--recursive', '--archive')
          ? operands.slice(0, -1).map(into)
          : [],
      );
    }
    default:
      return [];
  }
}

function byGit(invocation: Invocation): Write[] {
  const [verb = '', ...rest] = invocation.operands;
  const paths = rest
    .filter((path) => path !== '.')
    .map((path) =>
      [...(path.startsWith('/') ? [] : valuesOfFlags(invocation, '-C')), path].join('/'),
    );
  if (
    hasFlag(invocation, '-n', '--dry-run') ||
    (hasFlag(invocation, '--staged') && !hasFlag(invocation, '--worktree'))
  ) {
    return [];
  }
  if (verb === 'rm') return gone(paths);
  if (verb === 'mv') return [...gone(paths.slice(0, -1)), ...unseen(paths.slice(-1))];
  const { words } = invocation;
  const fromHead =
    verb === 'restore'
      ? !hasFlag(invocation, '-s', '--source')
      : verb === 'checkout' &&
        (rest.length === 1 || /^(--|HEAD)$/.test(words[words.indexOf(verb) + 1] ?? ''));
  return /^(checkout|restore|clean)$/.test(verb) ? each(() => undefined, { fromHead })(paths) : [];
}

/** What `find` may come upon, as wildcards. Below its start, only the dot-folders matter. */
function foundBy({ words }: Invocation): string[] {
  const starts = words.slice(
    0,
    words.findIndex((word) => /^[-!(]/.test(word)),
  );
  const names = words.filter(
    (_, index) =>
      /^-i?name$/.test(words[index - 1] ?? '') && !/^(!|-not)$/.test(words[index - 2] ?? ''),
  );
  if (names.length === 0) return starts.filter((path) => path !== '.');
  const depths = words.some((word) => /^-(prune|path|maxdepth)$/.test(word))
    ? ['']
    : ['', '.*/', '.*/*/'];
  return (starts.length > 0 ? starts : ['.']).flatMap((start) =>
    names.flatMap((name) => depths.map((depth) => `${start}/${depth}${name}`)),
  );
}

/** The paths that stand in code that writes, whole or as `join('a', 'b')`. */
function writtenByCode(code: string): string[] {
  if (!WRITING_CODE.test(code.replace(PRINTING_CODE, ''))) return [];
  return [
    ...new Set(
      `${code} ${code.replace(/\\?["']\s*[,/]\s*\\?["']/g, '/')}`.match(
        /(?<=["'`])[~$\w./-]*\.\w[\w./-]*(?=\\?["'`])/g,
      ),
    ),
  ];
}

function printing(invocation: Invocation, appends: boolean): Write['apply'] {
  const output = outputOf(invocation);
  return (old) => (output === undefined ? undefined : `${appends ? old : ''}${output}\n`);
}

/** What a command prints, if the shell adds nothing to it that we cannot see. */
function outputOf({
  program,
  words,
  operands,
  input,
  redirects,
  feeders,
  isLiteral,
}: Invocation): string | undefined {
  const [first = '', ...rest] = words;
  if (program === 'tee' || (program === 'cat' && operands.length === 0)) {
    const isQuoted = [redirects, feeders.at(-1)?.redirects]
      .find((list) => list?.some((redirect) => redirect.input !== undefined))
      ?.findLast((redirect) => redirect.input !== undefined)?.isQuoted;
    return isQuoted || !/[$`\\]/.test(input ?? '') ? input : undefined;
  }
  const text =
    program === 'echo'
      ? (/^-[neE]+$/.test(first) ? rest : words).join(' ')
      : program !== 'printf'
        ? undefined
        : rest.length === 0 && !first.includes('%')
          ? first.replaceAll('\\n', '\n')
          : /^%s(\\n)?$/.test(first)
            ? rest.join(first === '%s' ? '' : '\n')
            : undefined;
  return isLiteral && !text?.includes('\\') ? text : undefined;
}
