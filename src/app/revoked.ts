// Remembers the high-risk grants that were revoked, so that one which comes back is noticed.
import { type Fix, edited } from '../core/fixes/fix.ts';
import { withdrawn } from '../core/fixes/withdrawal.ts';
import { type Machine, type Source, isDropped, isUnknown } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { Baselines } from '../workspace/baselines.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { Reviews } from '../workspace/reviews.ts';
import { RevocationLog } from '../workspace/revocation-log.ts';
import { withWriteLock } from '../workspace/write-lock.ts';

/** Those of `grants` that the fix takes out of its file. */
export function takenBy(fix: Fix, grants: readonly RatedGrant[]): RatedGrant[] {
  const left = new Set(edited(fix.source, fix.text).grants.map(({ identity }) => identity));
  return grants.filter(
    ({ source, grant }) => source.path === fix.source.path && !left.has(grant.identity),
  );
}

/** Returns why it could not, if so. The grants are revoked all the same. */
export function rememberRevoked(grants: readonly RatedGrant[], machine: Machine): string[] {
  const highRisk = grants.filter(({ risk }) => risk === 'high').map(({ grant }) => grant);
  if (highRisk.length === 0) return [];
  return faultsOf(() => withWriteLock(() => new RevocationLog(machine).add(highRisk)));
}

/** For a door that does not watch the files. Returns what went wrong. */
export function rememberAndWithdraw(grants: readonly RatedGrant[], project: Project): string[] {
  if (!grants.some(({ risk }) => risk === 'high')) return [];
  const sources = project.read();
  const { machine } = project;
  return [
    ...rememberRevoked(grants, machine),
    // With no baseline at all, the grant would have nothing to drift from.
    ...faultsOf(() => new Baselines(project, undefined).noteFirstSight(sources)),
    ...withdrawRevoked(sources, new RevocationLog(machine), machine),
  ];
}

/** Takes the revoked grants that have left the disk out of the baselines. Returns any fault. */
export function withdrawRevoked(
  onDisk: readonly Source[],
  log: RevocationLog,
  machine: Machine,
): string[] {
  const readable = onDisk.filter(
    (source) =>
      log.mentions(source.path) && source.root && !isUnknown(source) && !isDropped(source),
  );
  if (readable.length === 0) return [];

  return faultsOf(() => {
    for (const reviews of Reviews.all(machine)) {
      for (const source of readable) withdrawFrom(reviews, source, log);
    }
  });
}

function withdrawFrom(reviews: Reviews, source: Source, log: RevocationLog): void {
  const baseline = reviews.baselineOf(source);
  if (!baseline) return;
  const content = withdrawn(baseline, source, (grant) => log.timeOf(grant) !== undefined);
  if (content !== undefined) reviews.amend(source.path, content);
}

function faultsOf(work: () => void): string[] {
  try {
    work();
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [`A revoked grant that comes back may go unnoticed: ${error.message}`];
  }
}
