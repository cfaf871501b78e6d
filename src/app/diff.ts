// Finds what got wider since the baseline.
import { finish } from '../core/base/steps.ts';
import { listSome } from '../core/base/wording.ts';
import { shownPath } from '../core/model/located.ts';
import { type Source, inProject } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import { reveal } from '../core/secrets/mask.ts';
import { Baselines } from '../workspace/baselines.ts';
import { UserError } from '../workspace/errors.ts';
import { readHistory, readStaged } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import { type Range, Revisions, rangeOf } from '../workspace/revisions.ts';
import { type Change, auditChange, changeBetween } from './change.ts';
import { changeOfCommits, diffCommits } from './diff-commits.ts';
import type { NotedAudit } from './scan.ts';

export interface DiffOptions {
  /** The commit to compare with in place of HEAD, or a range such as `main...HEAD`. */
  base?: string;
  /** Judge what is staged, not what is on disk. */
  staged: boolean;
  withOwnFiles: boolean;
}

export async function diff(project: Project, options: DiffOptions): Promise<NotedAudit> {
  const { base, staged } = options;
  const range = base === undefined ? undefined : await rangeOf(project, base);
  if (range) return diffRange(project, range, staged);

  const change = staged ? await stagedChange(project, base) : await changeOnDisk(project, options);
  const audit = auditChange(project.context, change);
  const notes = [...notesOnUpgrade(project, change), ...(await notesOn(project, audit, base))];
  return { audit, notes };
}

async function diffRange(project: Project, range: Range, staged: boolean): Promise<NotedAudit> {
  if (!staged) return { audit: await diffCommits(project, range), notes: [] };
  if (!range.endsAtHead) {
    throw new UserError('With --staged, the range of --base must end at HEAD.');
  }
  return {
    audit: auditChange(project.context, await stagedChange(project, range.from)),
    notes: [],
  };
}

type NotedChange = Change & { readInPart?: readonly Source[] };

function notesOnUpgrade({ context }: Project, { readInPart = [] }: NotedChange): string[] {
  if (readInPart.length === 0) return [];
  const names = listSome(readInPart.map((source) => reveal(shownPath(source, context))));
  return [
    `An older Grantwatch stored the baseline, and read less of ${names}. What it did not read cannot be compared: look at grantwatch scan, then run grantwatch review.`,
  ];
}

async function notesOn(project: Project, audit: Audit, base?: string): Promise<string[]> {
  if (!project.repository) {
    return [
      `${project.root} is in no git repository, so its files are compared with their last review.`,
    ];
  }
  if (base === undefined || audit.findings.length === 0) return [];
  if (!(await isBehind(project, base))) return [];
  return [
    `This branch is behind ${base}, which has changed permissions since, so a finding may not be this branch's doing. For only what it added, use --base ${base}...HEAD`,
  ];
}

/** Whether `base` has changed a source since HEAD left it. */
async function isBehind(project: Project, base: string): Promise<boolean> {
  const git = new Revisions(project.root);
  const [tip, head] = await Promise.all([git.commit(base), git.commit('HEAD')]);
  const fork = tip && head && (await git.forkPoint(tip, head));
  if (!fork || fork === tip) return false;

  const { baselines } = await changeOfCommits(project, { from: fork, to: tip });
  return baselines.size > 0;
}

async function changeOnDisk(project: Project, options: DiffOptions): Promise<NotedChange> {
  const sources = project.read();
  const store = new Baselines(project, await readHistory(project, options.base));
  if (store.faults.length > 0) throw new UserError(store.faults.join('\n'));

  const { baselines, unreviewed, readInPart } = finish(store.comparing(sources));
  const wanted = [...baselines].filter(([, old]) => options.withOwnFiles || !old || inProject(old));
  return { sources, unreviewed, readInPart, baselines: new Map(wanted) };
}

/**
 * A commit is judged by what it holds, with none of the user's own files, so that it fares the
 * same on every machine.
 */
export async function stagedChange(project: Project, base?: string): Promise<Change> {
  const { staged, committed } = await readStaged(project, base);
  // Against another base it is a review, in which no acceptance hides a widening.
  return { ...changeBetween(project, committed, staged), staged: base === undefined };
}
