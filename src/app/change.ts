// Two versions of a project's sources, and the audit of what differs between them.
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { finish } from '../core/base/steps.ts';
import type { Baselines } from '../core/drift/moves.ts';
import type { Source, SourceFile } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import type { Project } from '../workspace/project.ts';

export interface Change extends Pick<AuditInput, 'sources' | 'unreviewed' | 'staged'> {
  baselines: Baselines;
}

export function changeBetween(
  project: Project,
  before: readonly SourceFile[],
  after: readonly SourceFile[],
): Change {
  const newTexts = new Map(after.map(({ path, text }) => [path, text]));
  const oldPaths = new Set(before.map(({ path }) => path));

  const baselines = new Map<string, Source | null>();
  for (const { path } of after) {
    if (!oldPaths.has(path)) baselines.set(path, null);
  }
  for (const file of before) {
    const hasChanged = newTexts.get(file.path) !== file.text;
    if (hasChanged) baselines.set(file.path, project.parse(file, 'baseline'));
  }
  return { sources: after.map((file) => project.parse(file)), baselines };
}

export const auditChange = (context: AuditInput['context'], change: Change): Audit =>
  finish(new Auditor().steps({ context, changesOnly: true, ...change }));
