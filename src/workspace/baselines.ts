// Chooses each source's baseline: git where git has the file, else the last reviewed state.
import type { AuditInput } from '../core/audit/auditor.ts';
import type { Steps } from '../core/base/steps.ts';
import { completed } from '../core/drift/older-baseline.ts';
import { isVersionOf } from '../core/model/plugin.ts';
import { type Source, type SourceFile, inProject, isGeneral } from '../core/model/source.ts';
import { isGone } from './expand.ts';
import type { History } from './history.ts';
import type { Project } from './project.ts';
import { Reviews } from './reviews.ts';

interface Compared extends Required<Pick<AuditInput, 'baselines' | 'unreviewed'>> {
  /** The sources with grants that the release which stored their baseline did not read. */
  readInPart: Source[];
}

export class Baselines {
  private readonly usersOwn: Reviews;
  private readonly projects: Reviews;

  /** With no history, git could not be asked, and the project's files have no baseline. */
  constructor(
    private readonly project: Project,
    private readonly history: History | undefined,
  ) {
    this.usersOwn = new Reviews(project.machine);
    this.projects = new Reviews(project.machine, project.root);
  }

  get faults(): string[] {
    return [this.usersOwn, this.projects].flatMap(({ fault }) => fault ?? []);
  }

  isOutsideGit(source: Source): boolean {
    if (source.isFolder) return false;
    return isNeverInGit(source) || this.history?.outside.has(source.path) === true;
  }

  /** The baseline of each source that has changed or gone, and null for one that is new. */
  *comparing(sources: readonly Source[]): Steps<Compared> {
    const baselines = new Map<string, Source | null>();
    const unreviewed = new Set<string>();
    const readInPart: Source[] = [];
    for (const source of sources.filter(({ isFolder }) => !isFolder)) {
      const { path } = source;
      if (this.isIgnoredLocal(source) && !this.reviewsFor(source).isReviewed(path)) {
        unreviewed.add(path);
      }

      const old = this.baselineOf(source);
      if (old && hasChanged(old, source)) {
        const stored = yield* this.project.parsing(old, 'baseline');
        const whole = old.readLess ? completed(stored, source) : { baseline: stored, untold: [] };
        baselines.set(path, whole.baseline);
        if (whole.untold.length > 0) readInPart.push(source);
      }
      if (!old && this.wasPassedOver(source)) {
        if (source.grants.length > 0) readInPart.push(source);
      } else if (!old && this.countsAsNew(source)) {
        baselines.set(path, null);
      }
      yield;
    }

    for (const old of this.deleted(sources)) {
      baselines.set(old.path, yield* this.project.parsing(old, 'baseline'));
    }
    return { baselines, unreviewed, readInPart };
  }

  /** Takes the sources outside git, as they are now, as their baseline. Returns them. */
  review(sources: readonly Source[], only: (path: string) => boolean = () => true): Source[] {
    // A login stays unreviewed, which is how the audit knows that git ignores it.
    const reviewable = sources.filter(({ kind }) => !kind.isLogin);
    const chosen = reviewable.filter((source) => this.isOutsideGit(source) && only(source.path));
    for (const reviews of [this.usersOwn, this.projects]) {
      reviews.catchUp(this.keptIn(reviews, sources));
      reviews.save(this.keptIn(reviews, chosen), this.gone(reviews).filter(only));
    }
    return chosen;
  }

  /** Sets the baseline of the user's files, and of this project's, where there is none yet. */
  noteFirstSight(sources: readonly Source[]): void {
    const all = this.history ? [this.usersOwn, this.projects] : [this.usersOwn];
    for (const reviews of all) {
      const kept = this.keptIn(reviews, sources);
      reviews.noteFirstSight(kept);
      reviews.catchUp(kept);
    }
  }

  private baselineOf(source: Source): SourceFile | undefined {
    if (!this.isOutsideGit(source)) return this.history?.committed.get(source.path);
    return this.reviewsFor(source).baselineOf(source) ?? this.beforeUpdate(source);
  }

  /** A plugin that was updated is held against the version that was last reviewed. */
  private beforeUpdate(source: Source): SourceFile | undefined {
    if (!source.plugin?.isVersion) return undefined;
    const path = this.usersOwn.paths.findLast((each) => isVersionOf(source, each));
    const old = path === undefined ? undefined : this.usersOwn.baselineOf({ ...source, path });
    return old && { ...old, path: source.path };
  }

  private wasPassedOver(source: Source): boolean {
    return this.isOutsideGit(source) && this.reviewsFor(source).passedOver(source);
  }

  /** A local file that lies in a repository, and that git does not have. */
  private isIgnoredLocal(source: Source): boolean {
    const isLocal = source.scope === 'local' && !source.personal;
    return isLocal && this.project.repository !== undefined && this.isOutsideGit(source);
  }

  /** Whether all that a source with no baseline grants is drift. */
  private countsAsNew(source: Source): boolean {
    // The rule `local-widens` reports it.
    if (this.isIgnoredLocal(source)) return false;
    // Until the user's files have been seen once, there is nothing for them to drift from.
    const isNamedOutside = source.namedBy !== undefined && this.isOutsideGit(source);
    if (isNeverInGit(source) || isNamedOutside) return this.reviewsFor(source).exists;
    return this.history !== undefined;
  }

  /** The baselines whose source is not there. */
  private deleted(sources: readonly Source[]): SourceFile[] {
    const reviewed = [this.usersOwn, this.projects].flatMap((reviews) =>
      this.gone(reviews)
        .flatMap((path) => this.project.identify(path) ?? [])
        .filter(({ plugin }) => !plugin?.isVersion)
        .flatMap((placed) => reviews.baselineOf(placed) ?? []),
    );
    const committed = this.history?.committed.values() ?? [];

    const present = new Set(sources.map(({ path }) => path));
    return [...reviewed, ...committed].filter(({ path }) => !present.has(path));
  }

  private keptIn(reviews: Reviews, sources: readonly Source[]): Source[] {
    return sources.filter(
      (source) => this.isOutsideGit(source) && this.reviewsFor(source) === reviews,
    );
  }

  private reviewsFor(source: Source): Reviews {
    return inProject(source) ? this.projects : this.usersOwn;
  }

  private gone(reviews: Reviews): string[] {
    return reviews.paths.filter((path) => isGone(path) || this.isNoLongerSource(path));
  }

  private isNoLongerSource(path: string): boolean {
    const placed = this.project.identify(path);
    return placed !== undefined && isGeneral(placed) && this.project.read([placed]).length === 0;
  }
}

const isNeverInGit = (source: Source): boolean => !inProject(source) || source.personal === true;

function hasChanged(old: SourceFile, source: Source): boolean {
  if (old.trouble?.message !== source.trouble?.message) return true;
  // Git may check a file out with other line ends than it stores.
  return old.text !== source.text && old.text !== source.text.replaceAll('\r\n', '\n');
}
