// Asks the editor windows and the phones at once. The first answer wins, and the other questions
// are taken back. It is a bundle of its own, loaded only for a call that needs a person.
import { askEditor } from './editor-channel.ts';
import { type Account, type Phone, accountOf } from './phone/account.ts';
import { askPhones } from './phone/ask.ts';
import type { Question, Response } from './question.ts';

export { askOnce, isAlreadyAllowed, isAlreadyAsked, noteAllowed } from './once.ts';
export { questionOn } from './question.ts';

/** The account, while held calls go to its phones. */
export function phonesInUse(home: string): Account | undefined {
  const account = accountOf(home);
  return account?.on ? account : undefined;
}

/** The first response that has an answer. If none has, all their faults, the last one first. */
function firstAnswer(asked: readonly Promise<Response>[]): Promise<Response> {
  return new Promise((settle, fail) => {
    const watched = asked.map(async (each) => {
      const response = await each;
      if (response.answer) settle(response);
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

export async function askPeople(
  home: string,
  account: Account | undefined,
  question: Question,
  seconds: number,
): Promise<Response> {
  const done = new AbortController();
  const expiresAt = Date.now() + seconds * 1000;
  const asked = [askEditor(home, { ...question, expiresAt }, done.signal)];
  if (account) {
    const stillPaired = (): Phone[] => accountOf(home)?.phones ?? [];
    asked.push(askPhones(account, stillPaired, question, seconds, done.signal));
  }

  let response: Response | undefined;
  try {
    response = await Promise.race([firstAnswer(asked), timeoutAfter(seconds, done.signal)]);
    return response;
  } finally {
    // Those who were asked learn from the reason how it ended.
    done.abort(response);
    await Promise.allSettled(asked);
  }
}
