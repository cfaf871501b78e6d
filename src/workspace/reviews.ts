// The last reviewed state of the sources outside git: one file for the user's sources, and one
// for each project's.
import { existsSync, readdirSync } from 'node:fs';
import type { Placed } from '../core/agents/locations.ts';
import { shortHash } from '../core/base/hash.ts';
import { below, hasDrive, join } from '../core/base/paths.ts';
import { blindMarksOf } from '../core/drift/blind-spots.ts';
import { wasFileRead } from '../core/drift/first-release.ts';
import { completed } from '../core/drift/older-baseline.ts';
import { snapshotOf } from '../core/drift/snapshot.ts';
import type { Plain } from '../core/formats/tree.ts';
import {
  type Machine,
  type Source,
  type SourceFile,
  isDropped,
  isUnknown,
  readSource,
} from '../core/model/source.ts';
import { writePrivateJson } from './atomic-write.ts';
import { UserError } from './errors.ts';
import { stateFolder } from './machine.ts';
import { type Content, readText, readToChange } from './text-file.ts';
import { withWriteLock } from './write-lock.ts';

interface Reviewed {
  /** False where the editor merely saw the file for the first time. */
  byPerson: boolean;
  dropped: boolean;
  /** Release 0.2.0 did not write this. */
  keepsWildcards?: boolean;
  /** How much the release read that took it. Absent up to 0.2.0. */
  edition?: number;
  blindMarks?: readonly string[];
  content: Plain;
}

interface Stored {
  version: number;
  /** Which files the release looked for, so that one which is not here is new. */
  edition?: number;
  folder?: string;
  files?: Record<string, Reviewed>;
}

const VERSION = 1;
const EDITION = 2;

const reviewedOf = (source: Source, byPerson: boolean): Reviewed => ({
  byPerson,
  dropped: isDropped(source),
  keepsWildcards: true,
  edition: EDITION,
  blindMarks: blindMarksOf(source),
  content: snapshotOf(source),
});

/** Undefined if the text is damaged. Of another version, only the number is known. */
function parseStored(text: string): Stored | undefined {
  try {
    const { version, edition, folder, files } = JSON.parse(text) as Required<Stored>;
    if (version !== VERSION) return { version };
    const isWhole = Object.values(files).every(({ content }) => content !== undefined);
    return isWhole ? { version, edition, folder, files } : undefined;
  } catch {
    return undefined;
  }
}

/** A Windows folder has one file in whichever case it is opened. Up to 0.2.0 each case had one. */
function fileFor(machine: Machine, folder: string | undefined): string {
  const named = (name: string): string => `${stateFolder(machine)}/baselines/${name}.json`;
  if (folder === undefined) return named('user');
  const asSpelt = named(shortHash(folder));
  const keepsCase = !hasDrive(folder) || existsSync(asSpelt);
  return keepsCase ? asSpelt : named(shortHash(folder.toLowerCase()));
}

/** The paths below a Windows folder, in the case in which it was opened this time. */
function speltAs(
  folder: string | undefined,
  files: Record<string, Reviewed>,
): Record<string, Reviewed> {
  if (folder === undefined || !hasDrive(folder)) return files;
  const spelt = (path: string): string => join(folder, below(folder, path) ?? path);
  return Object.fromEntries(Object.entries(files).map(([path, each]) => [spelt(path), each]));
}

export class Reviews {
  readonly path: string;
  /** Undefined until the first review or first sight. After that, a file not in it is new. */
  private files?: Record<string, Reviewed>;
  /** Why the stored file cannot be used. */
  fault?: string;
  private isNewer = false;
  private edition?: number;

  /** With no folder, those of the user's own sources. */
  constructor(
    machine: Machine,
    private readonly folder?: string,
  ) {
    this.path = fileFor(machine, folder);
    this.load();
  }

  private load(): void {
    const content = readToChange(this.path);
    const stored = content && parseStored(content.text);
    this.files = stored?.files && speltAs(this.folder, stored.files);
    this.edition = this.files ? stored?.edition : EDITION;
    this.isNewer = stored !== undefined && stored.version > VERSION;
    this.fault = content && !this.files ? this.whyUnusable(content) : undefined;
  }

