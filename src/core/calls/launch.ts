import { matchesWildcard } from '../matching/wildcard.ts';
import type { Invocation } from '../shell/invocations.ts';

const FLAG_WITH_VALUE = /^(--[\w-]+)=(.*)$/s;
const HAS_EXPANSION = /^(\$[{(]|`)/;

/**
 * Whether a program is started with one of these spellings. Each is a flag or a run of words, in
 * which `*` is a wildcard. `--mode fast` also stands for `--mode=fast`, and `-y` for `-yd`.
 */
export function usesArguments({ words, flags }: Invocation, spellings: readonly string[]): boolean {
  const given = words.flatMap(partsOf);
  return spellings.some((spelling) => flags.has(spelling) || holdsRun(given, spelling.split(' ')));
}

function partsOf(word: string): string[] {
  // The shell may make an argument of what stands inside, as in `${CI:+--yolo}`.
  if (HAS_EXPANSION.test(word)) return [word, ...word.split(/[^\w.-]+/)];
  return FLAG_WITH_VALUE.exec(word)?.slice(1) ?? [word];
}

function holdsRun(given: readonly string[], run: readonly string[]): boolean {
  return given.some((_, start) =>
    run.every((wanted, offset) => matchesWildcard(wanted, given[start + offset] ?? '')),
  );
}
