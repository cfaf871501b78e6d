// The part of `gate status` that lists what is enforced in every mode.
import { unique } from '../core/base/collections.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import type { Demand } from '../gate/judge/demands/demand.ts';
import type { DemandsRead } from '../gate/judge/demands/read.ts';

const ONLY = { committed: 'as committed, and no longer on disk', uncommitted: 'not committed yet' };

export const demandsJson = ({ list }: DemandsRead): object[] =>
  onceEach(list).map(({ origin, name, verdict, where, only, agents }) => ({
    kind: origin,
    name: mask(name),
    decision: verdict,
    where,
    only,
    agents,
  }));

export function demandLines({ list, gitFailure }: DemandsRead): Masked[] {
  const lines = onceEach(list).map(describeDemand);
  if (lines.length > 0) lines.unshift('Enforced in every mode, wherever the gate is live:');
  if (gitFailure) lines.push(`Committed settings are not seen, only those on disk: ${gitFailure}`);
  return lines.map(mask);
}

/** One fault can stand for several protections. */
function onceEach(list: readonly Demand[]): Demand[] {
  const keyOf = ({ name, where, verdict, only }: Demand): string =>
    [name, where, verdict, only].join();
  return unique(list.map(keyOf)).flatMap((key) => list.find((each) => keyOf(each) === key) ?? []);
}

function describeDemand({ origin, name, verdict, where, only, agents }: Demand): string {
  const what = {
    protection: `the protection ${name}`,
    expect: `${name}, by expect`,
    unread: `what a faulty part of the settings mentions: ${name}`,
  }[origin];
  const notes = [where, only && ONLY[only], agents && `for ${agents.join(', ')}`].filter(Boolean);
  return `  ${verdict === 'deny' ? 'refuses' : 'asks   '}  ${what} (${notes.join('; ')})`;
}
