import { groupBy } from '../base/collections.ts';
import { type Risk, worse } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import type { Decision } from '../model/agent.ts';
import { type Grant, type Switch, type SwitchGrant, dangerOf, levelOf } from '../model/grant.ts';
import { type Policy, weightOf } from '../model/policy.ts';
import { describeWitness } from '../witness/phrases.ts';
import type { Witness } from '../witness/search.ts';
import type { Comparison, Widening } from './comparison.ts';
import { probes } from './probes.ts';

/** Where a switch stands in one version of a policy. A level is a place in the switch's order. */
interface Position {
  /** The grant that the agent goes by. Absent where the switch is unset. */
  obeyed?: SwitchGrant;
  level: number;
  /** The same, or a grant at least as loose that only other versions of the agent obey. */
  loosest?: SwitchGrant;
  loosestLevel: number;
}

/** One switch that differs between the two versions. */
interface Change {
  name: string;
  row: Switch;
  /** Its grants that were removed, then those that were added. */
  grants: SwitchGrant[];
  then: Position;
  now: Position;
}

const isSwitch = (grant: Grant): grant is SwitchGrant => grant.role === 'switch';
const nameOf = ({ key, owner = '' }: Grant): string => `${key} ${owner}`;

/** Modes and switches that moved up their order. */
export function looserSwitches(comparison: Comparison): Widening[] {
  const changed = [...comparison.removed, ...comparison.added].filter(isSwitch);
  return [...groupBy(changed, nameOf)].flatMap(([name, grants]) => {
    if (grants.every((grant) => comparison.wentWithFile(grant))) return [];

    const change = changeOf(name, grants, comparison);
    const witness = witnessOf(change, comparison);
    if (!witness && !rises(change)) return [];
    if (opensNothing(change.row, comparison)) return [];

    const proof = witness && isDueTo(change, witness, comparison) ? witness : undefined;
    return wideningOf(change, proof, comparison);
  });
}

function changeOf(name: string, grants: SwitchGrant[], { before, after }: Comparison): Change {
  const { row } = grants.at(-1) as SwitchGrant;
  // A stronger file that overrides the value on this machine does not undo the change for others.
  const reach = Math.max(...grants.map(({ source }) => weightOf(source)));
  const settingsIn = (policy: Policy): SwitchGrant[] =>
    policy.grants
      .filter(isSwitch)
      .filter((grant) => nameOf(grant) === name && weightOf(grant.source) <= reach);

  const then = positionOf(row, settingsIn(before));
  const now = positionOf(row, settingsIn(after));
  return { name, row, grants, then, now };
}

function positionOf(row: Switch, grants: readonly SwitchGrant[]): Position {
  const obeyed = grants.findLast(({ ignored }) => !ignored);
  const level = levelOf(row, obeyed?.value ?? row.unset);

  const above = grants.findLast(({ ignored, value }) => ignored && levelOf(row, value) >= level);
  if (above) return { obeyed, level, loosest: above, loosestLevel: levelOf(row, above.value) };
  return { obeyed, level, loosest: obeyed, loosestLevel: level };
}

/** Whether both values have a place in the switch's order. */
const isOrdered = ({ row, then, now }: Change): boolean =>
  [then.obeyed, now.obeyed].every((grant) => !grant || row.order.includes(grant.value));

function rises(change: Change): boolean {
  const { then, now } = change;
  return isOrdered(change) && (now.level > then.level || now.loosestLevel > then.loosestLevel);
}

function witnessOf(change: Change, comparison: Comparison): Witness | undefined {
  const { row, then, now } = change;
  if (now.loosest?.ignored) return undefined;
  const search = (counts: (decision: Decision) => boolean): Witness | undefined =>
    comparison.witness(probes(comparison.after.context), counts);

  // What a new rule allows is reported with that rule.
  const isNewRule = (grant: Grant): boolean =>
    grant.role === 'rule' && comparison.added.includes(grant);
  if (rises(change)) return search(({ because }) => !because.some(isNewRule));

  // Where the order cannot tell, only an action that the new value allows makes it a widening.
  const isFirstMode = !then.loosest && row.mode === true && now.obeyed?.value !== true;
  if (isOrdered(change) && !isFirstMode) return undefined;
  return search(
    ({ verdict, because }) => verdict === 'allow' && because.some((grant) => grant === now.obeyed),
  );
}

/** Whether other settings make the switch moot. */
const opensNothing = ({ opens }: Switch, comparison: Comparison): boolean =>
  opens !== undefined && !comparison.witness([{ action: opens, risk: 'safe' }]);

/** Whether the witness shows this change, and not another that came with it. */
function isDueTo(
  { name, row, grants }: Change,
  witness: Witness,
  { added, removed }: Comparison,
): boolean {
  const isOnlyChange = grants.length === added.length + removed.length;
  const causes = [...witness.then.because, ...witness.now.because];
  return row.mode === true || isOnlyChange || causes.some((grant) => nameOf(grant) === name);
}

function wideningOf(change: Change, proof: Witness | undefined, comparison: Comparison): Widening {
  const { grants, then, now } = change;
  const current = comparison.added.find((grant) => grant === now.loosest);
  const gone = grants.find((grant) => comparison.removed.includes(grant));
  const old = gone ?? then.loosest;
  const { source, span } = current ?? comparison.spotOf(old ?? (grants[0] as SwitchGrant));
  return {
    source,
    span,
    before: old,
    after: current,
    witness: proof?.action,
    risk: riskOf(change, proof),
    detail: detailOf(change, proof, current),
    safer: old && comparison.removed.includes(old) ? `go back to ${old.text}` : 'remove it',
  };
}

function riskOf({ row, now }: Change, proof: Witness | undefined): Risk {
  if (now.loosest?.ignored) return 'medium';
  const danger = now.loosest && dangerOf(now.loosest);
  const own = worse(danger?.risk ?? row.risk ?? 'low', 'low');
  return proof?.now.verdict === 'allow' ? worse(own, proof.risk) : own;
}

function detailOf(
  { row, now }: Change,
  proof: Witness | undefined,
  current: Grant | undefined,
): string {
  const danger = now.loosest && dangerOf(now.loosest);
  const meaning = lowerFirst(danger?.reason ?? row.loosened);
  if (proof) return `${meaning}; ${describeWitness(proof, true)}`;
  if (now.loosest?.ignored) return `${meaning}, wherever it is obeyed (${now.loosest.ignored})`;
  if (current) return meaning;

  const fallback = String(now.obeyed?.value ?? row.unset);
  return `${meaning}, since it falls back to ${fallback}`;
}
