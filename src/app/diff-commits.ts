// Finds what got wider between two commits, whatever is checked out.
import { below } from '../core/base/paths.ts';
import type { Audit } from '../core/rules/results.ts';
import { Git } from '../workspace/git.ts';
import { readCommit } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import { type Change, auditChange, changeBetween } from './change.ts';

/** Commit ids. With no `from`, as for a first commit, every file is new. */
export interface Commits {
  from?: string;
  to: string;
}

/** The user's own files play no part, so that the commits fare the same on every machine. */
export async function diffCommits(project: Project, commits: Commits): Promise<Audit> {
  return auditAt(project, commits.to, await changeOfCommits(project, commits));
}

export async function changeOfCommits(project: Project, { from, to }: Commits): Promise<Change> {
  const [before, after] = await Promise.all([
    from === undefined ? [] : readCommit(project, from),
    readCommit(project, to),
  ]);
  return changeBetween(project, before, after);
}

/**
 * A decision may rest on another file, such as `package.json`, and cannot wait for git. So it is
 * given the file on disk, and the audit is done again if the commit turns out to hold another.
 */
async function auditAt(project: Project, commit: string, change: Change): Promise<Audit> {
  const { context } = project;
  const git = new Git(context.repository);
  const committed = new Map<string, string | undefined>();
  for (;;) {
    const guessed = new Set<string>();
    const file = (path: string): string | undefined => {
      if (committed.has(path)) return committed.get(path);
      guessed.add(path);
      return context.file(path);
    };
    const audit = auditChange({ ...context, file }, change);

    for (const path of guessed) {
      const relative = below(git.folder, path);
      const text = relative ? (await git.fileAt(commit, relative))?.text : context.file(path);
      committed.set(path, text);
    }
    if ([...guessed].every((path) => committed.get(path) === context.file(path))) return audit;
  }
}
