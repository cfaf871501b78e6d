// To read the demands takes git and a parser, which is too slow for every call. So the gate keeps a
// note of them for each folder, and trusts it while the files behind it are untouched.
import { constants, existsSync, readFileSync, statSync } from 'node:fs';
import { shortHash } from '../../../core/base/hash.ts';
import type { Place } from '../../../core/base/paths.ts';
import { stateFolder } from '../../../workspace/machine.ts';
import type { Demands } from './demand.ts';

/** The files that a note rests on, as they were. */
export interface Basis {
  absent: string[];
  /** Node reads a small file in less time than it takes to describe one. */
  small: [path: string, text: string][];
  /** Also those that hold a credential. */
  large: [path: string, stamp: string][];
}

export interface Stamped extends Basis {
  version: 1;
  /** Another release may read the same settings in another way. */
  release: string;
  folder: string;
  /** When to read again, though nothing has changed. */
  until?: number;
}

export type Note = Stamped & Demands;

export const notesFolder = (place: Place): string => `${stateFolder(place)}/demands`;
export const notePath = (place: Place): string =>
  `${notesFolder(place)}/${shortHash(place.folder)}.json`;

/** It never blocks, not even on a named pipe. Node's types lack flags by number. */
export function textAt(path: string): string {
  const flag = (constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)) as unknown as string;
  return readFileSync(path, { encoding: 'utf8', flag });
}

/** No program can set the time of a file's last change of state, as it can that of its content. */
export function stampOf(path: string): string {
  const { ino, size, ctimeMs } = statSync(path);
  return `${ino} ${size} ${ctimeMs}`;
}

export const notedDemands = (place: Place): Demands | undefined =>
  validNote(notePath(place), place) as Note | undefined;

/** Undefined if there is no note, or it is damaged or out of date. */
export function validNote(path: string, place: Place): Stamped | undefined {
  try {
    const note = JSON.parse(textAt(path)) as Stamped;
    const isOurs = note.version === 1 && note.release === VERSION && note.folder === place.folder;
    if (!isOurs || (note.until !== undefined && note.until < Date.now())) return undefined;

    const isUntouched =
      !note.absent.some(existsSync) &&
      note.small.every(([path, text]) => textAt(path) === text) &&
      note.large.every(([path, stamp]) => stampOf(path) === stamp);
    return isUntouched ? note : undefined;
  } catch {
    return undefined;
  }
}
