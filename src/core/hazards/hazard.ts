import { once } from '../base/memo.ts';
import type { Concern } from '../base/risk.ts';
import type { Invocation } from '../shell/invocations.ts';

/**
 * A kind of harmful command. Every column that is set must hold. Lists of words are separated by
 * spaces.
 */
export interface Hazard extends Concern {
  program: string;
  /** The first operands, or choices of them separated by `|`. A `*` stands for any one word. */
  subcommand?: string;
  anyFlag?: string;
  unlessFlag?: string;
  /** Some operand matches. */
  operand?: RegExp;
  /** The arguments, joined by spaces, match. */
  line?: RegExp;
  unlessLine?: RegExp;
  /** The arguments or the text on standard input match. */
  script?: RegExp;
  /** A condition that no other column can state. */
  when?: (invocation: Invocation) => boolean;
  /**
   * Tried against every grant, so each is a real command that does the harm, and starts with one of
   * the row's programs. There is at least one.
   */
  examples: string[];
}

/** Its id ties it to a command that it matches and one that it spares, in the tests' `cases.ts`. */
export type Row<Id = string> = Hazard & { id: Id };

interface HazardTable<Id> {
  /** Every program that a row names. The rows are built only when one of these is met. */
  programs: string;
  rows: () => Row<Id>[];
}

/** Keeps the rows' ids in their type, so that the compiler can ask for a case for each. */
export function hazardTable<Id extends string>(table: HazardTable<Id>): HazardTable<Id> {
  return { programs: table.programs, rows: once(table.rows) };
}
