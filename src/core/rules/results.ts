// What an audit hands to reports and to the editor. Every text in it is masked.
import { shortHash } from '../base/hash.ts';
import { memoize } from '../base/memo.ts';
import type { Place } from '../base/paths.ts';
import { type Risk, worstFirst } from '../base/risk.ts';
import type { Widening } from '../drift/index.ts';
import type { Node } from '../formats/tree.ts';
import type { Action } from '../model/action.ts';
import type { Grant } from '../model/grant.ts';
import { type Located, locate, positionOf, shownPath } from '../model/located.ts';
import { type PluginLabel, describePlugin } from '../model/plugin.ts';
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
  speaksFor?: Observation['speaksFor'];
  /** The reason that a person gave for accepting it. */
  acceptedBecause?: Masked;
  plugin?: PluginLabel;
  /** The policy in which it was found, against which a fix is checked. */
  policy: Policy;
}

export interface RatedGrant extends Located {
  id: string;
  grant: Grant;
  risk: Risk;
  reason: Masked;
  plugin?: PluginLabel;
  policy: Policy;
}

/** An entry of `accepted` that no finding matches any more. */
export interface StaleAcceptance extends Located {
  node: Node;
  about: Masked;
}

/** By the agent's own rules, only with the gate, or not, since a guard is missing. */
export type Held = 'rules' | 'gate' | 'no';

/** How one recorded protection stands in one agent. */
export interface Holding {
  name: string;
  agent: string;
  held: Held;
}

export interface Audit {
  place: Place & { repository?: string };
  sources: Source[];
  /** The plugin of each source that is part of one. */
  plugins: ReadonlyMap<Source, PluginLabel>;
  /** How many more there are, which `exclude` leaves out. */
  excluded: number;
  grants: RatedGrant[];
  /** Worst first. */
  findings: Finding[];
  /** The findings that are accepted, and so fail no run. */
  accepted: Finding[];
  /** Known only where every rule has run. */
  stale: StaleAcceptance[];
  protections: Holding[];
}

export function maskAction(action: Action): MaskedAction {
  return Object.fromEntries(
    Object.entries(action).map(([field, value]) => [field, field === 'kind' ? value : mask(value)]),
  ) as MaskedAction;
}

const PREDICTING: readonly RuleId[] = [
  'widened',
  'safety-off',
  'unrestricted',
  'expectation-failed',
  'dangerous-grant',
  'runs-command',
  'ineffective-rule',
];

/** Whether it says what the agent will do. What a server's entry holds is plain to see. */
function isPrediction(rule: RuleId, { grant, widening }: Observation): boolean {
  const subject = grant ?? widening?.after ?? widening?.before;
  return PREDICTING.includes(rule) && subject?.owner === undefined;
}

export function publish(
  rule: RuleId,
  observation: Observation,
  policy: Policy,
  place: Place,
): Finding {
  const { risk, title, detail, safer, witness, grant, widening, speaksFor } = observation;
  const { source, span, path, line, column } = locate(observation, place);
  const basis = isPrediction(rule, observation) ? policy.agent.unmeasured : undefined;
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
    speaksFor,
    title: mask(title),
    detail: mask(basis ? `${detail}; ${basis}` : detail),
    safer: safer === undefined ? undefined : mask(safer),
    witness: witness && maskAction(witness),
  };
}

/** Thousands of grants share a few reasons. */
const maskedReason = memoize(mask);

/** Publishes the grants of one source in one policy. */
export function grantPublisher(
  source: Source,
  policy: Policy,
  place: Place,
): (grant: Grant, rating: Rating) => RatedGrant {
  const path = shownPath(source, place);
  const name = `${path}${source.launch?.name ?? ''}\n`;
  // Grants that are alike are numbered, so that each has an id of its own.
  const seen = new Map<string, number>();

  return (grant, { risk, reason }) => {
    const { span, identity } = grant;
    const { line, column } = positionOf(grant);
    const earlier = seen.get(identity) ?? 0;
    seen.set(identity, earlier + 1);
    const id = shortHash(name, identity, `\n${earlier}`);
    return {
      source,
      span,
      path,
      line,
      column,
      id,
      grant,
      risk,
      reason: maskedReason(reason),
      policy,
    };
  };
}

function byPlace(a: Finding, b: Finding): number {
  if (a.path === b.path) return a.span.start - b.span.start;
  return a.path < b.path ? -1 : 1;
}

export const byImportance = (a: Finding, b: Finding): number =>
  worstFirst(a, b) || RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule) || byPlace(a, b);

/** The rules whose harm a widening names by itself. */
const SAID_BY_WIDENING: readonly RuleId[] = [
  'dangerous-grant',
  'unrestricted',
  'safety-off',
  'runs-command',
  'local-widens',
  'unreadable',
  'mcp-unpinned',
];

/** A second finding about a grant adds nothing where it only names the same harm again. */
export function addsTo(lead: Finding, other: Finding): boolean {
  if (other.rule === lead.rule) return false;
  return !lead.widening || !SAID_BY_WIDENING.includes(other.rule);
}

/** Whether it is about a whole file. Its place is that of the worst grant in it. */
export const isAboutFile = ({ widening }: Finding): boolean => widening?.wholeFile === true;

/** The single widenings that a finding stands for. */
export function partsOf({ widening }: Finding): readonly Widening[] {
  if (!widening) return [];
  return widening.parts ?? [widening];
}

export function messageOf({ title, detail, plugin, acceptedBecause }: Finding): string {
  const origin = plugin ? ` (${describePlugin(plugin)})` : '';
  const message = `${title}: ${detail}${origin}`;
  return acceptedBecause ? `${message}. Accepted: ${acceptedBecause}` : message;
}

/** The findings about one grant or spot, which people should see as one. The first one leads. */
export type Problem = [Finding, ...Finding[]];

export function problemsOf(findings: readonly Finding[]): Problem[] {
  const problems = new Map<string, Problem>();
  for (const finding of findings) {
    const key = problemKey(finding);
    const problem = problems.get(key);
    if (!problem) {
      problems.set(key, [finding]);
    } else if (finding.rule === 'widened' && problem[0].rule !== 'widened') {
      // What changed says more than what is wrong with it, so it leads, at the worst risk.
      problem.unshift({ ...finding, risk: problem[0].risk });
    } else {
      problem.push(finding);
    }
  }
  return [...problems.values()];
}

/** Equal for the findings that make one problem. */
function problemKey({ rule, source, span, title, grant, widening }: Finding): string {
  if (widening?.wholeFile) return source.path;
  const { start } = grant?.source === source ? grant.span : span;

  // Several lost guards, or the failures of one expectation in several agents, can share a spot.
  const isLostGuard = widening !== undefined && !widening.parts && !grant;
  const distinction = isLostGuard || rule === 'expectation-failed' ? title : '';
  return `${source.path} ${start} ${distinction}`;
}
