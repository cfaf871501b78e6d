// The commands whose verb says nothing about harm.
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import * as vocabulary from './verb-words.ts';

/** Flags that many tools have for showing what they would do, besides `--dry-run`. */
const PREVIEW_FLAGS = '--preview --preview-only --pretend --simulate --noop --no-act --dry --check';
/** `-n`, alone or in a short cluster. */
const DRY_LETTER = /^-[a-z]?n[a-z]?$/;
/** A URL or host on this machine. */
const LOOPBACK = /(^|\/\/)(localhost|127\.0\.0\.1|\[::1\])?:\d|\/\/localhost\b/;
const HTTP_CLIENTS = 'http https xh xhs curlie iwr irm invoke-webrequest invoke-restmethod';

export function isSpared(invocation: Invocation): boolean {
  const { program, operands, words, flags } = invocation;
  if (hasWord(vocabulary.NO_GUESS, program)) return true;
  if (asksWhatWouldHappen(invocation)) return true;

  const [first = ''] = operands;
  // Git's own commands have rows, which leaves those that add-ons bring.
  if (program === 'git') return first === 'rm' || !startsHarmful(first);
  // It takes back what `rails generate` wrote.
  if (program === 'rails') return first === 'destroy';
  // The words after a generator such as `ecto.gen.migration` are names.
  if (program === 'mix' && first.includes('.gen.')) return true;
  // It only builds.
  if (program === 'dotnet' && first === 'publish') return true;
  // It deletes the source file of the last migration, and refuses one that has been applied.
  if (program === 'dotnet' && operands[1] === 'migrations') return !flags.has('--force');
  if ((program === 'task' || program === 'just') && flags.has('--list')) return true;
  if (program === 'make' || program === 'just') return flags.has('-n');
  if (hasWord(HTTP_CLIENTS, program)) return words.some((word) => LOOPBACK.test(word));
  return hasWord(vocabulary.PACKAGE_MANAGERS, program) && looksAfterPackages(operands);
}

function asksWhatWouldHappen({ words, flags, operands }: Invocation): boolean {
  if ([...flags].some((flag) => hasWord(PREVIEW_FLAGS, flag))) return true;
  if (words.at(-1) === '-h' || words.includes('/?') || operands.at(-1) === 'help') return true;

  // With a value after it, `-n` is a name or a namespace.
  return words.some(
    (word, index) => DRY_LETTER.test(word) && (words[index + 1] ?? '-').startsWith('-'),
  );
}

const startsHarmful = (name: string): boolean =>
  hasWord(vocabulary.DESTROYS, name.split('-')[0] ?? '');

/** As in `npm remove`, `pnpm store prune` and `uv pip uninstall`. */
function looksAfterPackages([first = '']: readonly string[]): boolean {
  return hasWord(
    'remove rm prune purge reset store pm pkg pub package env tool self sln mod',
    first,
  );
}
