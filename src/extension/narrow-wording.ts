// A planned narrowing in words. It shows rules and not the file's lines, which may hold secrets.
import type { PricedChange } from '../app/change-prices.ts';
import { type Loss, describePrice, remarkOn } from '../app/narrow-price.ts';
import type { PricedFile } from '../app/narrow.ts';
import { atLeast } from '../core/base/risk.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { describeAction } from '../core/model/action.ts';
import { consent } from './history-consent.ts';
import type { Choice, Sheet } from './refactor-preview.ts';

const MOST_LOSSES = 10;
const TEXT_WIDTH = 90;

export const WITHOUT_HISTORIES = 'Histories are not read, so it goes by everyday uses.';

export function sheetOf(
  path: string,
  file: PricedFile,
  changes: readonly PricedChange[],
): Sheet<PricedChange> {
  const heading = [
    `Narrowing ${path}. With every change ticked:`,
    describePrice(file.price),
    ...lossLines(file.price.losses).map((line) => `    ${line}`),
  ];
  if (consent() !== 'yes') heading.push(WITHOUT_HISTORIES);
  if (changes.some(({ lacksGuards }) => lacksGuards)) {
    const { name } = file.fix.source.agent;
    heading.push(`In this file, ${name} has no way to allow a command but for its harmful flags.`);
  }
  heading.push(...file.fix.loosens.map((text) => `This also loosens something: ${text}`));
  return { title: `${path} (narrowed)`, heading, choices: changes.map(choiceOf) };
}

function choiceOf(change: PricedChange): Choice<PricedChange> {
  const { rated, stays, allowTexts, guardTexts, price } = change;
  const text = clip(rated.grant.text, TEXT_WIDTH);
  const outcome = outcomeOf(change);
  const cost = priceInShort(price);
  const details = [
    ...allowTexts.map((rule) => `allow ${rule}`),
    ...guardTexts.map((rule) => `ask ${rule}`),
    ...lossLines(price.losses).map((line) => `loses ${line}`),
  ];

  // In the list of the preview, what goes and the first line of what comes read as one sentence.
  const lead = stays ? text : '';
  return {
    value: change,
    label: `${text} ${outcome}`,
    description: cost,
    heading: `Line ${rated.line}, ${rated.risk} risk: ${rated.reason}`,
    before: stays ? '' : text,
    after: [`${lead} ${outcome}. ${cost}`, ...details.map((line) => `    ${line}`)],
  };
}

function outcomeOf({ stays, allowTexts, guardTexts }: PricedChange): string {
  const guards = count(guardTexts.length, 'guard');
  if (stays) return `stays, and gains ${guards}`;
  if (allowTexts.length === 0) return 'is removed';

  const isBrief = allowTexts.length <= 2;
  const rules = isBrief ? allowTexts.join(' and ') : count(allowTexts.length, 'rule');
  return guardTexts.length > 0 ? `becomes ${rules}, with ${guards}` : `becomes ${rules}`;
}

function priceInShort({ calls, losses }: PricedChange['price']): string {
  const texts = losses.map(({ action }) => clip(describeAction(action), TEXT_WIDTH / 2));
  const lost = losses.length > 0 ? `; loses ${listSome(texts, 2)}` : '';
  if (!calls) {
    const why = consent() === 'yes' ? 'There is no history' : 'Histories are not read';
    return `${why}, so it goes by everyday uses${lost}.`;
  }

  const { total, kept, days } = calls;
  if (total === 0) return `No call needed it in ${count(days, 'day')}.`;
  return `Keeps ${kept} of its ${count(total, 'call')} in ${count(days, 'day')}${lost}.`;
}

function lossLines(losses: readonly Loss[]): string[] {
  const lines = losses.slice(0, MOST_LOSSES).map(lossLine);
  const more = losses.length - MOST_LOSSES;
  return more > 0 ? [...lines, `${more} more`] : lines;
}

function lossLine(loss: Loss): string {
  const remarks = [remarkOn(loss) ?? 'will ask'];
  if (loss.times > 1) remarks.push(`ran ${loss.times} times`);
  if (atLeast(loss.risk, 'medium')) remarks.push(`${loss.risk} risk`);
  return `${clip(describeAction(loss.action), TEXT_WIDTH)}  (${remarks.join('; ')})`;
}
