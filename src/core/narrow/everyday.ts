// What a grant is needed for where no history tells: the everyday work of such a project.
import { unique } from '../base/collections.ts';
import type { Steps } from '../base/steps.ts';
import { type Action, shell } from '../model/action.ts';
import type { Context } from '../model/agent.ts';
import type { RuleGrant } from '../model/grant.ts';
import { programName } from '../shell/programs.ts';
import { coversEverything } from '../witness/candidates.ts';
import { ProjectFacts } from '../witness/project-facts.ts';
import {
  type EverydayTool,
  everydayHosts,
  everydayTools,
  subcommandUses,
} from './everyday-tools.ts';
import { type Counted, HABIT, type Need, isHarmless, wasRunOften } from './needs.ts';

const DAILY_USES = 50;

/**
 * They count as habits. Not all of them are allowed by the grant. With `programs`, only the uses of
 * those.
 */
export function everydayNeeds(
  grant: RuleGrant,
  context: Context,
  programs?: ReadonlySet<string>,
): Need[] {
  const project = new ProjectFacts(context);
  const tools = toolsUnder(grant, project).filter(({ program }) => programs?.has(program) ?? true);
  const commands = tools.flatMap((tool) =>
    tool.uses(project).map((use) => needOf(`${tool.program} ${use}`)),
  );
  const others = programs
    ? []
    : [...namedUses(grant), ...otherActions(grant, project).map(asHabit)];
  return [...commands, ...others].filter(({ action }) => isHarmless(action, context));
}

const asHabit = (action: Action): Need => ({ action, uses: HABIT });

/** The text that each of its commands starts with. */
function startsOf({ targets }: RuleGrant): string[] {
  const starts = targets.flatMap((target) =>
    target.kind === 'shell' ? target.pieces.slice(0, 1) : [],
  );
  return unique(starts.map((start) => start.trim()));
}

/** Who wrote `git rm *`, or listed several commands in one rule, has said what the work needs. */
function namedUses(grant: RuleGrant): Need[] {
  const starts = startsOf(grant).filter((start) => start !== '');
  const subcommands = starts.filter((start) => start.includes(' '));
  const own = subcommandUses().filter((use) => subcommands.some((start) => use.startsWith(start)));
  const listed = starts.length > 1 ? starts : [];
  return [...own, ...listed].map(needOf);
}

function otherActions({ targets }: RuleGrant, project: ProjectFacts): Action[] {
  if (targets.some(({ kind }) => kind === 'fetch')) {
    return everydayHosts(project).map((host) => ({ kind: 'fetch', url: `https://${host}/` }));
  }
  return targets.some(({ kind }) => kind === 'edit') ? [{ kind: 'edit', path: 'README.md' }] : [];
}

function toolsUnder(grant: RuleGrant, project: ProjectFacts): EverydayTool[] {
  const starts = startsOf(grant);
  if (starts.length === 0) return [];
  const tools = everydayTools();
  if (coversEverything(grant)) return tools.filter((tool) => tool.isUsed(project));

  // `.venv/bin/python` has the uses of `python`.
  const programs = unique(starts.map((start) => start.split(' ')[0] ?? ''));
  return programs.flatMap((program) => {
    const tool = tools.find((each) => programName(each.program) === programName(program));
    return tool ? { ...tool, program } : [];
  });
}

function needOf(use: string): Need {
  const standIn = use.split(' ').findIndex((word) => word.startsWith('{'));
  return {
    action: shell(use.replace(/[{}]/g, '')),
    uses: HABIT,
    fixedWords: standIn < 0 ? undefined : standIn,
  };
}

/**
 * Of the programs under these rules. Who runs one this often will soon want its other everyday uses
 * too.
 */
export function* programsInDailyUse(
  rules: readonly RuleGrant[],
  calls: readonly Counted[],
  context: Context,
): Steps<Set<string>> {
  const project = new ProjectFacts(context);
  const tools = rules.flatMap((grant) => toolsUnder(grant, project));
  const daily = new Set<string>();
  for (const program of unique(tools.map((tool) => tool.program))) {
    if (yield* wasRunOften(program, DAILY_USES, calls, context)) daily.add(program);
  }
  return daily;
}
