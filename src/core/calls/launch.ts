import { matchesWildcard } from '../matching/wildcard.ts';
import type { Invocation } from '../shell/invocations.ts';

const FLAG_WITH_VALUE = /^(--[\w-]+)=(.*)$/s;

/**
 * Whether a program is started with one of these spellings. Each is a flag or a run of words, in
 * which `*` is a wildcard. `--mode fast` also stands for `--mode=fast`, and `-y` for `-yd`.
 */
export function usesArguments({ words, flags }: Invocation, spellings: readonly string[]): boolean {
  const given = words.flatMap((word) => FLAG_WITH_VALUE.exec(word)?.slice(1) ?? word);
  return spellings.some((spelling) => flags.has(spelling) || holdsRun(given, spelling.split(' ')));
}

function holdsRun(given: readonly string[], run: readonly string[]): boolean {
  return given.some((_, start) =>
    run.every((wanted, offset) => matchesWildcard(wanted, given[start + offset] ?? '')),
  );
}
