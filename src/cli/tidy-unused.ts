import { planTidyUnused } from '../app/tidy-unused.ts';
import type { TidyPlan } from '../app/tidy.ts';
import { usage } from '../app/usage.ts';
import type { Source } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import type { Project } from '../workspace/project.ts';
import type { Input } from './command.ts';
import { unreadLines, windowInWords, withHistories } from './histories.ts';
import { tell } from './terminal.ts';

/** The plan of `tidy --unused`. It tells what the histories could not show. */
export async function unusedPlan(
  input: Input,
  project: Project,
  sources: readonly Source[],
  grants: readonly RatedGrant[],
): Promise<TidyPlan> {
  const report = await withHistories(input, (query) =>
    usage(project, { context: project.context, sources }, grants, query),
  );
  const plan = planTidyUnused(report);

  for (const line of unreadLines(report.unread)) tell(line);
  if (report.unread.length > 0) tell('A rule stays if what was skipped could hold a use of it.');
  if (report.calls.length === 0) {
    tell(`No history shows a call in this project ${windowInWords(report)}, so its rules stay.`);
  }
  if (plan.remove.some(({ source }) => source.scope === 'project')) {
    tell("Only this machine's histories were read. Others may use the project's shared rules.");
  }
  return plan;
}
