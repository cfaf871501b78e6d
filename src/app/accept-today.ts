// Accepts all that a project has today, so that only new findings fail.
import { configIn } from '../core/agents/grantwatch/config.ts';
import { configKind } from '../core/agents/grantwatch/index.ts';
import { isAcceptable } from '../core/audit/acceptances.ts';
import { claimsOf, covers } from '../core/audit/claims.ts';
import { atLeast } from '../core/base/risk.ts';
import { type Audit, type Finding, byImportance } from '../core/rules/results.ts';
import type { Project } from '../workspace/project.ts';
import { record, termsFor } from './accept.ts';
import { diff } from './diff.ts';
import { scanWithoutGit } from './scan.ts';
import { configToChange } from './team-project.ts';

const REASON = 'Already there when grantwatch init was run';

export interface Today {
  scan: Audit;
  /** The findings that nobody has accepted yet, worst first. */
  open: Finding[];
}

/** What `scan` reports, and what would stop the commit that sets the repository up. */
export async function findingsToday(project: Project): Promise<Today> {
  const scan = scanWithoutGit(project);
  const findings = scan.findings.filter(({ risk }) => atLeast(risk, 'low'));
  const open = [...findings, ...(await uncommitted(project))].filter(isAcceptable);
  return { scan, open: open.sort(byImportance) };
}

/** A loosening of our own settings is left out: that has to be accepted on purpose. */
async function uncommitted(project: Project): Promise<Finding[]> {
  if (!project.repository) return [];
  const { audit } = await diff(project, { staged: false, withOwnFiles: false });
  return audit.findings
    .filter(({ rule, risk }) => rule === 'widened' && atLeast(risk, 'medium'))
    .filter(({ source, acceptedBecause }) => source.kind !== configKind && !acceptedBecause);
}

/** Also drops the acceptances that match nothing any more, and returns how many those were. */
export function acceptToday(project: Project, { scan, open }: Today): number {
  const { accepted } = configIn(configToChange(project));
  const claims = open
    .flatMap((finding) => claimsOf(finding, scan.place))
    .filter(({ rule, risk }) => rule !== 'widened' || atLeast(risk, 'medium'))
    .filter((claim) => !accepted.some((entry) => covers(entry, claim)));
  return record(project, termsFor(claims, REASON), scan, () => true);
}
