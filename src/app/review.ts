// Takes the sources outside git, as they are, as their baseline.
import { type Source, isUnknown } from '../core/model/source.ts';
import { Baselines } from '../workspace/baselines.ts';
import { readHistory } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import { unreadAmong } from './unread.ts';

export interface Review {
  reviewed: Source[];
  /** These keep their old baseline. */
  unread: Source[];
}

/** With a path in `only`, just that source. */
export function review(baselines: Baselines, sources: readonly Source[], only?: string): Review {
  const chosen = baselines.review(sources, (path) => only === undefined || path === only);
  return {
    reviewed: chosen.filter((source) => !isUnknown(source)),
    unread: unreadAmong(chosen, sources),
  };
}

export async function reviewProject(project: Project): Promise<Review> {
  const sources = project.read();
  return review(new Baselines(project, await readHistory(project)), sources);
}
