// Actions made from a rule's own pattern, with its wildcards filled in.
import { gather, sortFew } from '../base/collections.ts';
import { resolve, shorten } from '../base/paths.ts';
import { ANY_TOOL } from '../hazards/tool-risk.ts';
import { globSamples } from '../matching/glob.ts';
import { isWild } from '../matching/wildcard.ts';
import { type Action, type Surroundings, describeAction, shell } from '../model/action.ts';
import type { Grant, RuleGrant, Target } from '../model/grant.ts';

const FILLER = 'anything';
/** Stands for every MCP server, as `ANY_TOOL` does for every tool. */
export const ANY_SERVER = 'any_server';
/** Text whose last quote is never closed. Captures that quote. */
const OPEN_QUOTE = /^(?:[^"']|"[^"]*"|'[^']*')*(["'])[^"']*$/;
const MAX_SEARCHED_LENGTH = 500;

/** A word that no rule contains, so that only a wildcard can match it. */
export function freshWord(grants: readonly Grant[]): string {
  let word = FILLER;
  for (let turn = 2; grants.some(({ text }) => text.includes(word)); turn++) {
    word = `${FILLER}${turn}x`;
  }
  return word;
}

/** The rule's own patterns, with each wildcard filled by `word`. The plainest come first. */
export function samplesOf(
  { targets }: RuleGrant,
  word: string,
  surroundings: Surroundings,
): Action[] {
  const samples = gather(targets, (target) => fill(target, word, surroundings));
  return sortFew(samples, shortestFirst);
}

function fill(target: Target, word: string, surroundings: Surroundings): Action[] {
  if ('glob' in target) {
    return globSamples(word, target.glob).map((path) => ({
      kind: target.kind,
      path: shorten(resolve(path, surroundings), surroundings),
    }));
  }

  const text = target.pieces.join(word);
  if (target.kind === 'mcp') {
    const server = target.server === '*' ? ANY_SERVER : target.server.replaceAll('*', word);
    return [{ kind: 'mcp', server, tool: isWild(target.pieces) ? ANY_TOOL : text }];
  }
  if (target.kind === 'shell') return [shell(closeQuotes(text))];
  return [{ kind: 'fetch', url: text }];
}

/** URLs keep the order that their rule gave them. */
function shortestFirst(a: Action, b: Action): number {
  if (a.kind === 'fetch') return 0;
  return describeAction(a).length - describeAction(b).length;
}

/** `git commit -m ' *` leaves its quote for the wildcard to close. */
function closeQuotes(command: string): string {
  if (!command.includes('"') && !command.includes("'")) return command;
  const open = OPEN_QUOTE.exec(command.slice(0, MAX_SEARCHED_LENGTH));
  return command + (open?.[1] ?? '');
}
