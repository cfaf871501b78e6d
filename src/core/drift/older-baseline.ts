// Completes a baseline that an older release stored, so that reading more is not taken for drift.
import { isSameList } from '../base/collections.ts';
import type { Grant } from '../model/grant.ts';
import { type Source, isDropped, isUnknown } from '../model/source.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { blindMarksOf } from './blind-spots.ts';
import { wasGrantRead } from './first-release.ts';

export interface Completed {
  /** The source itself, where all that the stored baseline tells of is as it was. */
  baseline: Source;
  /** The grants of today of which the stored baseline says nothing, one way or the other. */
  untold: Grant[];
}

const signatureOf = ({ identity, finePrint = '' }: Grant): string => `${identity}\n${finePrint}`;

/** Whether the stored baseline would show it, had the grant been there. */
function couldTell(stored: Source, grant: Grant): boolean {
  const { node } = grant;
  const value = stored.root?.get(...node.path)?.value;
  // Of a variable, only the name was kept.
  if (value === HIDDEN && node.parent?.key === 'env') return false;
  return wasGrantRead(grant) || (value !== undefined && value !== HIDDEN);
}

function complete(stored: Source, current: Source): Completed {
  const told = stored.grants.filter(
    (grant) => grant.node.value !== HIDDEN || couldTell(stored, grant),
  );
  const known = new Set(told.map(signatureOf));
  const isUntold = (grant: Grant): boolean =>
    !known.has(signatureOf(grant)) && !couldTell(stored, grant);
  const untold = current.grants.filter(isUntold);
  const comparable = current.grants.filter((grant) => !isUntold(grant));

  const isAsItWas =
    !isUnknown(current) &&
    isDropped(stored) === isDropped(current) &&
    isSameList(told.map(signatureOf), comparable.map(signatureOf));
  if (isAsItWas) return { baseline: current, untold };

  const baseline: Source = { ...stored, blindMarks: blindMarksOf(current) };
  baseline.grants = [...told, ...untold].map((grant) => ({ ...grant, source: baseline }));
  return { baseline, untold };
}

/** The auditor tells an unchanged baseline by its being the same object. */
const latest = new WeakMap<Source, { text: string; result: Completed }>();

export function completed(stored: Source, current: Source): Completed {
  const held = latest.get(current);
  if (held?.text === stored.text) return held.result;

  const result = complete(stored, current);
  latest.set(current, { text: stored.text, result });
  return result;
}
