import { once } from '../base/memo.ts';
import { listSome } from '../base/wording.ts';
import { type Grant, agentOf, isAllow, isInline, leaningOf } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, isCode, isDatabase } from '../model/source.ts';
import { freshWord, samplesOf } from '../witness/samples.ts';
import { BY_HAND, type Fix, checked, edited, isGuard } from './fix.ts';
import { literal } from './literal.ts';
import { isWithin, unitsOf, withoutGrants } from './removal.ts';
import { Refusal, applySplices } from './splice.ts';

/** Whether it gives anything that could be taken back. Bulk actions leave all else alone. */
export function isRevocable(grant: Grant): boolean {
  if (grant.source.scope === 'managed' || grant.source.agent.id === 'grantwatch') return false;
  if (whyByHand(grant)) return false;
  if (grant.role === 'marker' || isGuard(grant)) return false;
  if (isDatabase(grant.source)) return grant.role === 'rule' && !grant.source.kind.excerpt;
  return grant.role !== 'switch' || leaningOf(grant) > 0;
}

/** Why no fix takes it back although it grants something, and what a person can do. */
export function whyByHand(grant: Grant): string | undefined {
  const { plugin, agent, launch } = grant.source;
  if (launch) return BY_HAND;
  if (plugin?.origin !== 'installed') {
    if (grant.role === 'entry') return grant.row.byHand;
    const isInText = isCode(grant.source) || isInline(grant);
    return isInText ? 'It is part of a program or prompt. Edit or delete the file.' : undefined;
  }
  const how = agent.plugins?.howToDisable(plugin.name);
  return `It comes with an installed plugin, whose next update would undo an edit. To be rid of it, ${how}`;
}

/** Removes grants of one source. */
export function revocation(policy: Policy, grants: readonly [Grant, ...Grant[]]): Fix {
  const [{ source }] = grants;
  const guard = grants.find(isGuard);
  if (guard) {
    throw new Refusal(
      `${guard.text} is a guard, and removing it would widen what ${agentOf(guard).name} may do.`,
    );
  }

  const reason = grants.map(whyByHand).find(Boolean);
  if (reason) throw new Refusal(reason);

  const text = takenBack(policy, source, grants);
  checkExactlyRemoved(source, edited(source, text), grants);
  return checked(policy, source, text);
}

/** An allow that only says the default is turned into a question. All else is deleted. */
function takenBack(policy: Policy, source: Source, grants: readonly Grant[]): string {
  const rest = once(() => {
    const staying = source.grants.filter((grant) => !grants.includes(grant));
    return policy.agent.compile(staying, policy.context);
  });
  const splices = grants.flatMap((grant) => {
    if (!isAllow(grant) || grant.toAsk === undefined) return [];
    const samples = samplesOf(grant, freshWord(source.grants), policy.context);
    const isCovered =
      samples.length > 0 && samples.every((each) => rest()(each).because.length > 0);
    return isCovered ? [] : { ...grant.node.span, text: literal(grant.toAsk, source) };
  });
  if (splices.length === 0) return withoutGrants(source, grants);

  const asking = edited(source, applySplices(source.text, splices));
  const going = new Set(grants.map(({ identity }) => identity));
  return withoutGrants(
    asking,
    asking.grants.filter(({ identity }) => going.has(identity)),
  );
}

/** Refuses an edit that takes other grants along, or leaves a twin of one that was to go. */
function checkExactlyRemoved(before: Source, after: Source, removed: readonly Grant[]): void {
  const unclaimed = countByIdentity(after.grants);
  const lost: string[] = [];
  for (const { identity, text } of meantToStay(before, removed)) {
    const count = unclaimed.get(identity) ?? 0;
    if (count > 0) unclaimed.set(identity, count - 1);
    else lost.push(text);
  }
  if (lost.length > 0) {
    throw new Refusal(
      `It cannot be removed by itself, since the same text also gives ${listSome(lost)}. Edit the file by hand.`,
    );
  }

  const survivor = removed.find(({ identity }) => unclaimed.get(identity));
  if (survivor) {
    throw new Refusal(
      `${survivor.text} would still be there, since the file sets it twice. Edit the file by hand.`,
    );
  }
}

function countByIdentity(grants: readonly Grant[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { identity } of grants) counts.set(identity, (counts.get(identity) ?? 0) + 1);
  return counts;
}

function meantToStay(source: Source, removed: readonly Grant[]): Grant[] {
  const units = unitsOf(removed);
  // A list that limits as well as allows only gets shorter.
  const isHolder = ({ role, node }: Grant): boolean =>
    role === 'marker' || (role === 'limit' && removed.some((grant) => grant.node.parent === node));
  return source.grants.filter(
    (grant) => !isHolder(grant) && !removed.includes(grant) && !isWithin(grant.node, units),
  );
}