  /** The user's and every project's. A file has a baseline for each folder that was opened. */
  static all(machine: Machine): Reviews[] {
    const place = `${stateFolder(machine)}/baselines`;
    const names = existsSync(place) ? readdirSync(place) : [];
    return names
      .flatMap((name) => parseStored(readText(`${place}/${name}`)?.text ?? '') ?? [])
      .map(({ folder }) => new Reviews(machine, folder));
  }

  private whyUnusable({ trouble }: Content): string {
    if (this.isNewer) return `${this.path} was written by a newer Grantwatch.`;
    if (trouble) return `${this.path}: ${trouble.message}.`;
    return `${this.path} cannot be read: it is damaged. Review the sources again to replace it.`;
  }

  get exists(): boolean {
    return this.files !== undefined;
  }

  get paths(): string[] {
    return Object.keys(this.files ?? {});
  }

  isReviewed(path: string): boolean {
    return this.files?.[path]?.byPerson === true;
  }

  /** Whether the release that made these did not look for such a file. */
  passedOver(placed: Placed): boolean {
    return this.edition === undefined && !this.files?.[placed.path] && !wasFileRead(placed);
  }

  baselineOf(placed: Placed): SourceFile | undefined {
    const stored = this.files?.[placed.path];
    if (!stored) return undefined;

    const trouble = stored.dropped
      ? { message: 'the file had an error', outcome: 'dropped' as const }
      : undefined;
    const text = JSON.stringify(stored.content);
    const { blindMarks, edition, keepsWildcards } = stored;
    const age = { hidesWildcards: !keepsWildcards, readLess: edition === undefined };
    return { ...placed, ...age, snapshot: true, blindMarks, text, trouble };
  }

  /**
   * Takes these sources as they are now, and forgets the paths in `gone`. A source that cannot be
   * read keeps its old baseline.
   */
  save(sources: readonly Source[], gone: readonly string[]): void {
    withWriteLock(() => {
      this.load();
      if (this.isNewer) throw new UserError(this.fault);
      this.store(sources, true, gone);
    });
  }

  /** Does nothing once there is a stored file, which another process may just have made. */
  noteFirstSight(sources: readonly Source[]): void {
    if (!this.isUnwritten()) return;
    withWriteLock(() => {
      this.load();
      if (this.isUnwritten()) this.store(sources, false, []);
    });
  }

  private isUnwritten(): boolean {
    return !this.exists && !this.fault;
  }

  /**
   * Adds what an older release did not read, as it is now. A file in which something else has
   * changed keeps its baseline, so that the change still shows.
   */
  catchUp(sources: readonly Source[]): void {
    const isDue = (): boolean => this.edition === undefined || this.caughtUp(sources).length > 0;
    if (!isDue()) return;
    withWriteLock(() => {
      this.load();
      if (!isDue()) return;
      const taken = Object.fromEntries(this.caughtUp(sources));
      this.write({ ...this.files, ...taken }, EDITION);
    });
  }

  private caughtUp(sources: readonly Source[]): [string, Reviewed][] {
    return sources
      .filter((source) => this.passedOver(source) || this.lacksOnlyNews(source))
      .map((source) => [source.path, reviewedOf(source, this.isReviewed(source.path))]);
  }

  private lacksOnlyNews(source: Source): boolean {
    const stored = this.files?.[source.path];
    const old = stored && stored.edition === undefined ? this.baselineOf(source) : undefined;
    return old !== undefined && completed(readSource(old), source).baseline === source;
  }

  private store(sources: readonly Source[], byPerson: boolean, gone: readonly string[]): void {
    const kept = Object.entries(this.files ?? {}).filter(([path]) => !gone.includes(path));
    const taken = sources
      .filter((source) => !isUnknown(source))
      .map((source): [string, Reviewed] => [source.path, reviewedOf(source, byPerson)]);
    this.write(Object.fromEntries([...kept, ...taken]));
  }

  private write(files: Record<string, Reviewed>, edition = this.edition): void {
    writePrivateJson(this.path, { version: VERSION, edition, folder: this.folder, files });
    this.files = files;
    this.edition = edition;
  }

  /** Changes what a baseline holds, and not who reviewed it. */
  amend(path: string, content: Plain): void {
    withWriteLock(() => {
      this.load();
      const stored = this.files?.[path];
      if (!stored) return;
      this.write({ ...this.files, [path]: { ...stored, content } });
    });
  }
}
