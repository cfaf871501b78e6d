// A planned narrowing for a person. It shows rules and not the file's lines, which may hold
// secrets.
import { type Loss, describePrice, remarkOn } from '../app/narrow-price.ts';
import type { Change, Left, PricedFile } from '../app/narrow.ts';
import { groupBy } from '../core/base/collections.ts';
import { atLeast } from '../core/base/risk.ts';
import { clip, listSome } from '../core/base/wording.ts';
import { describeAction } from '../core/model/action.ts';
import { whereOf } from '../core/model/located.ts';

const MOST_LOSSES = 10;
const TEXT_WIDTH = 90;
const GUARDS_IN_A_LINE = 3;
/** Fewer calls than this say little about next week. */
const THIN_HISTORY = 100;

export const pathOf = ({ changes }: PricedFile): string => changes[0]?.rated.path ?? '';

export function fileLines(file: PricedFile): string[] {
  const { changes, price, history, fix } = file;
  const lines = [pathOf(file), ...changes.flatMap(changeLines), '', describePrice(price)];

  lines.push(...price.losses.slice(0, MOST_LOSSES).map(lossLine));
  const more = price.losses.length - MOST_LOSSES;
  if (more > 0) lines.push(`  and ${more} more, which --format json lists`);

  if (changes.some(({ lacksGuards }) => lacksGuards)) {
    const { name } = fix.source.agent;
    lines.push(`In this file, ${name} has no way to allow a command but for its harmful flags.`);
  }
  if (history && file.isByHistoryAlone && history.calls.length < THIN_HISTORY) {
    lines.push("That is little history. With --everyday, each program's usual uses stay too.");
  }
  lines.push(...fix.loosens.map((text) => `This also loosens something: ${text}`));
  return [...lines, ''];
}

function changeLines({ rated, stays, allowTexts, guardTexts }: Change): string[] {
  const text = clip(rated.grant.text, TEXT_WIDTH);
  return [
    `  ${stays ? ' ' : '-'} ${text}  (line ${rated.line}, ${rated.risk}: ${rated.reason})`,
    ...allowTexts.map((allow) => `  + ${allow}`),
    ...guardLines(guardTexts),
  ];
}

function guardLines(guards: readonly string[]): string[] {
  const lines: string[] = [];
  for (let start = 0; start < guards.length; start += GUARDS_IN_A_LINE) {
    lines.push(`  + ask ${guards.slice(start, start + GUARDS_IN_A_LINE).join('  ')}`);
  }
  return lines;
}

function lossLine(loss: Loss): string {
  const remarks = [
    loss.times > 1 ? `${loss.times} times` : undefined,
    atLeast(loss.risk, 'medium') ? `${loss.risk} risk` : undefined,
    remarkOn(loss),
  ].filter((remark) => remark !== undefined);
  const action = clip(describeAction(loss.action), TEXT_WIDTH);
  return remarks.length > 0 ? `  ${action}  (${remarks.join(', ')})` : `  ${action}`;
}

export const leftLine = ({ rated, reason }: Left): string =>
  `${whereOf(rated)}  ${clip(rated.grant.text, TEXT_WIDTH)} stays. ${reason}`;

/** The grants of one file that stay for one reason share a line. */
export function leftLines(left: readonly Left[]): string[] {
  const groups = groupBy(left, ({ rated, reason }) => `${rated.path} ${reason}`);
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first || group.length === 1) return group.map(leftLine);
    const texts = listSome(group.map(({ rated }) => clip(rated.grant.text, TEXT_WIDTH)));
    return `${first.rated.path}  ${texts} stay. ${first.reason}`;
  });
}
