// Chooses each source's baseline: git where git has the file, else the last reviewed state.
import type { AuditInput } from '../core/audit/auditor.ts';
import type { Steps } from '../core/base/steps.ts';
import { type Source, inProject } from '../core/model/source.ts';
import { isGone } from './discover.ts';
import type { History } from './history.ts';
import type { Project } from './project.ts';
import { Reviews } from './reviews.ts';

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
    return (
      !source.isFolder &&
      (!inProject(source) ||
        source.personal === true ||
        source.included === true ||
        this.history?.outside.has(source.path) === true)
    );
  }

  *comparing(
    sources: readonly Source[],
  ): Steps<Required<Pick<AuditInput, 'baselines' | 'unreviewed'>>> {
    const { project, history } = this;
    const baselines = new Map<string, Source | null>();
    const unreviewed = new Set<string>();
    const present = new Set(sources.map(({ path }) => path));
    for (const source of sources.filter(({ isFolder }) => !isFolder)) {
      const reviews = this.reviewsFor(source);
      const isLocal =
        source.scope === 'local' &&
        !source.personal &&
        project.repository !== undefined &&
        this.isOutsideGit(source);
      if (isLocal && !reviews.isReviewed(source.path)) unreviewed.add(source.path);
      const old = this.isOutsideGit(source)
        ? reviews.baselineOf(source)
        : history?.committed.get(source.path);
      // Until the user's files have been seen once, there is nothing for them to drift from.
      const isNew =
        this.isOutsideGit(source) &&
        (!inProject(source) || source.personal || source.included || isLocal)
          ? reviews.exists && !isLocal
          : history !== undefined;
      if (
        old &&
        ((old.text !== source.text && old.text !== source.text.replaceAll('\r\n', '\n')) ||
          old.trouble?.message !== source.trouble?.message)
      ) {
        baselines.set(source.path, yield* project.parsing(old, 'baseline'));
      } else if (!old && isNew) baselines.set(source.path, null);
      yield;
    }
    const reviewedAndGone = [this.usersOwn, this.projects].flatMap((reviews) =>
      this.gone(reviews).flatMap((path) => {
        const placed = project.locations.identify(project.root, path);
        return (placed && reviews.baselineOf(placed)) ?? [];
      }),
    );
    for (const old of [...reviewedAndGone, ...(history?.committed.values() ?? [])]) {
      if (!present.has(old.path)) baselines.set(old.path, yield* project.parsing(old, 'baseline'));
    }
    return { baselines, unreviewed };
  }

  /** Takes the sources outside git, as they are now, as their baseline. Returns them. */
  review(sources: readonly Source[], only?: (path: string) => boolean): Source[] {
    const chosen = sources.filter(
      (source) => this.isOutsideGit(source) && (only?.(source.path) ?? true),
    );
    for (const reviews of [this.usersOwn, this.projects]) {
      reviews.save(
        chosen.filter((source) => this.reviewsFor(source) === reviews),
        true,
        this.gone(reviews).filter((path) => only?.(path) ?? true),
      );
    }
    return chosen;
  }

  /** Sets the baseline of the user's files, and of this project's, if there is none yet. */
  noteFirstSight(sources: readonly Source[]): void {
    for (const reviews of [this.usersOwn, ...(this.history ? [this.projects] : [])].filter(
      ({ exists, fault }) => !exists && !fault,
    )) {
      reviews.save(
        sources.filter(
          (source) => this.isOutsideGit(source) && this.reviewsFor(source) === reviews,
        ),
        false,
      );
    }
  }

  private reviewsFor(source: Source): Reviews {
    return inProject(source) ? this.projects : this.usersOwn;
  }

  private gone(reviews: Reviews): string[] {
    return reviews.paths.filter(isGone);
  }
}
