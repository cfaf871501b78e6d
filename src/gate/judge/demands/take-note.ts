// Reads the demands, and leaves the note that spares the next calls that work.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { Site } from '../../../core/model/action.ts';
import { findSecrets } from '../../../core/secrets/detect.ts';
import { pathsBehindConfigs } from './configs.ts';
import type { Demands } from './demand.ts';
import {
  type Basis,
  type Note,
  type Stamped,
  notePath,
  notesFolder,
  stampOf,
  textAt,
} from './note.ts';
import { readDemands } from './read.ts';

/** How soon git is tried again after it failed. */
const RETRY_MS = 60_000;
const SMALL_BYTES = 16_000;
const KEPT_MS = 30 * 24 * 3600_000;

export async function readAndNoteDemands(site: Site): Promise<Demands> {
  // This comes first, so that a change during the reading outdates the note.
  const basis = basisOf(pathsBehindConfigs(site), canBeCopied);
  const { list, own, gitFailure, mayHoldSecret } = await readDemands(site);
  if (basis && !mayHoldSecret) {
    const until = gitFailure === undefined ? undefined : Date.now() + RETRY_MS;
    const note: Note = {
      version: 1,
      release: VERSION,
      folder: site.folder,
      ...basis,
      until,
      list,
      own,
    };
    leave(note, notePath(site), site);
  }
  return { list, own };
}

/** Undefined if a file cannot be read, or goes meanwhile. */
export function basisOf(
  paths: readonly string[],
  isCopied?: (path: string) => boolean,
): Basis | undefined {
  const basis: Basis = { absent: [], small: [], large: [] };
  try {
    for (const path of paths) {
      if (!existsSync(path)) basis.absent.push(path);
      else if (isCopied?.(path)) basis.small.push([path, textAt(path)]);
      else basis.large.push([path, stampOf(path)]);
    }
    return basis;
  } catch {
    return undefined;
  }
}

function canBeCopied(path: string): boolean {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= SMALL_BYTES && findSecrets(textAt(path)).length === 0;
}

/** A note that is half written is no JSON and is passed over, so this takes no lock. */
export function leave(note: Stamped, file: string, site: Site): void {
  const folder = notesFolder(site);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(note), { mode: 0o600 });
    for (const path of readdirSync(folder).map((name) => `${folder}/${name}`)) {
      if (statSync(path).mtimeMs < Date.now() - KEPT_MS) rmSync(path, { force: true });
    }
  } catch {
    // With no note, the next call reads the settings again.
  }
}
