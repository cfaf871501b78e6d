// The patterns that could cover one need, the most general first.
import { wordSet } from '../base/collections.ts';
import { dirname, isAbsolute } from '../base/paths.ts';
import { hazardsFor } from '../hazards/table.ts';
import { type Surroundings, shell } from '../model/action.ts';
import { parseUrl } from '../model/targets.ts';
import type { CommandPattern, Pattern } from '../model/writer.ts';
import { hideSecrets } from '../secrets/mask.ts';
import { type Word, parseScript } from '../shell/parse.ts';
import { programName } from '../shell/programs.ts';
import { findWrapped } from '../shell/wrappers.ts';
import { HABIT, type Need, isHarmless } from './needs.ts';
import { SCRIPT, isOpenEnded } from './open-ends.ts';

/** A longer prefix is about one occasion. The words of its wrappers do not count. */
const MOST_WORDS = 6;

/** A word that means the same to the shell and in every agent's rules. */
const PLAIN_WORD = /^[\w@+=:,./-]+$/;
/** Code from standard input, and another folder. */
const NEVER_IN_A_RULE = wordSet('- -C');
const SUBCOMMAND = /^[a-z][a-z-]*$/;
/** A number, a hash or a temporary file, which will be another one next time. */
const PASSING_WORD = /^\d+$|[\da-f]{7,}|\d{4}|(^|\/)tmp\//;
/** A port on this machine is a number that stays the same. */
const LOCAL_PORT = /\b(localhost|127\.0\.0\.1):\d+/;

/** The tasks whose variants, such as `test:unit`, are as harmless as they are. */
const TASK_FAMILY = /^(test|lint)(?=:|$)/;
/** A script or a task of this name is not for a rule, whatever we make of its command. */
const REACHES_OUT = /deploy|publish/;

export function patternsFor(need: Need, surroundings: Surroundings): Pattern[] {
  const { action } = need;
  switch (action.kind) {
    case 'shell':
      return commandPatterns(action.command, need, surroundings);
    case 'read':
    case 'edit':
      return foldersAbove(action.path).map((folder) => ({ kind: action.kind, folder }));
    case 'fetch': {
      const host = parseUrl(action.url)?.hostname;
      return host && isFit(host) ? [{ kind: 'fetch', host }] : [];
    }
    case 'mcp':
      return isFit(action.server + action.tool) ? [action] : [];
  }
}

/** Whether a text can be written into a rule as it is. */
const isFit = (text: string): boolean => PLAIN_WORD.test(text) && hideSecrets(text) === text;

function commandPatterns(
  command: string,
  { uses, fixedWords }: Need,
  surroundings: Surroundings,
): CommandPattern[] {
  const all = parseScript(command).commands.find(({ substituted }) => !substituted)?.words ?? [];
  // It changes how a tool behaves from then on, in ways that no rating sees.
  if (all[1]?.value === 'config') return [];

  const masked = hideSecrets(command).split(/\s+/);
  const isUsable = ({ text }: Word): boolean => {
    if (!PLAIN_WORD.test(text) || NEVER_IN_A_RULE.has(text)) return false;
    if (PASSING_WORD.test(text.replace(LOCAL_PORT, '')) || REACHES_OUT.test(text)) return false;
    // A secret is known by what stands around it, so the whole command is asked.
    if (!masked.includes(text)) return false;
    return uses >= HABIT || !isAbsolute(text);
  };
  const starts = startsIn(all);
  const [innermostStart = 0] = starts;
  const usableFrom = (start: number): string[] => {
    const words = all.slice(0, innermostStart + MOST_WORDS).slice(start, fixedWords);
    const end = words.findIndex((word) => !isUsable(word));
    return words.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
  };

  const patterns = starts.flatMap((start) => {
    const ran = all.slice(start).map(({ value }) => value);
    return prefixesOf(usableFrom(start)).filter(
      ({ words }) =>
        !isOpenEnded(words, ran) && !leavesVerbOpen(words, ran[words.length], surroundings),
    );
  });

  const words = usableFrom(0);
  if (words.length === all.length && uses >= HABIT) {
    patterns.push({ kind: 'shell', words, then: 'nothing' });
  }
  return patterns;
}

/** Where a program starts, innermost first: an agent may see through `timeout 60` and its like. */
function startsIn(words: readonly Word[], start = 0): number[] {
  const [program = '', ...rest] = words.slice(start).map(({ value }) => value);
  const inner = findWrapped(programName(program), rest)?.start;
  return inner === undefined ? [start] : [...startsIn(words, start + 1 + inner), start];
}

function prefixesOf(words: readonly string[]): CommandPattern[] {
  return words.flatMap((last, index): CommandPattern[] => {
    const head = words.slice(0, index);
    const prefix = [...head, last];
    const plain: CommandPattern = { kind: 'shell', words: prefix, then: 'arguments' };
    const family = head.at(-1) === 'run' ? TASK_FAMILY.exec(last)?.[0] : undefined;
    return family
      ? [{ kind: 'shell', words: [...head, family], then: 'anything' }, plain]
      : [plain];
  });
}

/** Of a subcommand that has no row, only a verb in the next place shows that it can do harm. */
function leavesVerbOpen(
  prefix: readonly string[],
  next: string | undefined,
  surroundings: Surroundings,
): boolean {
  // What the project's own script does is up to the project.
  if (SCRIPT.test(prefix.at(-1) ?? '')) return false;

  const isKnown = hazardsFor(programName(prefix[0] ?? '')).length > 0;
  if (isKnown && !SUBCOMMAND.test(next ?? '')) return false;
  return !isHarmless(shell(`${prefix.join(' ')} delete example`), surroundings);
}

/** From the top down. Outside the project it starts two folders deep, so that `~/code` is none. */
function foldersAbove(path: string): string[] {
  const isOutside = isAbsolute(path) || path.startsWith('~');
  const names = dirname(path)
    .split('/')
    .filter((name, index) => name !== '' || index === 0);
  const folders = names.map((_, index) => names.slice(0, index + 1).join('/'));
  if (!isOutside) return ['.', ...folders.filter(isFit)];
  if (path.startsWith('/tmp/')) return ['/tmp'];
  return folders
    .slice(Math.min(2, folders.length - 1))
    .filter((folder) => isFit(folder.replace('~', '')));
}
