// What the readers of all agents' histories share: the calls of one file, as they come together.
import { join, portable } from '../base/paths.ts';
import { BadEvent, type Fields, isFields } from '../calls/call.ts';
import { parseJson } from '../calls/json.ts';
import type { Action } from '../model/action.ts';
import type { Grant } from '../model/grant.ts';
import type { Machine } from '../model/source.ts';
import { effectsOf } from './tool-calls.ts';

/** How one agent keeps its history. */
export interface HistoryFormat {
  agent: string;
  /** Where its files are, as patterns with `*` and `**`. */
  files(machine: Machine): string[];
  /**
   * Set where a file is a database of many sessions. It selects a `line` and a rising `position`
   * for up to `:limit` rows that come `:after` a position, and are `:from` a time on.
   */
  query?: string;
  /** The kinds of rule that also have uses of which its history holds no action. */
  usedUnseen?(grants: readonly Grant[]): Action['kind'][];
  /** The file beside a history that names its start folder, where the history itself does not. */
  folderFile?(path: string): string | undefined;
  /** `folderText` is the text of that file, if it is there. */
  reader(transcript: Transcript, folderText?: string): LineReader;
}

/** It throws `TornLine` or `BadEvent` for a line that it cannot use. */
export interface LineReader {
  /** A `.json` file comes as one line. */
  read(line: string): void;
}

export interface Ending {
  /** A person declines; a rule, a hook or a mode denies. */
  outcome: 'ran' | 'declined' | 'denied' | 'unknown';
  /** Only where the history itself shows it. */
  asked?: boolean;
}

export const RAN: Ending = { outcome: 'ran' };
export const RAN_UNASKED: Ending = { outcome: 'ran', asked: false };
export const APPROVED: Ending = { outcome: 'ran', asked: true };
export const DECLINED: Ending = { outcome: 'declined', asked: true };
export const DENIED: Ending = { outcome: 'denied', asked: false };
export const UNKNOWN: Ending = { outcome: 'unknown' };

export interface RecordedCall {
  time: number;
  cwd: string;
  /** Undefined if the tool is known, and its input is not as we know it. */
  actions: readonly Action[] | undefined;
  ending: Ending;
}

/** A line that is not JSON. */
export class TornLine extends Error {}

export class Transcript {
  /** The folder that the agent was started in, once the reader knows it. */
  start?: string;
  /** By the agent's id for each. */
  readonly calls = new Map<string, RecordedCall>();

  constructor(
    readonly path: string,
    readonly machine: Machine,
  ) {}

  /** A path that the agent wrote, absolute and as the core spells it. */
  absolute(path: string, base = this.start): string {
    return join(base ?? this.machine.home, portable(path, this.machine.platform));
  }

  /** Records a call, whose outcome is unknown until `settle`. A tool with no action is left out. */
  begin(id: string, when: unknown, cwd: string, actions: RecordedCall['actions']): void {
    if (actions?.length === 0) return;
    const time = typeof when === 'string' ? Date.parse(when) : Number(when);
    if (Number.isNaN(new Date(time).getTime())) throw new BadEvent('a call has no time');

    this.calls.set(id, {
      time,
      cwd,
      actions: actions?.map((action) => this.withAbsolutePath(action, cwd)),
      ending: this.calls.get(id)?.ending ?? UNKNOWN,
    });
  }

  settle(id: string, ending: Ending): void {
    const call = this.calls.get(id);
    if (call) call.ending = ending;
  }

  private withAbsolutePath(action: Action, cwd: string): Action {
    return 'path' in action ? { ...action, path: this.absolute(action.path, cwd) } : action;
  }
}

export function recordIn(line: string): Fields {
  const record = parseJson(line);
  if (!isFields(record)) throw new TornLine();
  return record;
}

const NO_FIELDS: Fields = {};

/** For the parts of a record that may be absent. */
export const fieldsIn = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);
export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');
export const recordsIn = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.filter(isFields) : [];

/** What a tool call does, as the gate would read it. Undefined if its input makes no sense. */
export function actionsOf(tool: string, input: unknown): Action[] | undefined {
  try {
    return effectsOf(tool, input).actions;
  } catch (error) {
    if (error instanceof BadEvent) return undefined;
    throw error;
  }
}

/** The path that a URL such as `file:///c%3A/code` names, in the spelling of the URL. */
export function pathOfUrl(url: string): string {
  try {
    return withoutSlashBeforeDrive(decodeURIComponent(new URL(url).pathname));
  } catch {
    throw new BadEvent('a folder is not a URL');
  }
}

export const withoutSlashBeforeDrive = (path: string): string =>
  path.replace(/^\/(?=[A-Za-z]:)/, '');
