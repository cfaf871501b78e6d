import type { Risk } from '../base/risk.ts';
import type { Action } from '../model/action.ts';
import type { Profile } from '../model/profile.ts';
import type { Invocation } from '../shell/invocations.ts';

/** A change that a tool call makes to one file. */
export interface Write {
  path: string;
  /** The new text: null if the file goes, undefined if that cannot be seen. */
  apply(old: string): string | null | undefined;
  byShell?: boolean;
  /** The `sed -i` that makes it. */
  sed?: Invocation;
  /** It may be a whole folder, with files that the call does not name. */
  isFolder?: boolean;
  /** If it is a folder, the files that are in it may change too. */
  takesContents?: boolean;
  /** Code or a diff names the path, which matters only if it can lead to a source. */
  isOnlyNamed?: boolean;
  /** It puts back the text of this commit. */
  revision?: string;
  /** It applies the diff between `revision` and this commit, in either direction. */
  comparedWith?: string;
}

/** A file's text after these writes: empty if it goes, undefined if that cannot be seen. */
export function textAfter(writes: readonly Write[], old: string): string | undefined {
  let text = old;
  for (const write of writes) {
    const next = write.apply(text);
    if (next === undefined) return undefined;
    text = next ?? '';
  }
  return text;
}

export interface FileChange {
  name: string;
  before: string;
  after: string;
}

/** Commands that a call runs by name, and that a file holds. */
export interface Stored {
  kind: 'task' | 'cell';
  /** The task's workspace folder, or the cell's notebook. */
  path: string;
  id: string;
}

/** One tool call, whichever agent makes it. */
export interface Call {
  agent: Pick<Profile, 'id' | 'name'>;
  tool: string;
  cwd: string;
  session: string;
  /** Empty for a tool that we do not know. */
  actions: Action[];
  writes: Write[];
  input: unknown;
  stored?: Stored;
  /** For a tool whose effect is no action that could be judged. */
  hold?: Hold;
  /** The agent can type into a program that this call starts, and no hook would hear of it. */
  typesUnseen?: boolean;
}

/** Why the gate does not let a call pass in silence. */
export interface Hold {
  /** Whether a person may let it through. */
  outcome: 'ask' | 'deny';
  risk: Risk;
  reason: string;
  /** The reason as a heading and a list, for where there is room. */
  outline?: { lead: string; items: string[] };
  /** What would become of the sources that it is about. */
  changes?: FileChange[];
}

export const asking = (reason: string, risk: Risk): Hold => ({ outcome: 'ask', risk, reason });

export const refusal = (reason: string): Hold => ({ outcome: 'deny', risk: 'high', reason });

/** An event that is not what the agent documents. */
export class BadEvent extends Error {}

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function fieldsOf(value: unknown, what: string): Fields {
  if (!isFields(value)) throw new BadEvent(`${what} is not a JSON object`);
  return value;
}

/** The first of these fields that is there, which must be a string. */
export function textOf(fields: Fields, ...names: string[]): string {
  const value = names.map((name) => fields[name]).find((each) => each !== undefined);
  if (typeof value !== 'string') throw new BadEvent(`${names[0]} is not a string`);
  return value;
}
