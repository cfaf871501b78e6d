// The files that Claude Code sees in a command. It knows the arguments of a few programs only.
import { wordSet } from '../../base/collections.ts';
import { type Place, resolve } from '../../base/paths.ts';
import { splitArguments, valuesOfFlags } from '../../shell/arguments.ts';
import { argumentUses } from '../../shell/file-uses.ts';
import { type Script, type SimpleCommand, type Word, writes } from '../../shell/parse.ts';
import { valueFlagsOf } from '../../shell/value-flags.ts';
import { isReadOnly } from './read-only.ts';
import { unwrapped, withoutEnv } from './spellings.ts';
import { isQuotedHeredoc } from './syntax.ts';

const READS_OPERANDS =
  wordSet(`ls cat head tail wc stat file md5sum sha1sum sha256sum sort uniq cut paste column nl tac rev od hexdump strings base64 diff cmp comm
  fold fmt expand unexpand pr tsort`);
const READS_AFTER_SCRIPT = wordSet('grep egrep fgrep rg awk jq');
const WRITES_OPERANDS = wordSet('mkdir touch rm rmdir tee');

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
  const [program = '', ...args] = words.map(({ value }) => value);
  const call = { ...splitArguments(args, valueFlagsOf(program)), words: args };
  const { operands } = call;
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
    case 'git':
      return {
        read: args[0] === 'diff' ? operands.slice(1) : args[0] === 'grep' ? operands.slice(2) : [],
      };
    case 'find': {
      const rest = args.filter((arg) => !/^-[HLP]$/.test(arg));
      const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
      return {
        read: rest.filter(
          (_, index) =>
            end < 0 || index < end || /^-([ac]?newer|samefile)$/.test(rest[index - 1] ?? ''),
        ),
      };
    }
    default:
      return {};
  }
}

export function partsOf({ commands }: Script, place: Place): Part[] {
  let folder = place.folder;
  const file = (written: string, use: PartFile['use'], redirected?: true): PartFile => ({
    path: resolve(written, place),
    moved: resolve(written, place, folder),
    written,
    use,
    redirected,
  });
  const quoting = new Set(
    commands.flatMap(({ words }) =>
      words.filter(isQuotedHeredoc).flatMap(({ inner }) => inner.slice(0, 1)),
    ),
  );
  return commands
    .filter((command) => !quoting.has(command))
    .map((command) => {
      const words = unwrapped(command.words);
      const named = namedIn(withoutEnv(words));
      const files = [
        ...(['read', 'write'] as const).flatMap((use) =>
          (named[use] ?? []).map((path) => file(path, use)),
        ),
        ...command.redirects.flatMap((redirect) =>
          redirect.file && redirect.file.value !== '/dev/null'
            ? file(redirect.file.value, writes(redirect) ? 'write' : 'read', true)
            : [],
        ),
      ].filter(({ written }) => written !== '-');
      if (words[0]?.value === 'cd') folder = files[0]?.moved ?? folder;
      return { command, words, program: words[0]?.value ?? '', files };
    });
}
