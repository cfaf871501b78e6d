import type { Concern } from '../base/risk.ts';

/** A kind of harmful command. Every column that is set must hold. Lists of words are separated by spaces. */
export interface Hazard extends Concern {
  program: string;
  /** The first operands, or several choices of them separated by `|`. A `*` stands for any one word. */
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
  /** Tried against every grant, so each must be a command that the row matches. */
  examples: string[];
}
