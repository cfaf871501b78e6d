// The problems of an audit, counted in one line.
import { atLeast } from '../core/base/risk.ts';
import { isUnaudited } from '../core/reports/ranking.ts';
import type { Finding, Problem } from '../core/rules/results.ts';

export interface Status {
  /** Empty if there is nothing to count. */
  summary: string;
  isAlarming: boolean;
}

export function statusOf(problems: readonly Problem[]): Status {
  const having = (test: (finding: Finding) => boolean): Problem[] =>
    problems.filter((problem) => problem.some(test));
  const widened = having(({ rule }) => rule === 'widened');
  // Such a file may have been there for years, so nothing says that it has changed.
  const unreviewed = having(({ rule }) => rule === 'local-widens').filter(
    (problem) => !widened.includes(problem),
  );
  // Only the skill of a plugin can be unrestricted and low.
  const unrestricted = having(
    ({ rule, risk }) => rule === 'unrestricted' && atLeast(risk, 'medium'),
  );
  const off = having(({ rule, risk }) => rule === 'safety-off' && atLeast(risk, 'medium'));
  const unreadable = having(({ rule }) => rule === 'unreadable');
  const unaudited = having(isUnaudited);

  const counted = {
    widened,
    'not reviewed': unreviewed,
    unrestricted,
    'safety off': off,
    unreadable,
  };
  const named = new Set(Object.values(counted).flat());
  const others = problems.filter(
    (problem) => !named.has(problem) && atLeast(problem[0].risk, 'medium'),
  );

  const summary = Object.entries({ ...counted, 'to review': others, 'not audited': unaudited })
    .filter(([, own]) => own.length > 0)
    .map(([label, own]) => `${own.length} ${label}`)
    .join(' · ');
  const hidesHighRisk = unreviewed.some(([lead]) => lead.risk === 'high');
  return { summary, isAlarming: widened.length + off.length > 0 || hidesHighRisk };
}
