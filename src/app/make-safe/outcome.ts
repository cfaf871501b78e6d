// What an audit says is left, counted as `scan` counts it.
import type { AuditInput } from '../../core/audit/input.ts';
import { atLeast } from '../../core/base/risk.ts';
import type { Steps } from '../../core/base/steps.ts';
import { auditedAmong } from '../../core/reports/ranking.ts';
import { repeatsOf } from '../../core/rules/repeats.ts';
import { type Audit, type Finding, problemsOf } from '../../core/rules/results.ts';
import { type NextStep, remedyFor } from '../next-step.ts';
import { Draft } from './draft.ts';

export interface Counts {
  high: number;
  medium: number;
}

export interface Outcome {
  counts: Counts;
  /** Worst first, but for the repairs, which lead: they let the next run do more. */
  left: NextStep[];
}

const leadsOf = ({ findings }: Audit): Finding[] =>
  repeatsOf(problemsOf(auditedAmong(findings))).map(([[lead]]) => lead);

export function countsOf(audit: Audit): Counts {
  const risks = leadsOf(audit).map(({ risk }) => risk);
  return {
    high: risks.filter((risk) => risk === 'high').length,
    medium: risks.filter((risk) => risk === 'medium').length,
  };
}

/** `input` has the files as they were read again after the writing. */
export function* outcomeOf(input: AuditInput): Steps<Outcome> {
  const { audit } = yield* Draft.of(input);
  const left = leadsOf(audit)
    .filter(({ risk, rule }) => atLeast(risk, 'medium') || rule === 'unreadable')
    .map((finding) => ({ finding, remedy: remedyFor(finding, audit) }));
  const isRepair = ({ remedy }: NextStep): number => Number(remedy === 'repair');
  return { counts: countsOf(audit), left: left.sort((a, b) => isRepair(b) - isRepair(a)) };
}
