// Takes back what a warning named, from files that may have changed again since.
import { groupBy } from '../core/base/collections.ts';
import { type Risk, atLeast } from '../core/base/risk.ts';
import type { Widening } from '../core/drift/index.ts';
import { type Fix, isGuard } from '../core/fixes/fix.ts';
import { withoutWrongTypes } from '../core/fixes/in-the-way.ts';
import { gateHooksGone, guardingHooksGone, guardsGone } from '../core/fixes/lost-guards.ts';
import { undoing } from '../core/fixes/undo.ts';
import type { Node } from '../core/formats/tree.ts';
import { type Grant, mayGuard } from '../core/model/grant.ts';
import type { Policy } from '../core/model/policy.ts';
import { type Source, isDatabase, isDropped } from '../core/model/source.ts';
import { type Finding, type RatedGrant, partsOf } from '../core/rules/results.ts';
import { Rater } from '../core/witness/rating.ts';
import { type Change, pathOfChange } from './live-diff.ts';

/** A single widening, with the policy that it was found in. */
export interface Part extends Widening {
  policy: Policy;
  /** The risk of the finding that it belongs to. */
  findingRisk: Risk;
  /** Its source before the change, if there was one. */
  earlier?: Source;
}

export interface RevertPlan {
  /** One for each file. */
  fixes: Fix[];
  /** What has to go from VS Code's database. */
  approvals: RatedGrant[];
  /** What the warning named, and the files no longer hold in any form that we know. */
  missed: Part[];
}

/** Every part of the findings, and every other guard that their files have lost. */
export function partsOfChanges(findings: readonly Finding[], changes: readonly Change[]): Part[] {
  const earlierOf = ({ path }: Source): Source | undefined =>
    changes.find((change) => pathOfChange(change) === path)?.before ?? undefined;
  const parts = findings.flatMap((finding) =>
    partsOf(finding).map((part) => ({
      ...part,
      policy: finding.policy,
      findingRisk: finding.risk,
      earlier: earlierOf(part.source),
    })),
  );
  return [...parts, ...changes.flatMap((change) => otherLostGuards(change, parts))];
}

function otherLostGuards(change: Change, parts: readonly Part[]): Part[] {
  const inFile = parts.filter(({ source }) => source.path === pathOfChange(change));
  const [first] = inFile;
  if (!first || !change.before) return [];

  const oldNodes = change.before.grants.map(({ node }) => node);
  const readable = withoutWrongTypes(first.source, oldNodes);
  if (isDropped(readable)) return [];

  const known = new Set(inFile.map(({ before }) => before?.identity));
  return [...guardsGone(change.before, readable), ...guardingHooksGone(change.before, readable)]
    .filter(({ identity }) => !known.has(identity))
    .map((before) => ({
      ...first,
      before,
      after: undefined,
      witness: undefined,
      findingRisk: 'low',
    }));
}

/** What is risky enough, and with it every guard that went. */
export function toWarnOf(parts: readonly Part[], minimumRisk: Risk): Part[] {
  const isRisky = ({ findingRisk }: Part): boolean => atLeast(findingRisk, minimumRisk);
  const losesGuard = ({ before }: Part): boolean =>
    before !== undefined && (isGuard(before) || mayGuard(before));
  return parts.some(isRisky) ? parts.filter((part) => isRisky(part) || losesGuard(part)) : [];
}

/** `named` is what the warning said, and `current` is what the same change amounts to by now. */
export function planRevert(
  named: readonly Part[],
  current: readonly Part[],
  grants: readonly RatedGrant[],
): RevertPlan {
  const chosen = new Set<Part>();
  const missed: Part[] = [];
  for (const part of named) {
    const found = findAgain(part, current);
    if (found.length === 0) missed.push(part);
    for (const each of found) chosen.add(each);
  }

  const fixes: Fix[] = [];
  for (const [, [first, ...others]] of groupBy([...chosen], ({ source }) => source.path)) {
    if (!first || isDatabase(first.source)) continue;
    // A new script no longer runs once what starts it is taken back.
    const { kind, namedBy } = first.source;
    if (
      kind.isScript &&
      !first.earlier &&
      [...chosen].some(({ source }) => source.path === namedBy)
    ) {
      continue;
    }

    const gateHooks = gateHooksTaken(named, first.source.path);
    fixes.push(undoing(first.policy, [first, ...others], first.earlier, gateHooks));
  }
  const added = new Set([...chosen].map(({ after }) => after));
  const approvals = grants.filter(({ grant }) => isDatabase(grant.source) && added.has(grant));
  return { fixes, approvals, missed };
}

/** It goes by the file as the warning saw it, so that a later `gate uninstall` stands. */
function gateHooksTaken(named: readonly Part[], path: string): Node[] {
  const part = named.find(({ source }) => source.path === path);
  return part?.earlier ? gateHooksGone(part.earlier.ownHooks, part.source) : [];
}

function findAgain(part: Part, current: readonly Part[]): Part[] {
  const inFile = current.filter(({ source }) => source.path === part.source.path);
  const same = inFile.filter(
    (other) => isSame(other.after, part.after) || isSame(other.before, part.before),
  );
  if (same.length > 0) return same;

  const wasThere = ({ after }: Part): boolean =>
    part.source.grants.some((grant) => isSame(grant, after));
  return inFile.filter((other) => !wasThere(other) && respells(other, part));
}

const isSame = (a: Grant | undefined, b: Grant | undefined): boolean =>
  a !== undefined && a.identity === b?.identity;

/** Whether a later grant does the job of the one that the warning named. */
function respells({ after: later, policy }: Part, { after: named, witness }: Part): boolean {
  if (!later || later.role !== named?.role) return false;
  if (later.role === 'program' && named.role === 'program') return later.trigger === named.trigger;
  if (later.role === 'switch' || later.role === 'server') {
    return later.key === named.key && later.owner === named.owner;
  }
  if (later.role !== 'rule' || !witness) return false;

  const { verdict, because } = new Rater(policy).alone(later)(witness);
  return verdict === 'allow' && because.includes(later);
}
