// How an agent's rules are written. A writer only spells them: `decide` confirms what they do.
import type { Addition, Plain } from '../formats/tree.ts';
import type { Grant, RuleGrant } from './grant.ts';

/** What a narrow rule should allow, in no agent's syntax. */
export type Pattern =
  | CommandPattern
  /** The folder is relative to the project or to `~`, or absolute. */
  | { kind: 'read' | 'edit'; folder: string }
  | { kind: 'fetch'; host: string }
  | { kind: 'mcp'; server: string; tool: string };

/** The words need no quotes. */
export interface CommandPattern {
  kind: 'shell';
  words: readonly string[];
  /** What may follow them: nothing, any arguments, or also more of the last word. */
  then: 'nothing' | 'arguments' | 'anything';
}

/** The uses of a command that must ask, while a rule allows the rest. */
export interface Exception {
  words: readonly string[];
  /** Wherever they stand. A long one counts from these letters on, as programs let it be cut. */
  flags?: readonly string[];
  /** Those in one word with another flag, as people write them, for an agent with no regexes. */
  joined?: readonly string[];
  /** What makes an operand harmful by starting it. */
  operandMarks?: readonly string[];
  subcommands?: readonly string[];
}

/** Stands where the replaced grant stood: an item of its list, or a member of its table. */
export interface Sibling {
  key?: string;
  value: Plain;
}

export type Entry = Sibling | Addition;

export const isAddition = (entry: Entry): entry is Addition => 'keys' in entry;

export interface RuleWriter {
  /**
   * A command that a rule matches always spells the start of one of its targets, so others need not
   * be tried. Not so where a rule for `bash` matches every script, or a rule can hold a variable.
   */
  hasLiteralTargets?: boolean;
  /** The rules that allow these, in the file of `replaced`. It leaves out what it cannot say. */
  allows(patterns: readonly Pattern[], replaced: RuleGrant): Entry[];
  /** The rules that make it ask, in the same file. None unless it can say all of the exception. */
  guards(exception: Exception, replaced: RuleGrant): Addition[];
  /** Where unset means allow: those rules, and one that makes the grant's other uses ask. */
  replacement?(patterns: readonly Pattern[], replaced: RuleGrant): Entry[];
  /** Why no rule can take the grant's place, where it does more than allow. */
  whyKept?(grant: Grant): string | undefined;
  /** What to do instead, where removing the grant would do too little or too much. */
  advice?(grant: RuleGrant): string | undefined;
}

/** The words of each pattern that a rule which matches by prefix can say. */
export const prefixesIn = (patterns: readonly Pattern[]): (readonly string[])[] =>
  patterns.flatMap((each) =>
    each.kind === 'shell' && each.then === 'arguments' ? [each.words] : [],
  );

/** Whether the exception is no more than a list of longer prefixes. */
export const isByPrefix = ({ flags = [], operandMarks = [] }: Exception): boolean =>
  flags.length + operandMarks.length === 0;
