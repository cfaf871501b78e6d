// What the editor says about a held call.
import { HIDDEN_RUN, spellOut } from '../../core/base/invisible.ts';
import { clip } from '../../core/base/wording.ts';
import { HIDDEN } from '../../core/secrets/mask.ts';
import type { Question } from '../../gate/ask/question.ts';
import { withoutLinks } from '../plain-text.ts';
import type { HeldCall } from './calls.ts';

const SHORT_TEXT = 160;
const SHORT_REASON = 240;
const GLIMPSE = 80;

const BUTTONS = { allow: 'Allow', deny: 'Deny' };
const OUTCOMES = { allow: 'Allowed', deny: 'Denied' };
const PLACES = { here: '', window: ' in another window', phone: ' on a phone' };

const DIFF_START = /^--- (.+)\n\+\+\+ \1\n@@ /;

export const hiddenRun = new RegExp(HIDDEN_RUN, 'gu');

export const visible = (text: string): string => text.replace(hiddenRun, spellOut);

export interface Reason {
  heading: string;
  /** The changes of a widening, the worst first. */
  items: string[];
  /** The command that would stop the gate from asking about this. */
  trust?: string;
}

/** An older hook sends no outline. */
export function reasonOf({ reason, outline, trust }: Question): Reason {
  const { lead, items } = outline ?? { lead: reason, items: [] };
  return { heading: visible(lead), items: items.map(visible), trust: trust && visible(trust) };
}

/** Whether a toast or a hover shows all of the question, character for character. */
export function isShort(question: Question): boolean {
  const { text } = question;
  const { heading, items } = reasonOf(question);
  const isPlain = withoutLinks(visible(text)) === text && !/[\n\t]| {2}/.test(text);
  const fits = text.length <= SHORT_TEXT && heading.length <= SHORT_REASON && items.length === 0;
  // A masked part comes with a warning that the view has room for.
  return isPlain && fits && !text.includes(HIDDEN);
}

/** The first line, or the first file of a diff. An ellipsis marks that there is more. */
export function glimpseOf({ text }: Question, length = GLIMPSE): string {
  const file = DIFF_START.exec(text)?.[1];
  if (file) return clip(`edit ${visible(file)} …`, length);

  const [first = '', ...rest] = text.slice(0, 2 * length).split('\n');
  return clip(visible(rest.length > 0 ? `${first} …` : first), length);
}

export function riskLine(question: Question): string {
  const { heading, items } = reasonOf(question);
  const [worst, ...others] = items;
  const lead = clip(worst ? `${heading}: ${worst}` : heading, SHORT_REASON);
  return `${question.risk} risk: ${lead}${others.length > 0 ? ', and more' : ''}`;
}

export function toastOf(question: Question): string {
  const wish = isShort(question)
    ? `wants to run: ${question.text}`
    : `waits for your answer on: ${glimpseOf(question)}`;
  return `${question.agent} ${wish} · ${riskLine(question)}`;
}

/** Undefined for an older hook, which does not say how long it waits. */
export function secondsLeft({ question: { expiresAt } }: HeldCall): number | undefined {
  if (expiresAt === undefined) return undefined;
  return Math.max(0, Math.ceil((expiresAt - Date.now()) / 1000));
}

export function timeLeft(seconds: number | undefined): string | undefined {
  if (seconds === undefined) return undefined;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`;
}

/** Undefined while the call can be answered. Only the hook's word makes it Allowed or Denied. */
export function stateOf({ sent, ending }: HeldCall): string | undefined {
  switch (ending?.kind) {
    case undefined:
      return sent && `${BUTTONS[sent]} sent…`;
    case 'answered':
      return OUTCOMES[ending.answer] + PLACES[ending.where];
    case 'timeout':
      return 'Denied, since the time ran out';
    case 'prompt':
      return "Left to the agent's own prompt";
    case 'failed':
      return 'Denied by the gate';
    case 'unknown':
      return sent ? `${BUTTONS[sent]} sent, not confirmed` : 'No longer waiting';
  }
}

/** For a button that was pressed too late. */
export function tooLate(call: HeldCall): string {
  const what = call.ending ? 'settled' : 'answered';
  return `That call was already ${what}. ${stateOf(call)}: ${glimpseOf(call.question)}`;
}
