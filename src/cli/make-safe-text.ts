// What `make-safe` prints for a person.
import { shownFiles } from '../app/make-safe/apply.ts';
import { type Outcome, countsOf } from '../app/make-safe/outcome.ts';
import type { SafePlan } from '../app/make-safe/plan.ts';
import {
  type Item,
  NOTHING_LEFT,
  type Passage,
  type Section,
  afterwards,
  describeCounts,
} from '../app/make-safe/wording.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { whereOf } from '../core/model/located.ts';
import type { Input } from './command.ts';
import { commandLike, stepInWords } from './next-step.ts';

const FEW = 5;
const LINE_WIDTH = 100;
const TEXT_WIDTH = 44;

/** Each section ends in an empty line. */
export function sectionLines(sections: readonly Section[], all: boolean): string[] {
  const shown = all ? sections : sections.slice(0, FEW);
  const lines = shown.flatMap(({ heading, passages }) => [
    heading,
    ...passages.flatMap((passage) => passageLines(passage, all)),
    '',
  ]);
  const more = sections.slice(shown.length).map(({ heading }) => `  ${heading}`);
  if (more.length === 0) return lines;
  return [...lines, `And ${count(more.length, 'more file')}, which --all shows:`, ...more, ''];
}

function passageLines({ lead, items, isMinor }: Passage, all: boolean): string[] {
  const few = isMinor ? [] : items.slice(0, FEW);
  const shown = all ? items : few;
  if (shown.length === 0) return [`  ${lead}.`];

  const more = items.length - shown.length;
  const rest = more > 0 ? [`    and ${more} more, which --all shows`] : [];
  return [`  ${lead}:`, ...itemLines(shown, all), ...rest];
}

function itemLines(items: readonly Item[], all: boolean): string[] {
  const width = Math.min(TEXT_WIDTH, Math.max(...items.map(({ text }) => text.length)));
  return items.map(({ text, remark = '' }) => {
    const name = all || remark === '' ? text : clip(text, TEXT_WIDTH);
    const line = `    ${name.padEnd(width)}  ${remark}`.trimEnd();
    return all ? line : clip(line, LINE_WIDTH);
  });
}

export function writtenLines(plan: SafePlan, { counts }: Outcome): string[] {
  return [
    '',
    `Wrote ${listSome(shownFiles(plan), FEW)}.`,
    describeCounts(countsOf(plan.start.audit), counts),
    ...afterwards(plan),
  ];
}

export function leftLines({ left }: Outcome, input: Input): string[] {
  if (left.length === 0) return [NOTHING_LEFT];
  const shown = input.has('all') ? left : left.slice(0, FEW);
  const lines = shown.flatMap((step) => {
    const { risk, title, detail } = step.finding;
    return [
      clip(`  ${whereOf(step.finding)}  ${risk}  ${title}`, LINE_WIDTH),
      clip(`    ${detail}`, LINE_WIDTH),
      `    next: ${stepInWords(step, input)}`,
    ];
  });
  const more = left.length - shown.length;
  const rest = more > 0 ? [`  and ${more} more: ${commandLike(input, 'make-safe', '--all')}`] : [];
  return ['', `Left for you, ${count(left.length, 'finding')}:`, ...lines, ...rest];
}

/** The extras that were not taken, each with the flag that takes it. */
export function offerLines({ offers }: SafePlan, input: Input): string[] {
  const lines: string[] = [];
  if (offers.protections.length > 0) {
    const names = offers.protections.join(', ');
    lines.push(`  Protections make agents ask first for ${names}:`);
    lines.push(`    ${commandLike(input, 'make-safe', '--protect all')}`);
  }
  if (offers.gate.length > 0) {
    lines.push(
      '  The gate is a hook that holds a high-risk call for you, even if a rule allows it:',
    );
    lines.push(`    ${commandLike(input, 'make-safe', '--gate')}`);
  }
  return lines.length > 0 ? ['', 'If you want more:', ...lines] : [];
}
