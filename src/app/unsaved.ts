// What unsaved edits take away, and the disk still holds. The agent reads the disk.
import { isRevocable } from '../core/fixes/revoke.ts';
import {
  type Audit,
  type Finding,
  type Problem,
  type RatedGrant,
  problemsOf,
} from '../core/rules/results.ts';

export interface OnlyOnDisk {
  grants: RatedGrant[];
  problems: Problem[];
}

interface Audited {
  audit?: Audit;
  /** Present while a source has unsaved edits. */
  auditOfDisk?: Audit;
}

const nameOfGrant = ({ source, grant }: RatedGrant): string => `${source.path}\n${grant.identity}`;

const nameOfFinding = ({ source, grant, title }: Finding): string =>
  `${source.path}\n${grant?.identity ?? title}`;

export function onlyOnDisk(folders: readonly Audited[]): OnlyOnDisk {
  const grants = new Map<string, RatedGrant>();
  const problems = new Map<string, Problem>();
  for (const { audit, auditOfDisk } of folders) {
    if (!audit || !auditOfDisk) continue;

    for (const rated of lacking(auditOfDisk.grants, audit.grants, nameOfGrant)) {
      if (isRevocable(rated.grant)) grants.set(nameOfGrant(rated), rated);
    }
    for (const problem of problemsOf(
      lacking(auditOfDisk.findings, audit.findings, nameOfFinding),
    )) {
      problems.set(nameOfFinding(problem[0]), problem);
    }
  }
  return { grants: [...grants.values()], problems: [...problems.values()] };
}

function lacking<T>(onDisk: T[], inEditor: T[], nameOf: (item: T) => string): T[] {
  const shown = new Set(inEditor.map(nameOf));
  return onDisk.filter((item) => !shown.has(nameOf(item)));
}
