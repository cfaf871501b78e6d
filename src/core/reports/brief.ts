// Problems in short, for the reports that span many commits or many repositories.
import type { Risk } from '../base/risk.ts';
import { clip, listSome } from '../base/wording.ts';
import { whereOf } from '../model/located.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { repeatsOf } from '../rules/repeats.ts';
import { type Finding, problemsOf } from '../rules/results.ts';
import { inTurns, tally } from './ranking.ts';
import type { Paint } from './text.ts';

/** Unlike a finding, it holds on to no source and no policy. Every text in it is masked. */
export interface Brief {
  risk: Risk;
  rule: RuleId;
  /** Each as `path:line`. There are several where agents repeat one rule or server. */
  places: string[];
  title: string;
  detail: string;
  safer?: string;
  acceptedBecause?: string;
}

/** Worst first. */
export function briefsOf(findings: readonly Finding[]): Brief[] {
  return inTurns(repeatsOf(problemsOf(findings))).map((repeat) => {
    const [[{ risk, rule, title, detail, safer, acceptedBecause }]] = repeat;
    const places = repeat.map(([lead]) => whereOf(lead));
    return { risk, rule, places, title, detail, safer, acceptedBecause };
  });
}

export const tallyOf = (briefs: readonly Brief[]): string => tally(briefs.map((each) => [each]));

/** The first few, and a count of the rest. */
export function briefLines(briefs: readonly Brief[], most: number, paint: Paint): string[] {
  const lines = briefs.slice(0, most).flatMap((brief) => {
    const { risk, places, title, detail, acceptedBecause } = brief;
    return [
      `${listSome(places, 1)}  ${paint(risk, risk)}  ${clip(title, 160)}`,
      `  ${clip(detail, 400)}`,
      ...(acceptedBecause ? [`  accepted: ${clip(acceptedBecause, 400)}`] : []),
    ];
  });
  const rest = briefs.slice(most);
  if (rest.length > 0) lines.push(paint('dim', `and ${tallyOf(rest)}, which --all shows`));
  return lines;
}
