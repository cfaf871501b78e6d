// A quick look at which allows could match a command, which spares most of the replays.
import { append, groupBy } from '../base/collections.ts';
import { type Grant, type RuleGrant, isAllow } from '../model/grant.ts';

const WORD = /\w+/g;
/** The shell takes these out of a word. */
const QUOTING = /\\\n|["'\\]/g;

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

/** For each form of a command that the rule matches, texts that are all in it. */
function hallmarksOf({ targets, source }: RuleGrant): string[][] {
  if (!source.agent.writer?.hasLiteralTargets || targets.length === 0) return [[]];
  // A rule for files can take part in a command too, and so has no hallmark.
  const ofCommands = targets.filter(({ kind }) => kind !== 'fetch' && kind !== 'mcp');
  return ofCommands.map((target) => {
    const start = target.kind === 'shell' ? target.pieces[0] : undefined;
    return start?.toLowerCase().match(WORD) ?? [];
  });
}

/**
 * Makes the test that is false for a command or a line in which none of these allows can have a
 * part. It needs no parser.
 */
export function concernsAnyOf(rules: readonly RuleGrant[]): (command: string) => boolean {
  const forms = rules.flatMap(hallmarksOf);
  const byFirst = [...groupBy(forms, ([first = '']) => first)];
  return (command) => {
    const bare = command.toLowerCase().replace(QUOTING, '');
    const isIn = (text: string): boolean => bare.includes(text);
    return byFirst.some(([first, alike]) => isIn(first) && alike.some((form) => form.every(isIn)));
  };
}
