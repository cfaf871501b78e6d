import type { Risk } from '../base/risk.ts';
import type { Steps } from '../base/steps.ts';
import type { Widening } from '../drift/index.ts';
import type { Baselines } from '../drift/moves.ts';
import type { Action } from '../model/action.ts';
import type { Grant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { RuleId } from '../model/rule-ids.ts';
import type { Source, Spot } from '../model/source.ts';
import type { Rater } from '../witness/rating.ts';

/** What a rule reports. Its text is masked when the audit publishes it. */
export interface Observation extends Spot {
  risk: Risk;
  /** What it is about: a grant's text, or `before -> after`. */
  title: string;
  /** What is wrong with it. */
  detail: string;
  safer?: string;
  witness?: Action;
  grant?: Grant;
  widening?: Widening;
  /** Further grants that get no finding of their own. */
  speaksFor?: readonly { grant: Grant; risk: Risk }[];
}

/** One policy, as a rule sees it. */
export interface Scene {
  policy: Policy;
  /** The sources and grants to report on. The policy may hold more. */
  sources: readonly Source[];
  grants: readonly Grant[];
  /** Whether something in a section for one project is to be reported here. */
  concerns: (item: { folder?: string }) => boolean;
  rater: Rater;
  /** The policy as it was. Absent where nothing changed, or where drift is not asked for. */
  baseline?: Policy;
  /** Where only changes are asked for: the baselines of the sources that have changed. */
  onlyChanges?: Baselines;
  /** The local files that git ignores, and that nobody has reviewed. */
  unreviewed: ReadonlySet<string>;
}

export interface RuleDescription {
  id: RuleId;
  /** What a finding means, in one line. */
  summary: string;
}

/** A rule that looks at one policy. */
export interface Rule extends RuleDescription {
  /** Every grant is rated by then. A rule that asks `decide` about each one works in steps. */
  check(scene: Scene): Observation[] | Steps<Observation[]>;
}

export const about = (grant: Grant): Pick<Observation, 'source' | 'span' | 'title' | 'grant'> => ({
  source: grant.source,
  span: grant.span,
  title: grant.text,
  grant,
});

/** The grants that the agent obeys, or that some version of it does. */
export function obeyed({ grants, policy }: Scene): Grant[] {
  const othersLoad = (source: Source): boolean =>
    source.kind.format.id === 'toml' && policy.skipped.has(source);
  return grants.filter(({ source }) => policy.loads(source) || othersLoad(source));
}
