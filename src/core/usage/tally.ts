// How often each allow was used, and how much history that rests on.
import { historyFormats } from '../agents/histories.ts';
import { groupBy } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import { contains } from '../base/paths.ts';
import type { Steps } from '../base/steps.ts';
import { count } from '../base/wording.ts';
import { type Action, describeAction } from '../model/action.ts';
import type { Context } from '../model/agent.ts';
import { type Grant, isAllow } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { inProject } from '../model/source.ts';
import type { Gap } from './gap.ts';
import { type PastCall, mayHaveRun } from './past-call.ts';
import { allowFinder } from './uses.ts';

export const DAY = 86_400_000;

/** The calls of a window. Not masked. */
export interface Past {
  /** In milliseconds since 1970. 0 stands for all time. */
  from: number;
  to: number;
  /** Oldest first. */
  calls: PastCall[];
  gaps: Gap[];
}

/** The history that a count rests on. */
export interface Basis {
  calls: number;
  /** From the first of those calls to the end of the window. */
  days: number;
}

export interface Use {
  uses: number;
  lastUsed?: number;
  basis: Basis;
  /** It has no use, and the history would show one. `uses` can be 0 without that. */
  unused: boolean;
}

/** Calls that are alike in all that a decision looks at, and are therefore judged once. */
export interface Repeated {
  agent: string;
  start: string;
  cwd: string;
  action: Action;
  /** Oldest first. */
  calls: PastCall[];
}

export function* groupRepeated(calls: readonly PastCall[]): Steps<Repeated[]> {
  const groups = new Map<string, Repeated>();
  for (const call of calls) {
    const { agent, start, cwd, action } = call;
    const key = `${agent}\0${start}\0${cwd}\0${action.kind}\0${describeAction(action)}`;
    const group = groups.get(key);
    if (group) group.calls.push(call);
    else groups.set(key, { agent, start, cwd, action, calls: [call] });
    yield;
  }
  return [...groups.values()];
}

export function basisOf(calls: readonly PastCall[], to: number): Basis {
  const first = calls[0]?.time ?? to;
  return { calls: calls.length, days: Math.max(1, Math.round((to - first) / DAY)) };
}

/** The folder in which a grant applies. Undefined for a user's that applies in every project. */
export const reachOf = ({ folder, source }: Grant): string | undefined =>
  folder ?? (inProject(source) ? source.folder : undefined);

const isWithin = (reach: string | undefined, start: string | undefined): boolean =>
  reach === undefined || start === undefined || contains(reach, start);

/**
 * Whether a replay can find the grant in use. It cannot for a tool that is no action of ours, nor
 * for a source that is loaded only at times, such as a skill.
 */
export function isCountable(grant: Grant, policy: Policy): boolean {
  if (!isAllow(grant) || grant.targets.length === 0 || grant.phase === 'result') return false;
  if (grant.rule === undefined || grant.ignored !== undefined) return false;
  return !grant.source.optional && policy.loads(grant.source);
}

/** Whether it has no use but those that a replay finds. Search tools use the rules for reads. */
function showsEveryUse(grant: Grant, usedUnseen: readonly Action['kind'][]): boolean {
  if (!isAllow(grant) || grant.concern || grant.test?.cutOff) return false;
  return grant.targets.every(({ kind }) => kind !== 'read' && !usedUnseen.includes(kind));
}

/** Counts the uses of some grants of one policy, which all have the same reach. */
export class Tally {
  private readonly counts = new Map<Grant, { uses: number; lastUsed: number }>();
  private readonly finderAt = memoize((folder) => allowFinder(this.policy, this.contextAt(folder)));

  constructor(
    private readonly policy: Policy,
    private readonly reach: string | undefined,
    private readonly grants: readonly Grant[],
  ) {}

  add({ agent, start, action, calls }: Repeated): void {
    if (agent !== this.policy.agent.id || !isWithin(this.reach, start)) return;
    const ran = calls.filter(mayHaveRun);
    const last = ran.at(-1);
    if (!last) return;

    for (const grant of this.finderAt(this.reach ?? start)(action)) {
      const { uses, lastUsed } = this.counts.get(grant) ?? { uses: 0, lastUsed: 0 };
      this.counts.set(grant, { uses: uses + ran.length, lastUsed: Math.max(lastUsed, last.time) });
    }
  }

  /** Nothing where the agent has no history within the grants' reach. */
  results(past: Past): [Grant, Use][] {
    const bears = ({ agent, start }: PastCall | Gap): boolean =>
      agent === this.policy.agent.id && isWithin(this.reach, start);
    const basis = basisOf(past.calls.filter(bears), past.to);
    if (basis.calls === 0) return [];

    const format = historyFormats.find(({ agent }) => agent === this.policy.agent.id);
    const usedUnseen = format?.usedUnseen?.(this.policy.grants) ?? [];
    const isWhole = !past.gaps.some(bears);
    return this.grants.map((grant) => {
      const counted = this.counts.get(grant);
      const unused = !counted && isWhole && showsEveryUse(grant, usedUnseen);
      return [grant, { uses: 0, ...counted, basis, unused }];
    });
  }

  /** A user's rule for a relative path means another path in each project. */
  private contextAt(start: string): Context {
    const { context } = this.policy;
    if (this.reach !== undefined) return context;
    const repository = contains(context.repository, start) ? context.repository : start;
    return { ...context, folder: start, repository };
  }
}

/** One for each policy and reach among the grants that can be counted. */
export function talliesFor(grants: readonly { grant: Grant; policy: Policy }[]): Tally[] {
  const countable = grants.filter(({ grant, policy }) => isCountable(grant, policy));
  return [...groupBy(countable, ({ grant, policy }) => policy.as(grant.persona))].flatMap(
    ([policy, own]) => {
      const byReach = groupBy(
        own.map(({ grant }) => grant),
        reachOf,
      );
      return [...byReach].map(([reach, alike]) => new Tally(policy, reach, alike));
    },
  );
}

export const describeBasis = ({ calls, days }: Basis): string =>
  `${count(calls, 'call')} over ${count(days, 'day')}`;
