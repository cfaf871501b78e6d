import { memoize } from '../base/memo.ts';
import { type Place, basename, resolve } from '../base/paths.ts';
import { entryFor } from '../base/word-lists.ts';
import { type Arguments, hasFlag, valuesOfFlags } from './arguments.ts';
import type { Invocation } from './invocations.ts';
import { writes } from './parse.ts';

export interface FileUse {
  /** As written. */
  path: string;
  use: 'read' | 'write' | 'delete';
}

type Call = Arguments & { words: readonly string[] };
type Uses = Partial<Record<FileUse['use'], readonly string[]>>;

/** curl's `@file`, `name=@file` and `name=<file`, up to any `;type=`. Captures the file. */
const CURL_FILE = /^(?:[\w-]*=?)[@<]([^;]+)/;
const LEADING_PWD = /^\$\{?PWD\}?(?=\/|$)/;

/** The first operand is the script or pattern, unless a flag gives that. */
const afterScript = (call: Call): string[] =>
  hasFlag(call, '-e', '--regexp', '--expression', '-f', '--file')
    ? call.operands
    : call.operands.slice(1);
const editsInPlace = (call: Call): boolean => hasFlag(call, '-i', '--in-place', '--inplace');

/** Whether the last operand is a folder cannot be seen, so both readings are given. */
function copies(call: Call): { from: string[]; to: string[] } {
  const folder = valuesOfFlags(call, '-t', '--target-directory')[0];
  const from = folder ? call.operands : call.operands.slice(0, -1);
  const target = folder ?? call.operands.at(-1);
  if (target === undefined || from.length === 0) return { from, to: [] };

  const inTarget = from.map((path) => `${target}/${basename(path)}`);
  return { from, to: [target, ...inTarget] };
}

/** The value of dd's `if=` or `of=`. */
const ddFiles = ({ operands }: Call, key: string): string[] =>
  operands.filter((word) => word.startsWith(key)).map((word) => word.slice(key.length));

function curlUploads(call: Call): string[] {
  const inValues = call.values
    .map(({ value }) => CURL_FILE.exec(value)?.[1])
    .filter((file) => file !== undefined);
  return [...inValues, ...valuesOfFlags(call, '-T', '--upload-file')];
}

const READERS = `
  cat head tail less more bat tac nl od xxd hexdump strings base64 base32 cut paste column rev uniq
  diff cmp comm tar zip 7z gzip gpg openssl type get-content gc source .`;
const WRITERS =
  'tee sponge touch mkdir truncate set-content add-content out-file new-item vi vim nano ed ex';
const DELETERS = 'rm rmdir unlink shred rimraf trash del erase rd remove-item ri';

const TABLE: Record<string, (call: Call) => Uses> = {
  [READERS]: ({ operands }) => ({ read: operands }),
  [WRITERS]: ({ operands }) => ({ write: operands }),
  [DELETERS]: ({ operands }) => ({ delete: operands }),
  sort: (call) => ({ read: call.operands, write: valuesOfFlags(call, '-o', '--output') }),
  'grep egrep fgrep rg awk gawk jq': (call) => ({ read: afterScript(call) }),
  'sed yq': (call) => ({ [editsInPlace(call) ? 'write' : 'read']: afterScript(call) }),
  'perl ruby': (call) => ({ write: editsInPlace(call) ? call.operands.slice(1) : [] }),
  'cp install rsync scp copy copy-item': (call) => ({
    read: copies(call).from,
    write: copies(call).to,
  }),
  rclone: ({ operands }) => ({ read: operands.slice(1, -1) }),
  'http.server': (call) => ({ read: call.words.filter((word) => word.includes('/')) }),
  ln: (call) => ({ write: copies(call).to }),
  'mv move move-item': (call) => ({ delete: copies(call).from, write: copies(call).to }),
  dd: (call) => ({ read: ddFiles(call, 'if='), write: ddFiles(call, 'of=') }),
  curl: (call) => ({ read: curlUploads(call), write: valuesOfFlags(call, '-o', '--output') }),
  wget: (call) => ({
    read: valuesOfFlags(call, '--post-file', '--body-file'),
    write: valuesOfFlags(call, '-O', '--output-document'),
  }),
  gh: ({ operands }) => ({ read: operands[0] === 'gist' ? operands.slice(2) : [] }),
};

const KINDS_OF_USE = ['read', 'write', 'delete'] as const;
const NO_USES = (): Uses => ({});
const usesOf = memoize((program) => entryFor(TABLE, program) ?? NO_USES);

/** The files that a program's arguments name. */
export function argumentUses(program: string, call: Call): FileUse[] {
  const usesIn = usesOf(program);
  if (usesIn === NO_USES) return [];

  const paths = usesIn(call);
  const uses: FileUse[] = [];
  for (const use of KINDS_OF_USE) {
    for (const path of paths[use] ?? []) if (path !== '-') uses.push({ path, use });
  }
  return uses;
}

/** The files that an invocation names in its arguments and redirects, as absolute paths. */
export function fileUses(invocation: Invocation, place: Place): FileUse[] {
  const uses = argumentUses(invocation.program, invocation);
  for (const redirect of invocation.redirects) {
    if (!redirect.file) continue;
    uses.push({ path: redirect.file.value, use: writes(redirect) ? 'write' : 'read' });
  }
  return uses.map(({ path, use }) => ({ path: locate(path, invocation, place), use }));
}

/** The absolute path that an argument means, after the `cd` commands before it. */
export function locate(path: string, { folders }: Invocation, place: Place): string {
  const follow = (base: string, step: string): string =>
    resolve(step.replace(LEADING_PWD, '.'), place, base);
  const workingFolder = folders.reduce(follow, place.folder);
  return follow(workingFolder, path);
}
