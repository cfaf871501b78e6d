// The files that Claude Code sees in a command. It knows the arguments of a few programs only.
import { gather, wordSet } from '../../base/collections.ts';
import { type Place, resolve } from '../../base/paths.ts';
import { splitArguments, valuesOfFlags } from '../../shell/arguments.ts';
import { argumentUses } from '../../shell/file-uses.ts';
import { type Script, type SimpleCommand, type Word, writes } from '../../shell/parse.ts';
import { valueFlagsOf } from '../../shell/value-flags.ts';
import { isReadOnly } from './read-only.ts';
import { unwrapped, withoutEnv } from './spellings.ts';
import { isQuotedHeredoc } from './syntax.ts';

const READS_OPERANDS = wordSet(`
    ls cat head tail wc stat file md5sum sha1sum sha256sum sort uniq cut paste column nl tac rev
    od hexdump strings base64 diff cmp comm fold fmt expand unexpand pr tsort`);
const READS_AFTER_SCRIPT = wordSet('grep egrep fgrep rg awk jq');
const WRITES_OPERANDS = wordSet('mkdir touch rm rmdir tee');
const NAMES_FILES = new Set([
  ...READS_OPERANDS,
  ...READS_AFTER_SCRIPT,
  ...WRITES_OPERANDS,
  ...wordSet('cd cp mv sed git find'),
]);

export interface PartFile {
  /** Taken from the project, even after `cd`. */
  path: string;
  /** Taken from where `cd` has led. Deny rules see this one too. */
  moved: string;
  written: string;
  use: 'read' | 'write';
  redirected?: boolean;
}

/** One simple command, with its files. */
export interface Part {
  command: SimpleCommand;
  /** Without the wrappers that change nothing. */
  words: readonly Word[];
  program: string;
  files: PartFile[];
}

function namedIn(words: readonly Word[]): Partial<Record<PartFile['use'], readonly string[]>> {
  const program = words[0]?.value ?? '';
  if (!NAMES_FILES.has(program)) return {};

  const args = words.slice(1).map(({ value }) => value);
  if (program === 'git') return { read: readByGit(args) };
  if (program === 'find') return { read: readByFind(args) };

  const { operands, flags, values } = splitArguments(args, valueFlagsOf(program));
  const call = { words: args, operands, flags, values };
  const afterScript = (): string[] => argumentUses(program, call).map(({ path }) => path);
  if (READS_OPERANDS.has(program)) {
    return { read: [...operands, ...(program === 'sort' ? valuesOfFlags(call, '-o') : [])] };
  }
  if (WRITES_OPERANDS.has(program)) return { write: operands };
  if (READS_AFTER_SCRIPT.has(program)) {
    return { read: [...afterScript(), ...valuesOfFlags(call, '-f', '--file')] };
  }
  switch (program) {
    case 'cd':
      return { read: args.length === 0 ? ['~'] : operands };
    case 'cp':
    case 'mv':
      return { read: operands.slice(0, -1), write: operands };
    case 'sed':
      return { read: afterScript(), write: isReadOnly(words) ? [] : afterScript() };
    default:
      return {};
  }
}

function readByGit(args: readonly string[]): string[] {
  const [subcommand] = args;
  if (subcommand !== 'diff' && subcommand !== 'grep') return [];
  const { operands } = splitArguments(args, valueFlagsOf('git'));
  return operands.slice(subcommand === 'diff' ? 1 : 2);
}

const FIND_LINK_OPTION = /^-[HLP]$/;
const FIND_EXPRESSION_START = /^[-(!]/;
const FIND_TEST_OF_FILE = /^-([ac]?newer|samefile)$/;

/** The starting points, and the files that its tests compare with. */
function readByFind(args: readonly string[]): string[] {
  const rest = args.filter((arg) => !FIND_LINK_OPTION.test(arg));
  const end = rest.findIndex((arg) => FIND_EXPRESSION_START.test(arg));
  if (end < 0) return rest;
  return rest.filter((_, index) => index < end || FIND_TEST_OF_FILE.test(rest[index - 1] ?? ''));
}

/** `folder` is where `cd` has led. */
function filesOf(
  { redirects }: SimpleCommand,
  words: readonly Word[],
  place: Place,
  folder: string,
): PartFile[] {
  const files: PartFile[] = [];
  const add = (written: string, use: PartFile['use'], redirected?: true): void => {
    if (written === '-') return;
    const path = resolve(written, place);
    const moved = folder === place.folder ? path : resolve(written, place, folder);
    files.push({ path, moved, written, use, redirected });
  };

  const { read = [], write = [] } = namedIn(withoutEnv(words));
  for (const path of read) add(path, 'read');
  for (const path of write) add(path, 'write');
  for (const redirect of redirects) {
    if (!redirect.file || redirect.file.value === '/dev/null') continue;
    add(redirect.file.value, writes(redirect) ? 'write' : 'read', true);
  }
  return files;
}

/** The `cat` that only quotes a here-document counts as text. */
function withoutQuotingCats({ commands, constructs }: Script): readonly SimpleCommand[] {
  if (!constructs.has('substitution')) return commands;
  const heredocs = gather(commands, ({ words }) => words.filter(isQuotedHeredoc));
  const quoting = new Set(heredocs.map(({ inner }) => inner[0]));
  return commands.filter((command) => !quoting.has(command));
}

export function partsOf(script: Script, place: Place): Part[] {
  const parts: Part[] = [];
  let folder = place.folder;
  for (const command of withoutQuotingCats(script)) {
    const words = unwrapped(command.words);
    const program = words[0]?.value ?? '';
    const files = filesOf(command, words, place, folder);
    if (program === 'cd') folder = files[0]?.moved ?? folder;
    parts.push({ command, words, program, files });
  }
  return parts;
}
