// A quick look at which allows could match a command, which spares most of the replays.
import { append } from '../base/collections.ts';
import { type Grant, type RuleGrant, isAllow } from '../model/grant.ts';

const WORD = /\w+/g;

/** A word that any command which the rule matches has. Empty if there may be none. */
function programsOf({ targets, inexact }: RuleGrant): string[] {
  if (inexact) return [''];
  return targets.flatMap((target) => {
    if (target.kind !== 'shell') return [];
    const [start = ''] = target.pieces;
    const isWhole = target.pieces.length === 1;
    // Before a wildcard, a word may be only the start of one.
    const [, word = ''] = /^\W*(\w+)\W/.exec(isWhole ? `${start} ` : start) ?? [];
    return word.toLowerCase();
  });
}

/** Makes the function that gives the allows for commands that a line does not rule out. */
export function suspectFinder(grants: readonly Grant[]): (command: string) => Grant[] {
  const byWord = new Map<string, Grant[]>();
  for (const grant of grants.filter(isAllow)) {
    for (const program of programsOf(grant)) append(byWord, program, grant);
  }

  return (command) => {
    const words = command.toLowerCase().match(WORD) ?? [];
    return ['', ...words].flatMap((word) => byWord.get(word) ?? []);
  };
}
