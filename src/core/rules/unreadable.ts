import { listSome } from '../base/wording.ts';
import { isGuardRule } from '../model/grant.ts';
import { type Problem, type Source, inProject, isDropped } from '../model/source.ts';
import type { Observation, Rule, Scene } from './rule.ts';

/** How many of one source's problems are shown. */
const MAX_PROBLEMS = 5;

export const unreadable: Rule = {
  id: 'unreadable',
  summary: 'A source cannot be read, has a syntax error, or is dropped by its agent',
  check: (scene) =>
    scene.sources.flatMap((source) =>
      source.problems.slice(0, MAX_PROBLEMS).map((problem, index) => {
        const guards = index === 0 && isDropped(source) ? guardsOff(source, scene) : [];
        return observe(source, problem, guards);
      }),
    ),
};

function observe(source: Source, problem: Problem, lostGuards: string[]): Observation {
  // Else padding would get a grant past `--fail-on high`.
  const couldHideGrants = problem.pastLimit === true && inProject(source);
  return {
    source,
    span: problem.span,
    risk: lostGuards.length > 0 || couldHideGrants ? 'high' : 'medium',
    title: problem.message.replace(/\.$/, ''),
    detail: consequence(source, problem) + describeLoss(lostGuards),
    safer: problem.outcome && 'repair the file',
  };
}

function describeLoss(guards: string[]): string {
  if (guards.length === 0) return '';
  const subject = guards.length > 1 ? 'these guards are' : 'this guard is';
  return `, so ${subject} off: ${listSome(guards, 5)}`;
}

function consequence({ agent }: Source, { outcome }: Problem): string {
  if (outcome === undefined) return 'Grantwatch cannot tell what it grants';
  return {
    dropped: `${agent.name} ignores the whole file`,
    stops: `${agent.name} does not start`,
    tolerated: 'the rest is audited as far as it can be read',
  }[outcome];
}

/** An error in one Codex rules file also takes the guards of the others. */
function guardsOff(source: Source, { policy }: Scene): string[] {
  const alongWith = [...policy.skipped.keys()].filter(
    ({ kind }) => kind === source.kind && kind.format.id === 'rules',
  );
  return [source, ...alongWith].flatMap(({ grants }) =>
    grants
      .filter(isGuardRule)
      .filter(({ dead }) => !dead)
      .map(({ text }) => text),
  );
}
