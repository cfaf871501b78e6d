// One problem as an item of a Markdown list.
import { clip, listSome } from '../base/wording.ts';
import { describeAction } from '../model/action.ts';
import { whereOf } from '../model/located.ts';
import type { Repeat } from '../rules/repeats.ts';
import type { Finding } from '../rules/results.ts';
import { codeSpan, escaped } from './markdown-text.ts';

const LONGEST_TITLE = 160;
const LONGEST_SENTENCE = 400;

export function entry([[lead], ...again]: Repeat): string[] {
  const { risk, title, detail, safer, policy } = lead;
  const quotations = quotationsOf(lead);
  const sentence = (text: string): string => escaped(clip(text, LONGEST_SENTENCE), quotations);

  const subject = codeSpan(clip(title, LONGEST_TITLE));
  const lines = [
    `- **${risk}** · ${policy.agent.name} · ${codeSpan(whereOf(lead))} · ${subject}`,
    `  - ${capitalised(sentence(detail))}`,
  ];
  if (again.length > 0) {
    lines.push(`  - Also in ${listSome(again.map(([place]) => codeSpan(whereOf(place))))}`);
  }
  if (lead.acceptedBecause) lines.push(`  - **Accepted:** ${sentence(lead.acceptedBecause)}`);
  if (safer) lines.push(`  - Safer: ${sentence(safer)}`);
  return lines;
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The witness and the grants that a finding's sentences may name. */
function quotationsOf({ witness, grant, widening }: Finding): string[] {
  const grants = [grant, widening?.before, widening?.after];
  const texts: string[] = grants.flatMap((each) => each?.text ?? []);
  return witness ? [describeAction(witness), ...texts] : texts;
}
