// Finds what got wider since the baseline.
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { finish } from '../core/base/steps.ts';
import { type Source, inProject } from '../core/model/source.ts';
import { Baselines } from '../workspace/baselines.ts';
import { UserError } from '../workspace/errors.ts';
import { readHistory, readStaged } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import type { NotedAudit } from './scan.ts';

export interface DiffOptions {
  /** The commit to compare with, in place of HEAD. */
  base?: string;
  /** Judge what is staged, not what is on disk. */
  staged: boolean;
  withOwnFiles: boolean;
}

type Change = Pick<AuditInput, 'sources' | 'baselines' | 'unreviewed'>;

export async function diff(project: Project, options: DiffOptions): Promise<NotedAudit> {
  const change = options.staged
    ? await stagedChange(project, options.base)
    : await changeOnDisk(project, options);
  const audit = finish(
    new Auditor().steps({ context: project.context, changesOnly: true, ...change }),
  );

  if (project.repository) return { audit, notes: [] };
  const note = `${project.root} is in no git repository, so its files are compared with their last review.`;
  return { audit, notes: [note] };
}

async function changeOnDisk(project: Project, options: DiffOptions): Promise<Change> {
  const sources = project.read();
  const store = new Baselines(project, await readHistory(project, options.base));
  if (store.faults.length > 0) throw new UserError(store.faults.join('\n'));

  const { baselines, unreviewed } = finish(store.comparing(sources));
  const wanted = [...baselines].filter(([, old]) => options.withOwnFiles || !old || inProject(old));
  return { sources, unreviewed, baselines: new Map(wanted) };
}

/**
 * A commit is judged by what it holds, with none of the user's own files, so that it fares the
 * same on every machine.
 */
export async function stagedChange(project: Project, base?: string): Promise<Change> {
  const { staged, committed } = await readStaged(project, base);
  const stagedTexts = new Map(staged.map(({ path, text }) => [path, text]));
  const committedPaths = new Set(committed.map(({ path }) => path));

  const baselines = new Map<string, Source | null>();
  for (const { path } of staged) {
    if (!committedPaths.has(path)) baselines.set(path, null);
  }
  for (const file of committed) {
    const hasChanged = stagedTexts.get(file.path) !== file.text;
    if (hasChanged) baselines.set(file.path, project.parse(file, 'baseline'));
  }
  return { sources: staged.map((file) => project.parse(file)), baselines };
}
