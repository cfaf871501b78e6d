// Turns a hold into an answer, by finding somebody to ask: the agent's own prompt, unless it has
// none or the phones are on.
import type { Place } from '../../core/base/paths.ts';
import type { Call } from '../../core/calls/call.ts';
import type { Answer, Dialect } from '../../core/calls/dialect.ts';
import { quote } from '../../core/shell/quote.ts';
import { inspectionOf } from '../judge/closer-look.ts';
import type { Judgement } from '../judge/judge.ts';
import { ASK_THE_USER } from '../judge/protection.ts';
import type { LogEntry } from '../log.ts';
import type { Response } from './question.ts';

export interface Ruling {
  /** Absent where another hook has dealt with this very call. */
  answer?: Answer;
  reason: string;
  by: LogEntry['by'];
}

export interface Asking {
  dialect: Dialect;
  /** The agent that the hook's command names, which tells two hooks on one call apart. */
  hook: string;
  /** The event's own, if it has one. */
  timestamp?: unknown;
  /** The same for each hook that is asked about this call, where they may run side by side. */
  callId?: string;
  place: Place;
  /** In seconds. */
  timeout: number;
}

export async function rule(hold: Judgement, call: Call, asking: Asking): Promise<Ruling> {
  if (hold.outcome === 'deny') return { answer: 'deny', reason: hold.reason, by: 'gate' };

  const { dialect, hook, timestamp, callId, place, timeout } = asking;
  const { home } = place;
  const why = `${hold.reason} (${hold.risk} risk).`;
  if (dialect.askLiftsDeny && (await inspectionOf(place.folder)).isRefusedAnyway(call)) {
    return { answer: 'deny', reason: `${why} Your own rules refuse it too.`, by: 'gate' };
  }

  const advice = adviceOnTrust(hold);
  const people = await import('./people.ts');
  const account = people.phonesInUse(home);
  if (dialect.asks && !account) {
    const answer = people.isAlreadyAsked(home, call, hook, timestamp) ? undefined : 'ask';
    return { answer, reason: why + advice, by: 'agent' };
  }

  const question = people.questionOn(call, withAdvice(hold, advice), place);
  if (people.isAlreadyAllowed(home, call, question, hook)) return { reason: why, by: 'gate' };

  const ask = (seconds: number): Promise<Response> =>
    people.askPeople(home, account, question, seconds);
  const asked = callId
    ? people.askOnce({ home, call, callId, question, hook, timeout }, ask)
    : ask(timeout);
  const { answer, by = 'gate', fault } = await asked;
  if (answer === 'allow') {
    if (!callId) people.noteAllowed(home, call, question, hook);
    return { answer, reason: 'A person allowed this.', by };
  }
  const reason = fault
    ? `This needs a person. ${why} ${fault} ${ASK_THE_USER}${advice}`
    : `A person refused this. ${why} Do not try another way.`;
  return { answer: 'deny', reason, by };
}

/** Empty, or a sentence with a space before it. */
function adviceOnTrust({ toTrust = [] }: Judgement): string {
  if (toTrust.length === 0) return '';
  const commands = toTrust.map((pattern) => `grantwatch gate trust ${quote(pattern)}`).join(' && ');
  return ` If this is always fine in this project, a person can run: ${commands}`;
}

const withAdvice = (hold: Judgement, advice: string): Judgement =>
  advice ? { ...hold, reason: `${hold.reason}.${advice}` } : hold;
