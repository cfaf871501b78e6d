// Judges one tool call, by the steps in docs/gate.md. It reads, and changes nothing.
import { unique } from '../../core/base/collections.ts';
import { once } from '../../core/base/memo.ts';
import { contains, resolve } from '../../core/base/paths.ts';
import { worstFirst } from '../../core/base/risk.ts';
import type { Call, Hold, Write } from '../../core/calls/call.ts';
import { type Cause, causesOfListing, isUnparsed } from '../../core/hazards/assess.ts';
import { withinTime } from '../../core/matching/bounded.ts';
import type { Action, Site, Surroundings } from '../../core/model/action.ts';
import { isForUser } from '../../workspace/errors.ts';
import { realPath } from '../../workspace/machine.ts';
import type { Mode } from '../settings.ts';
import { trustedPatterns } from '../trust.ts';
import { causesIn, holdFor, isHeld, readingsOf } from './by-mode.ts';
import { causesOfCheckouts } from './checked-out-files.ts';
import { inTime, inspectionOf, lookFor } from './closer-look.ts';
import type { Demands } from './demands/demand.ts';
import { holdsForDemands } from './demands/holds.ts';
import type { Inspection } from './inspect.ts';
import type { Names } from './named-note.ts';
import type { OwnCommands } from './own-commands.ts';
import { screen } from './screen.ts';
import { isTrusted, patternsToTrust } from './trusted.ts';

export interface Judging {
  mode: Mode;
  demands: Demands;
  /** Holds the hook's own code. */
  programFolder: string;
  /** The event is long enough to need a time limit. */
  isLong: boolean;
  /** One of the site's folder, to serve many calls. By default each call has its own. */
  inspection?: Inspection;
  /** A quicker way than an inspection to learn which files the settings name. */
  names?: () => Promise<Names>;
}

export interface Judgement extends Hold {
  /** With these patterns trusted, the call would pass. */
  toTrust?: string[];
}

type Inspect = () => Promise<Inspection>;

const JUDGING_MS = 3000;

export async function judge(
  call: Call,
  site: Site,
  judging: Judging,
): Promise<Judgement | undefined> {
  const { mode, demands, programFolder, isLong } = judging;
  const bounded = <T>(work: () => T): T => (isLong ? withinLimit(work) : work());
  const inspect = once(async () => judging.inspection ?? inspectionOf(site.folder));

  const { holds, writes, doubts } = bounded(() => screen(call, site, programFolder));
  if (holds.some(({ outcome }) => outcome === 'deny')) return combined(holds);
  const others = writes.filter(
    (write) => !doubts.writes.includes(write) && contains(site.folder, write.path),
  );
  const writesFiles = others.length + doubts.writes.length > 0;
  const names = writesFiles ? await (judging.names ?? inspect)() : undefined;
  doubts.writes.push(...others.filter(({ path }) => names?.isNamed(path)));
  if (doubts.writes.length + doubts.servers.length > 0) {
    holds.push(...(await inTime((await inspect()).holds(doubts, names))));
  }

  const causes = bounded(() => allCauses(call, site, demands.own));
  if (demands.list.length > 0) {
    const doing = { agent: call.agent.id, actions: allActions(call, writes, site), causes };
    holds.push(...bounded(() => holdsForDemands(doing, demands.list, site)));
  }

  const goesByRisk = mode === 'risky' || mode === 'careful';
  const standing = goesByRisk ? await whatStands(causes, mode, site, inspect) : causes;
  const forItsRisk = holdFor(standing, mode);
  if (!forItsRisk) return combined(holds);
  if (holds.length > 0 || !goesByRisk) return combined([...holds, forItsRisk]);

  const held = standing.filter((cause) => isHeld(cause, mode) || isUnparsed(cause));
  return { ...forItsRisk, toTrust: patternsToTrust(held, site) };
}

function withinLimit<T>(work: () => T): T {
  const result = withinTime(JUDGING_MS, () => ({ value: work() }));
  if (!result) throw new Error('it took too long');
  return result.value;
}

function allCauses(call: Call, site: Site, { listed, unread }: OwnCommands): Cause[] {
  const perhapsListed = unread.flatMap(({ programs, reason }) =>
    call.actions.flatMap((action) => causesOfListing(action, programs, reason)),
  );
  const checkouts = call.actions.flatMap((action) => causesOfCheckouts(action, site));
  return [
    ...causesIn(call, { ...site, extraDangerousCommands: listed }),
    ...perhapsListed,
    ...checkouts,
  ];
}

/** With each file that the call is seen to write, and with the file that a link leads a read to. */
function allActions(call: Call, writes: readonly Write[], site: Site): Action[] {
  const behindLinks = call.actions.flatMap((action) =>
    action.kind === 'read' ? { ...action, path: realPath(resolve(action.path, site)) } : [],
  );
  const edits = writes.map(({ path }): Action => ({ kind: 'edit', path }));
  return [...readingsOf(call, site), ...behindLinks, ...edits];
}

/** The causes that a person does not trust, as they turn out to be on a look. */
async function whatStands(
  causes: Cause[],
  mode: Mode,
  site: Site,
  inspect: Inspect,
): Promise<Cause[]> {
  // A lease push is rated for a work branch, and only a look tells whether it is of one.
  const isInQuestion = (cause: Cause): boolean =>
    isHeld(cause, mode) || lookFor(cause.concern) === 'git-lease-push';
  if (!causes.some(isInQuestion)) return causes;

  const patterns = patternsIn(site);
  const untrusted = causes.filter((cause) => !isTrusted(cause, patterns, site));
  const afterLook = async (cause: Cause): Promise<Cause> => {
    if (!isInQuestion(cause) || !lookFor(cause.concern)) return cause;
    return { ...cause, concern: await (await inspect()).lookAt(cause, site) };
  };
  return Promise.all(untrusted.map(afterLook));
}

/** A damaged file trusts nothing. `gate status` names it. */
function patternsIn(site: Site): string[] {
  try {
    return trustedPatterns(site);
  } catch (error) {
    if (isForUser(error)) return [];
    throw error;
  }
}

/** Whether the mode wants a person for this call, by its rating alone. */
export const byMode = (call: Call, mode: Mode, surroundings: Surroundings): Hold | undefined =>
  holdFor(causesIn(call, surroundings), mode);

/** A refusal wins. Several reasons to ask are all given. */
export function combined(holds: readonly Hold[]): Hold | undefined {
  const refusal = holds.find(({ outcome }) => outcome === 'deny');
  if (refusal) return refusal;

  const sorted = [...holds].sort(worstFirst);
  const [worst] = sorted;
  if (!worst) return undefined;
  const reasons = unique(sorted.map(({ reason }) => reason));
  const isSaidElsewhere = (reason: string): boolean =>
    reasons.some((other) => other !== reason && other.includes(reason));
  const given = sorted.filter(({ reason }) => !isSaidElsewhere(reason));
  return {
    ...worst,
    reason: unique(given.map(({ reason }) => reason)).join('; '),
    outline: outlineOf(given),
    changes: holds.flatMap(({ changes = [] }) => changes),
  };
}

function outlineOf(holds: readonly Hold[]): Hold['outline'] {
  const items = unique(holds.flatMap(({ outline }) => outline?.items ?? []));
  const leads = unique(holds.map(({ outline, reason }) => outline?.lead ?? reason));
  return items.length > 0 ? { lead: leads.join('; '), items } : undefined;
}
