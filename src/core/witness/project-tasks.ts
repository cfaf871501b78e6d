// `npm run deploy` does harm only where there is such a script. Where the project's own file says
// which tasks there are, a witness is one of those.
import { atLeast } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { shell } from '../model/action.ts';
import type { Context } from '../model/agent.ts';
import type { Candidate } from './candidates.ts';
import { ProjectFacts } from './project-facts.ts';

/** A task runner with nothing but the task's name. Captures the runner. */
const RUNS_TASK = /^((?:npm|pnpm|yarn|bun) run|make) [\w:-]+$/;

/** The candidate itself, or in place of a made-up task the project's own harmful ones. */
export function withRealTasks(candidate: Candidate, context: Context): Candidate[] {
  const { action, isExample, anyCode } = candidate;
  if (!isExample || anyCode || action.kind !== 'shell') return [candidate];
  const runner = RUNS_TASK.exec(action.command)?.[1];
  const tasks = runner && tasksOf(runner, new ProjectFacts(context));
  if (!tasks) return [candidate];

  return tasks.flatMap((task) => {
    const own = shell(`${runner} ${task}`);
    const { risk } = assess(own, context);
    return atLeast(risk, 'medium') ? { action: own, risk } : [];
  });
}

/** Undefined where no file tells: `make` also reads files of other names. */
function tasksOf(runner: string, project: ProjectFacts): string[] | undefined {
  if (runner !== 'make') return (project.scripts ?? []).map(([name]) => name);
  return project.has('Makefile') ? project.targetsOf('Makefile') : undefined;
}
