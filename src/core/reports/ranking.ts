// Which problems a short report shows, and how it counts them all.
import { type Risk, rank, risks } from '../base/risk.ts';
import { count } from '../base/wording.ts';
import type { RuleId } from '../model/rule-ids.ts';
import type { Repeat } from '../rules/repeats.ts';
import { type Audit, type Finding, type Problem, problemsOf } from '../rules/results.ts';

/** Worst first. Within a risk the files take turns, so that a long one crowds out no other. */
export function inTurns(repeats: readonly Repeat[]): Repeat[] {
  const turns = new Map<string, number>();
  const queue = repeats.map((repeat) => {
    const [[{ path, risk }]] = repeat;
    const turn = turns.get(path + risk) ?? 0;
    turns.set(path + risk, turn + 1);
    return { repeat, risk, turn };
  });
  queue.sort((a, b) => rank(b.risk) - rank(a.risk) || a.turn - b.turn);
  return queue.map(({ repeat }) => repeat);
}

/** It says where the audit ends, and not that something is wrong. */
export const isUnaudited = ({ rule }: { rule: RuleId }): boolean => rule === 'not-audited';

export const auditedAmong = (findings: readonly Finding[]): Finding[] =>
  findings.filter((finding) => !isUnaudited(finding));

type Counted = readonly [{ risk: Risk; rule: RuleId }, ...unknown[]];

/** Such as `1 high, 3 low, 2 not audited`. */
export function tally(problems: readonly Counted[]): string {
  const labels = problems.map(([lead]) => (isUnaudited(lead) ? 'not audited' : lead.risk));
  const amount = (label: string): number => labels.filter((each) => each === label).length;
  return [...[...risks].reverse(), 'not audited']
    .filter((label) => amount(label) > 0)
    .map((label) => `${amount(label)} ${label}`)
    .join(', ');
}

/** Such as `2 places are not audited`, if any is not. */
export function unauditedInWords(findings: readonly Finding[]): string | undefined {
  const { length } = findings.filter(isUnaudited);
  return length > 0 ? `${count(length, 'place is', 'places are')} not audited` : undefined;
}

/** What a report closes with. `whenClean` never stands alone beside what is not audited. */
export function outcomeInWords(
  problems: readonly Problem[],
  { findings }: Audit,
  whenClean: string,
): string {
  const unaudited = unauditedInWords(findings);
  if (problems.length === 0) return unaudited ? `${whenClean}, but ${unaudited}` : whenClean;

  const counted = `${count(problems.length, 'finding')}: ${tally(problems)}`;
  return unaudited ? `${counted}. ${unaudited}` : counted;
}

/** A sentence that counts the accepted findings, if there are any. */
export function acceptedInWords({ accepted }: Audit): string[] {
  const problems = problemsOf(accepted);
  return problems.length > 0 ? [`Accepted: ${tally(problems)}`] : [];
}
