// The files that a program changes, beyond those that `argumentUses` knows of.
import { basename } from '../base/paths.ts';
import { hasFlag, valuesOfFlags } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import type { Write } from './call.ts';
import { byAwkProgram, byCode, namedWithContents } from './code-writes.ts';
import { foundBy } from './found-paths.ts';
import { byGit } from './git-writes.ts';
import { writesOfPatch } from './patch.ts';
import { gone, unchanged, unseen } from './write-effects.ts';

/** A mode that lets the owner go on reading: `644`, `+x`, `go-r` or `u-w`. */
const STAYS_READABLE = /^(0?[4-7][0-7]{2}|[ugoa]*\+\w+|[go]+[-=]\w*|[ua]*-[wx]+)$/;
/** The `w FILE` command or flag of sed. Captures the file. */
const SED_WRITE = /(?:^|[;/\d$])[gp]*w +(\S+)$/;
const QUERY_OR_FRAGMENT = /[?#].*/;

const WRITERS: Record<string, (invocation: Invocation) => Write[]> = {
  git: byGit,
  apply_patch: byApplyPatch,
  find: byFind,
  awk: byAwk,
  gawk: byAwk,

  'json.tool': afterFirstOperand,
  sd: bySd,
  sed: bySed,

  chmod: byChmod,
  chown: everyOperand,
  chattr: everyOperand,
  setfacl: everyOperand,
  patch: everyOperand,
  'clear-content': everyOperand,

  cp: byCopy,
  rsync: byCopy,
  mv: intoLastOperand,
  'rename-item': byRename,
  ren: byRename,
  tar: byTar,
  unzip: byUnzip,

  curl: byCurl,
  wget: byWget,
  'invoke-webrequest': byWebRequest,
  'invoke-restmethod': byWebRequest,
  iwr: byWebRequest,
  irm: byWebRequest,
};

export function byProgram(invocation: Invocation): Write[] {
  const { program } = invocation;
  const writer = Object.hasOwn(WRITERS, program) ? WRITERS[program] : undefined;
  return writer ? writer(invocation) : byCode(invocation);
}

function everyOperand({ operands }: Invocation): Write[] {
  return unseen(operands);
}

/** In `python -m json.tool IN OUT`. The value of `--indent` is no file. */
function afterFirstOperand({ operands }: Invocation): Write[] {
  return unseen(operands.filter((word) => !/^\d+$/.test(word)).slice(1));
}

function bySed({ words }: Invocation): Write[] {
  return unseen(words.flatMap((word) => SED_WRITE.exec(word)?.[1] ?? []));
}

/** In `sd FIND REPLACE FILE…`. */
function bySd(invocation: Invocation): Write[] {
  return hasFlag(invocation, '-p', '--preview') ? [] : unseen(invocation.operands.slice(2));
}

function byApplyPatch({ input, words }: Invocation): Write[] {
  return writesOfPatch(input ?? words.join(' '));
}

function byFind(invocation: Invocation): Write[] {
  return invocation.words.includes('-delete') ? gone(foundBy(invocation)) : [];
}

/** In `awk -i inplace SCRIPT FILE…`, the files follow two other operands. */
function byAwk(invocation: Invocation): Write[] {
  const { words, operands } = invocation;
  return words.includes('inplace') ? unseen(operands.slice(2)) : byAwkProgram(invocation);
}

/** A file that its agent cannot read is as good as gone. */
function byChmod({ words, operands }: Invocation): Write[] {
  const paths = operands.filter((path) => path !== '.');
  return words.some((word) => STAYS_READABLE.test(word)) ? unchanged(paths) : gone(paths);
}

function byCopy(invocation: Invocation): Write[] {
  const copiesFolders = hasFlag(invocation, '-r', '-R', '-a', '--recursive', '--archive');
  return copiesFolders ? intoLastOperand(invocation) : [];
}

/** Each source may be a folder, which lands in the last operand with all that it holds. */
function intoLastOperand({ program, operands }: Invocation): Write[] {
  const destination = operands.at(-1);
  return operands.slice(0, -1).map((source) => {
    const copiesContents = program === 'rsync' && source.endsWith('/');
    const name = copiesContents ? '.' : basename(source);
    return { path: `${destination}/${name}`, apply: () => undefined, isFolder: true };
  });
}

/** The new name is in the folder of the old one. */
function byRename({ operands: [path, newName] }: Invocation): Write[] {
  if (path === undefined) return [];
  if (newName === undefined) return gone([path]);
  return [...gone([path]), ...unseen([`${path}/../${newName}`])];
}

function byTar(invocation: Invocation): Write[] {
  const extracts =
    hasFlag(invocation, '-x', '--extract') || /^[a-z]*x[a-z]*$/.test(invocation.words[0] ?? '');
  return extracts ? namedWithContents(wordsAfter(invocation, /^(-C|--directory)$/)) : [];
}

function byUnzip(invocation: Invocation): Write[] {
  return namedWithContents(wordsAfter(invocation, /^-d$/));
}

function byCurl(invocation: Invocation): Write[] {
  if (!hasFlag(invocation, '-O', '--remote-name')) return [];

  const [folder] = wordsAfter(invocation, /^--output-dir$/);
  return downloads(invocation.operands, folder);
}

function byWget(invocation: Invocation): Write[] {
  if (hasFlag(invocation, '-O', '--output-document')) return [];

  const [folder] = valuesOfFlags(invocation, '-P', '--directory-prefix');
  return downloads(invocation.operands, folder);
}

/** Each file takes its name from its URL. */
function downloads(urls: readonly string[], folder = '.'): Write[] {
  const names = urls.map((url) => basename(url.replace(QUERY_OR_FRAGMENT, '')));
  return unseen(names.map((name) => `${folder}/${name}`));
}

function byWebRequest(invocation: Invocation): Write[] {
  return unseen(wordsAfter(invocation, /^-outfile$/i));
}

const wordsAfter = ({ words }: Invocation, flag: RegExp): string[] =>
  words.filter((_, index) => flag.test(words[index - 1] ?? ''));
