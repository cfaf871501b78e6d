// What an audit hands to reports and to the editor. Every text in it is masked.
import type { Action } from './action.ts';
import type { Widening } from './drift/index.ts';
import { Lines, type Position } from './formats/lines.ts';
import type { Span } from './formats/tree.ts';
import type { Grant } from './grant.ts';
import { type Place, below, fromHome } from './paths.ts';
import type { Policy } from './policy.ts';
import { type Risk, worstFirst } from './risk.ts';
import { type Observation, RULE_IDS, type RuleId } from './rules/rule.ts';
import { type Masked, mask, reveal } from './secrets/mask.ts';
import { type Source, inProject } from './source.ts';
import type { Rating } from './witness/rating.ts';

export type MaskedAction = { [Kind in Action as Kind['kind']]: { [Field in keyof Kind]: Field extends 'kind' ? Kind[Field] : Masked } }[Action['kind']];

export interface Located extends Position {
  source: Source;
  span: Span;
  /** Relative to the audited folder, or starting with `~/`. */
  path: string;
}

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

const lines = new WeakMap<Source, Lines>();

export function linesOf(source: Source): Lines {
  let own = lines.get(source);
  if (!own) lines.set(source, (own = new Lines(source.text)));
  return own;
}

export const shownPath = (source: Source, place: Place): string => (inProject(source) && !source.personal ? below(place.folder, source.path) : undefined) ?? fromHome(source.path, place.home);

export function locate({ source, span }: { source: Source; span: Span }, place: Place): Located {
  // A database has no lines. The span is into the text by which the editor shows it.
  return { source, span, path: shownPath(source, place), ...linesOf(source).at(source.kind.format.id === 'database' ? 0 : span.start) };
}

export const whereOf = ({ path, line }: Located): string => `${reveal(path)}:${line}`;

export function maskAction(action: Action): MaskedAction {
  return Object.fromEntries(Object.entries(action).map(([field, value]) => [field, field === 'kind' ? value : mask(value)])) as MaskedAction;
}

export function publish(rule: RuleId, { risk, title, detail, safer, witness, grant, widening, ...spot }: Observation, policy: Policy, place: Place): Finding {
  return { ...locate(spot, place), rule, risk, policy, grant, widening, title: mask(title), detail: mask(detail), safer: safer === undefined ? undefined : mask(safer), witness: witness && maskAction(witness) };
}

/** `seen` counts the grants of the source that are alike, so that each has an id of its own. */
export function publishGrant(grant: Grant, { risk, reason }: Rating, policy: Policy, place: Place, seen: Map<string, number>): RatedGrant {
  const located = locate(grant, place);
  const name = `${located.path}\n${grant.identity}`;
  const earlier = seen.get(name) ?? 0;
  seen.set(name, earlier + 1);
  return Object.assign(located, { id: shortHash(`${name}\n${earlier}`), grant, risk, reason: mask(reason), policy });
}

/** Two FNV-1a hashes side by side. It names things, and protects nothing. */
export function shortHash(text: string): string {
  let [a, b] = [0x811c9dc5, 0x1000193];
  for (let index = 0; index < text.length; index++) {
    a = Math.imul(a ^ text.charCodeAt(index), 0x1000193);
    b = Math.imul(b ^ text.charCodeAt(index), 0x5bd1e995) ^ (b >>> 15);
  }
  return (a >>> 0).toString(16).padStart(8, '0') + (b >>> 16).toString(16).padStart(4, '0');
}

export const byImportance = (a: Finding, b: Finding): number =>
  worstFirst(a, b) || RULE_IDS.indexOf(a.rule) - RULE_IDS.indexOf(b.rule) || (a.path < b.path ? -1 : a.path > b.path ? 1 : a.span.start - b.span.start);

export const messageOf = ({ title, detail }: Finding): string => `${title}: ${detail}`;

/** The findings about one grant or one spot, which people should see as one problem. The leading one is first. */
export function problemsOf(findings: readonly Finding[]): [Finding, ...Finding[]][] {
  const problems = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    // Several lost guards, or the failures of one expectation in several agents, can share a spot.
    const apart = finding.rule === 'expectation-failed' || (finding.widening && !finding.grant && !finding.widening.parts) ? finding.title : '';
    const key = `${finding.source.path} ${(finding.grant?.source === finding.source ? finding.grant : finding).span.start} ${apart}`;
    const group = problems.get(key);
    if (!group) problems.set(key, [finding]);
    // What changed says more than what is wrong with it, and `local-widens` says least.
    else if (finding.rule === 'widened' && group[0].rule !== 'widened') group.unshift({ ...finding, risk: group[0].risk });
    else group.push(finding);
  }
  return [...problems.values()];
}
