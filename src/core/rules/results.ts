// What an audit hands to reports and to the editor. Every text in it is masked.
import { shortHash } from '../base/hash.ts';
import type { Place } from '../base/paths.ts';
import { type Risk, worstFirst } from '../base/risk.ts';
import type { Widening } from '../drift/index.ts';
import type { Action } from '../model/action.ts';
import type { Grant } from '../model/grant.ts';
import { type Located, locate } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import { type RuleId, RULE_IDS } from '../model/rule-ids.ts';
import type { Source } from '../model/source.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import type { Rating } from '../witness/rating.ts';
import type { Observation } from './rule.ts';

export type MaskedAction = {
  [Kind in Action as Kind['kind']]: {
    [Field in keyof Kind]: Field extends 'kind' ? Kind[Field] : Masked;
  };
}[Action['kind']];

export interface Finding extends Located {
  rule: RuleId;
  risk: Risk;
  title: Masked;
  detail: Masked;
  safer?: Masked;
  witness?: MaskedAction;
  grant?: Grant;
  widening?: Widening;
  /** The policy in which it was found, against which a fix is checked. */
  policy: Policy;
}

export interface RatedGrant extends Located {
  id: string;
  grant: Grant;
  risk: Risk;
  reason: Masked;
  policy: Policy;
}

export interface Audit {
  place: Place;
  sources: Source[];
  /** How many more there are, which `exclude` leaves out. */
  excluded: number;
  grants: RatedGrant[];
  /** Worst first. */
  findings: Finding[];
}

function maskAction(action: Action): MaskedAction {
  return Object.fromEntries(
    Object.entries(action).map(([field, value]) => [field, field === 'kind' ? value : mask(value)]),
  ) as MaskedAction;
}

export function publish(
  rule: RuleId,
  observation: Observation,
  policy: Policy,
  place: Place,
): Finding {
  const { risk, title, detail, safer, witness, grant, widening } = observation;
  const { source, span, path, line, column } = locate(observation, place);
  return {
    source,
    span,
    path,
    line,
    column,
    rule,
    risk,
    policy,
    grant,
    widening,
    title: mask(title),
    detail: mask(detail),
    safer: safer === undefined ? undefined : mask(safer),
    witness: witness && maskAction(witness),
  };
}

/** `seen` counts the grants of the source that are alike, so that each has an id of its own. */
export function publishGrant(
  grant: Grant,
  { risk, reason }: Rating,
  policy: Policy,
  place: Place,
  seen: Map<string, number>,
): RatedGrant {
  const { source, span, path, line, column } = locate(grant, place);
  const name = `${path}\n${grant.identity}`;
  const earlier = seen.get(name) ?? 0;
  seen.set(name, earlier + 1);
  return {
    source,
    span,
    path,
    line,
    column,
    id: shortHash(`${name}\n${earlier}`),
    grant,
    risk,
    reason: mask(reason),
    policy,
  };
}

export const byImportance = (a: Finding, b: Finding): number =>
  worstFirst(a, b) ||
  RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule) ||
  (a.path < b.path ? -1 : a.path > b.path ? 1 : a.span.start - b.span.start);

/** A second finding about a grant adds nothing where it only names the same harm again. */
export const addsTo = (lead: Finding, other: Finding): boolean =>
  other.rule !== lead.rule &&
  !(
    lead.widening &&
    [
      'dangerous-grant',
      'unrestricted',
      'safety-off',
      'runs-command',
      'local-widens',
      'unreadable',
      'mcp-unpinned',
    ].includes(other.rule)
  );

export const messageOf = ({ title, detail }: Finding): string => `${title}: ${detail}`;

/** The findings about one grant or one spot, which people should see as one. The leading one is first. */
export type Problem = [Finding, ...Finding[]];

export function problemsOf(findings: readonly Finding[]): Problem[] {
  const problems = new Map<string, Problem>();
  for (const finding of findings) {
    // Several lost guards, or the failures of one expectation in several agents, can share a spot.
    const apart =
      finding.rule === 'expectation-failed' ||
      (finding.widening && !finding.grant && !finding.widening.parts)
        ? finding.title
        : '';
    const key = `${finding.source.path} ${(finding.grant?.source === finding.source ? finding.grant : finding).span.start} ${apart}`;
    const group = problems.get(key);
    if (!group) problems.set(key, [finding]);
    // What changed says more than what is wrong with it, and `local-widens` says least.
    else if (finding.rule === 'widened' && group[0].rule !== 'widened') {
      group.unshift({ ...finding, risk: group[0].risk });
    } else group.push(finding);
  }
  return [...problems.values()];
}
