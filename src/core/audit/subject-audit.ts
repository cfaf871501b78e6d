// Rates the grants of one policy, and runs the rules over it.
import { extended, gather, groupBy } from '../base/collections.ts';
import { isSamePath } from '../base/paths.ts';
import { type Steps, inStepsOrNot, oneByOne } from '../base/steps.ts';
import type { Baselines } from '../drift/moves.ts';
import { Policy } from '../model/policy.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { type Source, grantsFor } from '../model/source.ts';
import { rules } from '../rules/index.ts';
import { ofLaunch } from '../rules/launches.ts';
import { type Finding, type RatedGrant, grantPublisher, publish } from '../rules/results.ts';
import type { Scene } from '../rules/rule.ts';
import { Rater } from '../witness/rating.ts';
import { atStake, stakesOf } from '../witness/stakes.ts';
import type { SubjectInput } from './subject-input.ts';

export interface Outcome {
  policy: Policy;
  grants: RatedGrant[];
  findings: Finding[];
}

const CHANGE_RULES: readonly RuleId[] = [
  'widened',
  'local-widens',
  'unreadable',
  'secret-in-config',
  'not-audited',
];

export function* auditSubject(input: SubjectInput): Steps<Outcome> {
  const { place, changesOnly, grantsOnly, baselines } = input;
  const scene = sceneOf(input);
  const { policy, rater } = scene;

  const stakes = stakesOf(policy, rater);
  let grants: RatedGrant[] = [];
  for (const [source, own] of groupBy(scene.grants, (grant) => grant.source)) {
    const publishGrant = grantPublisher(source, policy, place);
    const rated = yield* oneByOne(own, (grant) => {
      const rating = rater.rate(grant);
      return publishGrant(grant, stakes ? atStake(grant, rating, stakes) : rating);
    });
    grants = grants.concat(rated);
  }

  let findings: Finding[] = [];
  for (const rule of grantsOnly ? [] : rules) {
    if (changesOnly && !CHANGE_RULES.includes(rule.id)) continue;
    const observations = yield* inStepsOrNot(rule.check(scene));
    const found = yield* oneByOne(observations, (each) => publish(rule.id, each, policy, place));
    findings = findings.concat(found);
  }
  if (stakes && !changesOnly) findings = ofLaunch(findings, stakes, scene, place);
  policy.rest();

  if (changesOnly) findings = findings.filter((finding) => bearsOnChange(finding, baselines));
  return { policy, grants, findings };
}

function sceneOf(input: SubjectInput): Scene {
  const { agent, folder, own, sectionOnly, place, extraDangerousCommands } = input;
  const repository = sectionOnly ? folder : place.repository;
  const context = extended(place, { extraDangerousCommands, folder, repository });
  const policy = new Policy(agent, input.sources, context);

  const concerns = (item: { folder?: string }): boolean => {
    if (item.folder === undefined) return !sectionOnly;
    return isSamePath(item.folder, folder) || isSamePath(item.folder, repository);
  };
  const sources = policy.sources.filter(({ path }) => own.has(path));
  const all = gather(sources, (source) => grantsFor(agent, source));
  return {
    policy,
    concerns,
    sources: sources.map((source) => withoutRepeats(source, input)),
    grants: all.filter((grant) => grant.role !== 'marker' && concerns(grant)),
    rater: new Rater(policy),
    baseline: policyBefore(policy, input.baselines),
    onlyChanges: input.changesOnly ? input.baselines : undefined,
    unreviewed: input.unreviewed,
  };
}

/** What is wrong with a file is told once, and not again for each of its sections or guests. */
function withoutRepeats(source: Source, { agent, sectionOnly }: SubjectInput): Source {
  if (source.kind.guests?.includes(agent)) {
    return { ...source, problems: [], slips: [], secrets: [], blindSpots: [] };
  }
  return sectionOnly ? { ...source, problems: [] } : source;
}

/** The policy as it stands in the baseline, if that is another. */
function policyBefore(policy: Policy, baselines: Baselines): Policy | undefined {
  if (baselines.size === 0) return undefined;

  const stillThere = policy.sources.flatMap((source) => {
    const old = baselines.get(source.path);
    if (old === null) return [];
    return old ?? source;
  });
  const deleted = [...baselines]
    .filter(([path]) => !policy.sources.some((source) => source.path === path))
    .flatMap(([, old]) => old ?? []);
  return policy.with([...stillThere, ...deleted]);
}

/** An old fault is no part of a change, unless it keeps us from telling what the file does. */
function bearsOnChange({ rule, source }: Finding, baselines: Baselines): boolean {
  // Any other credential comes with a grant, whose widening tells of it.
  if (rule === 'secret-in-config') {
    return source.kind.isLogin === true && baselines.has(source.path);
  }
  if (rule !== 'unreadable' || baselines.has(source.path)) return true;
  return source.trouble !== undefined && !source.trouble.outcome;
}
