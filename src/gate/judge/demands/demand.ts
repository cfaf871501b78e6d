// What the settings demand of the gate. It is all plain data, so that it can be kept between calls.
import type { Protection } from '../../../core/hazards/protections.ts';
import type { Action } from '../../../core/model/action.ts';
import type { OwnCommands } from '../own-commands.ts';

/** Something that must never run unasked: a protection, or an `expect` entry without `allow`. */
export interface Demand {
  /** `unread` is what a part of the settings that has a fault may have meant. */
  origin: 'protection' | 'expect' | 'unread';
  /** The protection's name, the entry's action, or the fault. */
  name: string;
  verdict: 'ask' | 'deny';
  /** The file and the line. */
  where: string;
  /** Set where git's HEAD and the file on disk differ on it. */
  only?: 'committed' | 'uncommitted';
  /** By default it is for every agent. */
  agents?: string[];
  reason?: string;
  cover: Cover;
}

/** Which calls fall under a demand. */
export type Cover =
  | { kind: 'protection'; protection: Protection }
  /** A line that holds all of these. */
  | { kind: 'commands'; commands: CommandPattern[] }
  /** A harm that lies between commands, as in `curl … | sh`. */
  | { kind: 'flow'; reason: string }
  | Extract<Action, { kind: 'fetch' | 'mcp' }>;

/** One command of an `expect` entry, taken apart so that its other spellings can be told. */
export interface CommandPattern {
  program: string;
  operands: string[];
  options: Option[];
  variables: [name: string, value: string][];
  /** The files that it redirects to or from. */
  redirects: string[];
  /** The hazards that it has. See `harmsOf`. */
  harms: string[];
  /** Its first operand is a subcommand, which counts only in that place. */
  hasSubcommand: boolean;
}

export interface Option {
  /** Each must be given. A cluster such as `-rf` has one for each letter. */
  flags: string[];
  value?: string;
  /** The command's harm rests on it, so a command with that harm has it in some spelling. */
  makesHarm: boolean;
}

/** All that the user's and the projects' settings add to the gate in one folder. */
export interface Demands {
  list: Demand[];
  own: OwnCommands;
}
