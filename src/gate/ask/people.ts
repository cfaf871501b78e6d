// Asks the editor windows and the phones at once. The first answer wins, and the other questions
// are taken back. It is a bundle of its own, loaded only for a call that needs a person.
import type { Transcript } from '../../core/calls/dialect.ts';
import { causeOf } from '../../workspace/errors.ts';
import type { CallInLog, Verdict } from '../log.ts';
import { watchForCancel } from './cancel.ts';
import { startCourier } from './courier.ts';
import { askEditor } from './editor-channel.ts';
import { endAbandonedCalls, endCall, noteHeld } from './held.ts';
import { type Account, accountOf } from './phone/account.ts';
import { PhoneQuestion } from './phone/ask.ts';
import { sendReceipts } from './phone/receipts.ts';
import { finishRemovals } from './phone/removals.ts';
import type { Question, Response } from './question.ts';

export { askOnce, isAlreadyAllowed, isAlreadyAsked, noteAllowed } from './once.ts';
export { questionOn } from './question.ts';

interface Inquiry {
  home: string;
  account: Account | undefined;
  question: Question;
  call: CallInLog;
  /** Whether the agent has a prompt of its own to fall back to. */
  hasPrompt: boolean;
  transcript?: Transcript;
}

/** How long the agent's answer waits for the receipts. After that they are the courier's. */
const RECEIPTS_MS = 1000;

/** The account, while held calls go to its phones. */
export function phonesInUse(home: string): Account | undefined {
  const account = accountOf(home);
  return account?.on ? account : undefined;
}

/** The first response that decides. If none does, all their faults, the last one first. */
function firstAnswer(asked: readonly Promise<Response>[]): Promise<Response> {
  return new Promise((settle, fail) => {
    const watched = asked.map(async (each) => {
      const response = await each;
      if (response.by) settle(response);
      return response.fault;
    });
    Promise.all(watched).then((faults) => settle({ fault: faults.reverse().join(' ') }), fail);
  });
}

function timeoutAfter(seconds: number, cancelled: AbortSignal): Promise<Response> {
  const response: Response = { by: 'timeout', fault: `Nobody answered within ${seconds} seconds.` };
  return new Promise((settle) => {
    const timer = setTimeout(() => settle(response), seconds * 1000);
    cancelled.addEventListener('abort', () => clearTimeout(timer));
  });
}

const cancelledFor = (fault: string | undefined): Response => ({ isCancelled: true, fault });

function verdictOf({ answer, by = 'gate', phone, fault: cause, isCancelled }: Response): Verdict {
  if (isCancelled) return { outcome: 'cancelled', by, cause };
  if (by === 'agent') return { outcome: 'asked', by, cause };
  return { outcome: answer === 'allow' ? 'allowed' : 'denied', by, phone, cause };
}

/** The call gets its one line in the log here, however it ends. */
export async function askPeople(
  { home, account, question, call, hasPrompt, transcript }: Inquiry,
  seconds: number,
): Promise<Response> {
  const watch = watchForCancel(transcript);
  const done = new AbortController();
  const { signal } = done;
  endAbandonedCalls(home);
  const dismissCourier = account && startCourier(home);

  const expiresAt = Date.now() + seconds * 1000;
  const held = noteHeld(home, call, expiresAt);
  const phones = account && new PhoneQuestion({ home, held, question, hasPrompt, signal });
  const removing = finishRemovals(home, signal);
  const asked = [askEditor(home, { ...question, expiresAt }, signal)];
  if (phones) asked.push(phones.ask(account));

  let response = await Promise.race([
    firstAnswer(asked).catch((error: unknown): Response => ({ fault: `${causeOf(error)}.` })),
    timeoutAfter(seconds, signal),
    watch.cancelled.then(cancelledFor),
  ]);
  if (response.by === 'timeout') {
    const faults = [response.fault, await phones?.trouble()];
    response = { ...response, fault: faults.filter(Boolean).join(' ') };
  }
  // An answer that the agent will never read allows nothing.
  const lateCancel = !response.isCancelled && watch.causeNow();
  if (lateCancel) response = cancelledFor(lateCancel);

  const { outcome, cause } = endCall(home, held, verdictOf(response));
  if (outcome === 'cancelled') response = cancelledFor(cause);

  // Those who were asked learn from the reason how it ended.
  done.abort(response.isCancelled ? undefined : response);
  // The relay no longer offers a request that a phone has answered, so the courier is soon enough.
  const isUrgent = response.by !== 'phone';
  const receipts = isUrgent && sendReceipts(home, held, AbortSignal.timeout(RECEIPTS_MS));
  await Promise.allSettled([...asked, removing, receipts]);
  dismissCourier?.();
  watch.stop();
  return response;
}
