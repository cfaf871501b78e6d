// What `gate install` found and what it made, so that `gate uninstall` can give back the one and
// delete the other. It holds none of a file's settings, which may be secret.
import { existsSync } from 'node:fs';
import { unique } from '../../core/base/collections.ts';
import type { Splice } from '../../core/fixes/splice.ts';
import type { Machine } from '../../core/model/source.ts';
import type { FileChange } from '../../workspace/atomic-write.ts';
import { stateFolder } from '../../workspace/machine.ts';
import {
  foldersAbove,
  missingFolders,
  removeEmptyFolders,
  targetOf,
} from '../../workspace/write-target.ts';
import { readState, stateChange } from '../state-file.ts';

/** A hook file, as it was before the first install. */
export interface Before {
  existed: boolean;
  /** The table of hooks and the lists of events that it had, such as `hooks.PreToolUse`. */
  holders: string[];
  /** Gives back its spacing, if the text without our hooks still has this hash. */
  spacing?: Splice & { hash: string };
}

interface Stored {
  /** By where the file really is. */
  files: Record<string, Before>;
  /** Those that an install made. */
  folders: string[];
}

function checked(stored: Stored): Stored | undefined {
  const hasFiles = Object.values(stored.files).every(({ holders }) => Array.isArray(holders));
  return hasFiles && Array.isArray(stored.folders) ? stored : undefined;
}

export class InstallRecord {
  private readonly path: string;
  private readonly files: Map<string, Before>;
  private folders: string[];

  constructor(machine: Machine) {
    this.path = `${stateFolder(machine)}/installs.json`;
    const stored = readState(this.path, checked, 'Delete it, and try again.');
    this.files = new Map(Object.entries(stored?.files ?? {}));
    this.folders = stored?.folders ?? [];
  }

  /** Undefined for hooks that a teammate or release 0.2.0 installed. */
  before(path: string): Before | undefined {
    return this.files.get(targetOf(path));
  }

  noteFile(path: string, before: Before): void {
    this.files.set(targetOf(path), before);
  }

  noteFoldersFor(path: string): void {
    this.folders = unique([...this.folders, ...missingFolders(targetOf(path))]);
  }

  /** Also removes the folders that were made for these files, if they are empty. */
  forget(paths: readonly string[]): void {
    const targets = paths.map(targetOf);
    for (const target of targets) this.files.delete(target);

    const above = targets.flatMap(foldersAbove);
    removeEmptyFolders(this.folders.filter((folder) => above.includes(folder)));
    this.folders = this.folders.filter((folder) => existsSync(folder));
  }

  asChange(): FileChange {
    const stored: Stored = { files: Object.fromEntries(this.files), folders: this.folders };
    return stateChange(this.path, stored);
  }
}
