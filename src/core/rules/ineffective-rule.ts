import { once } from '../base/memo.ts';
import { oneByOne } from '../base/steps.ts';
import { type Grant, isGuardRule, leaningOf } from '../model/grant.ts';
import { type Spot, inProject } from '../model/source.ts';
import { disguised, oddlySpaced } from './ineffective/characters.ts';
import { cutOff } from './ineffective/cut-off.ts';
import { unlessDoubled } from './ineffective/doubled.ts';
import { overruled } from './ineffective/overruled.ts';
import type { Remark } from './ineffective/remark.ts';
import { type Observation, type Rule, type Scene, about } from './rule.ts';

export const ineffectiveRule: Rule = {
  id: 'ineffective-rule',
  summary: 'A rule does not do what it appears to',
  *check(scene) {
    const { policy, grants } = scene;
    const loaded = grants.filter(({ source }) => policy.loads(source));
    const hasGuards = !policy.agent.additive || policy.grants.some(isGuardRule);
    return [
      ...slipsIn(scene),
      ...unloadedFiles(scene),
      ...(yield* oneByOne(loaded, (grant): Observation | [] => {
        const remark = remarkOn(grant, scene, hasGuards);
        return remark ? { ...about(grant), ...remark } : [];
      })),
    ];
  },
};

function remarkOn(grant: Grant, scene: Scene, hasGuards: boolean): Remark | undefined {
  const remark = disguised(grant) ?? oddlySpaced(grant) ?? ignored(grant);
  if (remark) return remark;
  if (grant.role !== 'rule' || grant.dead) return undefined;
  return cutOff(grant, scene) ?? (hasGuards ? overruled(grant, sceneFor(grant, scene)) : undefined);
}

const sceneFor = ({ persona }: Grant, scene: Scene): Scene =>
  persona === undefined ? scene : { ...scene, policy: scene.policy.as(persona) };

const placeOf = ({ source, span }: Spot): string => `${source.path} ${span.start}`;

/** What the readers noticed in each source, and what the agent notices once they are merged. */
function slipsIn({ policy, sources, grants, concerns }: Scene): Observation[] {
  const grantsByPlace = once(() => new Map(grants.map((grant) => [placeOf(grant), grant])));
  const slips = [
    ...sources.flatMap((source) => source.slips.map((slip) => ({ ...slip, source }))),
    ...(policy.agent.slips?.(policy.grants, policy.context) ?? []),
  ];
  return slips
    .filter((slip) => concerns(slip) && sources.some(({ path }) => path === slip.source.path))
    .map((slip) => unlessDoubled({ ...slip, grant: grantsByPlace().get(placeOf(slip)) }));
}

/** A file that a broken neighbour takes with it is named by `unreadable`. */
function unloadedFiles({ policy, sources }: Scene): Observation[] {
  return sources.flatMap((source) => {
    const [first] = source.grants;
    const reason = policy.skipped.get(source);
    if (!first || reason === undefined || source.kind.format.id === 'rules') return [];
    return {
      source,
      span: first.span,
      risk: source.grants.some(isGuardRule) ? 'medium' : 'low',
      title: 'this whole file does nothing',
      detail: reason,
    };
  });
}

function ignored(grant: Grant): Remark | undefined {
  if (!grant.ignored) return undefined;
  if (grant.role !== 'switch') return { risk: 'low', detail: grant.ignored };
  if (grant.value === false && grant.row.unset === false) return undefined;

  const isProjectGuard = leaningOf(grant) < 0 && inProject(grant.source) && !grant.owner;
  return { risk: isProjectGuard ? 'medium' : 'low', detail: grant.ignored };
}
