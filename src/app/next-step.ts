// What a person should do about a finding, and about a whole audit.
import { atLeast } from '../core/base/risk.ts';
import { isRevocable, whyByHand } from '../core/fixes/revoke.ts';
import { isUnknown } from '../core/model/source.ts';
import { auditedAmong } from '../core/reports/ranking.ts';
import type { Audit, Finding, RatedGrant } from '../core/rules/results.ts';
import { broadGrants, canNarrow } from './narrow.ts';

/** `repair` and `edit` are done by hand. Each of the others is a command. */
export type Remedy = 'make-safe' | 'revoke' | 'review' | 'protect' | 'repair' | 'edit';

export interface NextStep {
  remedy: Remedy;
  finding: Finding;
}

/** The broad grants that have a finding. One that is accepted or ignored is the user's choice. */
export function flaggedGrants({ grants, findings }: Audit): RatedGrant[] {
  const flagged = new Set(findings.map(({ grant }) => grant));
  return broadGrants(grants).filter(({ grant }) => flagged.has(grant));
}

/** For a finding that making safe does not settle. */
export function remedyFor(finding: Finding, { protections }: Audit): Remedy {
  const { rule, grant, source } = finding;
  if (rule === 'unreadable') return 'repair';
  if (rule === 'local-widens') return 'review';
  if (rule === 'expectation-failed') {
    return protections.some(({ held }) => held === 'no') ? 'protect' : 'edit';
  }
  // A server with a loose version or a token in it wants mending, and not removing.
  const isAboutGrant = ['dangerous-grant', 'unrestricted', 'safety-off'].includes(rule);
  const canGo = grant !== undefined && isRevocable(grant) && !isUnknown(source);
  return isAboutGrant && canGo ? 'revoke' : 'edit';
}

/** How to settle it by hand, where that is known. */
export const adviceOn = ({ grant, safer }: Finding): string | undefined =>
  safer ?? (grant && whyByHand(grant));

/** The one step that does the most. Undefined where nothing needs doing. */
export function nextStep(audit: Audit): NextStep | undefined {
  const findings = auditedAmong(audit.findings);
  const broken = findings.find(({ rule }) => rule === 'unreadable');
  if (broken) return { remedy: 'repair', finding: broken };

  const narrowable = flaggedGrants(audit).find(canNarrow);
  const broad = narrowable && findings.find(({ grant }) => grant === narrowable.grant);
  if (broad) return { remedy: 'make-safe', finding: broad };

  const finding = findings.find(
    ({ risk, rule }) => atLeast(risk, 'medium') || rule === 'local-widens',
  );
  return finding && { remedy: remedyFor(finding, audit), finding };
}
