// A launch is one start of an agent, in a script, an alias, a container's setup or a workflow.
import type { Node, Plain } from '../formats/tree.ts';
import type { List } from './grant.ts';
import type { Reading } from './reading.ts';

/** Where it runs. A runner is a machine that is thrown away after the job. */
export type Venue = 'host' | 'container' | 'runner';

export interface Launch {
  /** What its file calls it: the script, target, alias or job. It may be empty. */
  label: string;
  /** Tells it from the other launches in its file. */
  name: string;
  venue: Venue;
}

/** A flag, a variable or an action's input that changes what an agent may do. */
export interface Option<R = unknown> {
  /** Its spellings. Baselines store it under the first. */
  names: readonly [string, ...string[]];
  /** How many words follow it as a flag, if any. */
  takes?: 'one' | 'several';
  /** Takes a value apart into the items that are read, such as the rules of a list. */
  items?(value: string): Plain[];
  read(item: Node, reading: Reading<R>): void;
}

/** An official action that runs the agent in a GitHub workflow. */
export interface OfficialAction<R = unknown> {
  /** Each as `owner/name`, in lower case. */
  names: readonly string[];
  inputs: readonly Option<R>[];
  /** The input that holds further flags. */
  flagsInput?: string;
  /** The flags that it always passes. */
  always?: readonly string[];
  /** Set where it refuses those without write access: the inputs that let others in. */
  admits?: { users?: string; bots?: string };
  /** The input for a token, and what its own token can write where none is given. */
  token?: { input: string; writes: readonly string[] };
}

/** How an agent is given rights at its start. Where two options disagree, the later one wins. */
export interface Launcher<R = unknown> {
  /** The commands that take these flags. */
  programs: readonly string[];
  variables: readonly Option<R>[];
  actions: readonly OfficialAction<R>[];
  flags: readonly Option<R>[];
  /** Matches a first argument with which the program starts no session. */
  housekeeping?: RegExp;
}

/** Who can start a workflow's agent without write access, and what its token can do. */
export const REACH = {
  anyone: {
    key: 'open to anyone',
    loosened: 'A stranger can start the agent, and writes what it reads',
  },
  approved: {
    key: 'open to anyone on approval',
    loosened: "A stranger can start the agent, unless the job's environment needs an approval",
  },
  bots: {
    key: 'open to any bot',
    loosened: 'Any GitHub App can start the agent, and writes what it reads',
  },
  writes: {
    key: 'token writes',
    loosened: "The agent's token can change this",
    category: 'other',
  },
  unknownToken: {
    key: 'token rights',
    loosened: "The workflow does not limit the agent's token",
    category: 'other',
  },
} as const satisfies Record<string, List>;
