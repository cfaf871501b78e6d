// Judges one tool call, by the steps in docs/gate.md. It reads, and changes nothing.
import { existsSync } from 'node:fs';
import { CONFIG_PATH } from '../../core/agents/grantwatch/profile.ts';
import { unique } from '../../core/base/collections.ts';
import { once } from '../../core/base/memo.ts';
import { type Place, dirname } from '../../core/base/paths.ts';
import { worstFirst } from '../../core/base/risk.ts';
import type { Call, Hold } from '../../core/calls/call.ts';
import { type Cause, causesOfListing, isUnparsed } from '../../core/hazards/assess.ts';
import { withinTime } from '../../core/matching/bounded.ts';
import type { Site, Surroundings } from '../../core/model/action.ts';
import { isForUser } from '../../workspace/errors.ts';
import { isCheckout } from '../../workspace/repository.ts';
import { readText } from '../../workspace/text-file.ts';
import type { Mode } from '../settings.ts';
import { trustedPatterns } from '../trust.ts';
import { causesIn, holdFor, isHeld } from './by-mode.ts';
import { causesOfCheckouts } from './checked-out-files.ts';
import { inTime, inspectionOf, lookFor, mayListCommands } from './closer-look.ts';
import type { Inspection } from './inspect.ts';
import type { OwnCommands } from './own-commands.ts';
import { screen } from './screen.ts';
import { isTrusted, patternsToTrust } from './trusted.ts';

export interface Judging {
  mode: Mode;
  /** Holds the hook's own code. */
  programFolder: string;
  /** The event is long enough to need a time limit. */
  isLong: boolean;
  /** One of the site's folder, to serve many calls. By default each call has its own. */
  inspection?: Inspection;
}

export interface Judgement extends Hold {
  /** With these patterns trusted, the call would pass. */
  toTrust?: string[];
}

type Inspect = () => Promise<Inspection>;

const JUDGING_MS = 3000;
const NO_OWN_COMMANDS: OwnCommands = { listed: [], unread: [] };

export async function judge(
  call: Call,
  site: Site,
  judging: Judging,
): Promise<Judgement | undefined> {
  const { mode, programFolder, isLong } = judging;
  const bounded = <T>(work: () => T): T => (isLong ? withinLimit(work) : work());
  const inspect = once(async () => judging.inspection ?? inspectionOf(site.folder));

  const { holds, doubts } = bounded(() => screen(call, site, programFolder));
  if (holds.some(({ outcome }) => outcome === 'deny')) return combined(holds);
  if (doubts.writes.length + doubts.servers.length > 0) {
    holds.push(...(await inTime((await inspect()).holds(doubts))));
  }

  const runsCommand = call.actions.some(({ kind }) => kind === 'shell');
  const needsSettings = mode !== 'off' && runsCommand && hasOwnSettings(site);
  const own = needsSettings ? await inTime((await inspect()).ownCommands()) : NO_OWN_COMMANDS;
  const causes = bounded(() => allCauses(call, site, own));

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

/** Whether the user or the project may list dangerous commands of their own. */
function hasOwnSettings({ folder, home }: Place): boolean {
  if (listsCommands(home)) return true;
  for (let at = folder; ; at = dirname(at)) {
    if (listsCommands(at)) return true;
    if (dirname(at) === at || isCheckout(at)) return false;
  }
}

function listsCommands(folder: string): boolean {
  const path = `${folder}/${CONFIG_PATH}`;
  const content = existsSync(path) ? readText(path) : undefined;
  return content !== undefined && mayListCommands(content);
}

/** Whether the mode wants a person for this call, by its rating alone. */
export const byMode = (call: Call, mode: Mode, surroundings: Surroundings): Hold | undefined =>
  holdFor(causesIn(call, surroundings), mode);

/** A refusal wins. Several reasons to ask are all given. */
export function combined(holds: readonly Hold[]): Hold | undefined {
  const refusal = holds.find(({ outcome }) => outcome === 'deny');
  if (refusal) return refusal;

  const [worst] = [...holds].sort(worstFirst);
  if (!worst) return undefined;
  return {
    ...worst,
    reason: unique(holds.map(({ reason }) => reason)).join('; '),
    changes: holds.flatMap(({ changes = [] }) => changes),
  };
}
