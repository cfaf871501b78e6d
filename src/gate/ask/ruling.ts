// Turns a hold into an answer, by finding somebody to ask: the agent's own prompt, unless it has
// none or the phones are on.
import { writeSync } from 'node:fs';
import type { Place } from '../../core/base/paths.ts';
import type { Call } from '../../core/calls/call.ts';
import type { Answer, Dialect, Transcript } from '../../core/calls/dialect.ts';
import { quote } from '../../core/shell/quote.ts';
import { inspectionOf } from '../judge/closer-look.ts';
import type { Judgement } from '../judge/judge.ts';
import { ASK_THE_USER } from '../judge/protection.ts';
import type { CallInLog, LogEntry } from '../log.ts';
import type { Response, Trust } from './question.ts';

export interface Ruling {
  /** Absent where another hook has dealt with this very call. */
  answer?: Answer;
  reason: string;
  by: LogEntry['by'];
  /** A call that waited has its line in the log already. */
  isLogged?: boolean;
}

export interface Asking {
  dialect: Dialect;
  /** The agent that the hook's command names, which tells two hooks on one call apart. */
  hook: string;
  /** The event's own, if it has one. */
  timestamp?: unknown;
  /** The same for each hook that is asked about this call, where they may run side by side. */
  callId?: string;
  transcript?: Transcript;
  place: Place;
  /** In seconds. */
  timeout: number;
  inLog(): CallInLog;
}

export async function rule(hold: Judgement, call: Call, asking: Asking): Promise<Ruling> {
  if (hold.outcome === 'deny') return { answer: 'deny', reason: hold.reason, by: 'gate' };

  const { dialect, hook, timestamp, callId, transcript, place, timeout } = asking;
  const { home } = place;
  const why = `${hold.reason} (${hold.risk} risk).`;
  if (dialect.askLiftsDeny && (await inspectionOf(place.folder)).isRefusedAnyway(call)) {
    return { answer: 'deny', reason: `${why} Your own rules refuse it too.`, by: 'gate' };
  }

  const trust = trustFor(hold);
  const advice = trust?.advice ?? '';
  const people = await import('./people.ts');
  const account = people.phonesInUse(home);
  const byPrompt = (reason: string): Ruling => {
    const answer = people.isAlreadyAsked(home, call, hook, timestamp) ? undefined : 'ask';
    return { answer, reason: reason + advice, by: 'agent' };
  };
  if (dialect.asks && !account) return byPrompt(why);

  const question = people.questionOn(call, hold, place, trust);
  if (people.isAlreadyAllowed(home, call, question, hook)) return { reason: why, by: 'gate' };

  if (dialect.readsStderr) denyInAdvance(dialect);
  let isLogged = false;
  const hasPrompt = dialect.asks;
  const inquiry = { home, account, question, call: asking.inLog(), hasPrompt, transcript };
  const ask = (seconds: number): Promise<Response> => {
    isLogged = true;
    return people.askPeople(inquiry, seconds);
  };
  const asked = callId
    ? people.askOnce({ home, call, callId, question, hook, timeout }, ask)
    : ask(timeout);
  const { answer, by = 'gate', fault } = await asked;
  if (by === 'agent') return { ...byPrompt(`${why} No phone can be asked. ${fault}`), isLogged };
  if (answer === 'allow') {
    if (!callId) people.noteAllowed(home, call, question, hook);
    return { answer, reason: 'A person allowed this.', by, isLogged };
  }
  const reason = fault
    ? `This needs a person. ${why} ${fault} ${ASK_THE_USER}${advice}`
    : `A person refused this. ${why} Do not try another way.`;
  return { answer: 'deny', reason, by, isLogged };
}

/** Such an agent takes a killed hook's silence for a yes. A later answer overrides this one. */
function denyInAdvance(dialect: Dialect): void {
  const reason = 'Grantwatch: The hook ended before a person answered.';
  writeSync(2, JSON.stringify(dialect.answer('deny', reason)));
}

function trustFor({ toTrust = [] }: Judgement): Trust | undefined {
  if (toTrust.length === 0) return undefined;
  const command = toTrust.map((pattern) => `grantwatch gate trust ${quote(pattern)}`).join(' && ');
  const advice = ` If this is always fine in this project, a person can run: ${command}`;
  return { command, advice };
}
