// Which problems a short report shows, and how it counts them all.
import { type Risk, rank, risks } from '../base/risk.ts';
import type { Repeat } from '../rules/repeats.ts';
import { type Audit, problemsOf } from '../rules/results.ts';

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

/** Such as `1 high, 3 low`. */
export function tally(problems: readonly (readonly [{ risk: Risk }, ...unknown[]])[]): string {
  const amount = (risk: Risk): number => problems.filter(([lead]) => lead.risk === risk).length;
  return [...risks]
    .reverse()
    .filter((risk) => amount(risk) > 0)
    .map((risk) => `${amount(risk)} ${risk}`)
    .join(', ');
}

/** A sentence that counts the accepted findings, if there are any. */
export function acceptedInWords({ accepted }: Audit): string[] {
  const problems = problemsOf(accepted);
  return problems.length > 0 ? [`Accepted: ${tally(problems)}`] : [];
}
