// Asks the editor windows and the phones at once. The first answer wins, and the other questions are taken back.
// It is a bundle of its own, loaded only for a call that needs a person.
import { askEditor } from './editor-channel.ts';
import { type Account, accountOf } from './phone/account.ts';
import { askPhones } from './phone/ask.ts';
import type { Question, Response } from './question.ts';

export { isAlreadyAllowed, isAlreadyAsked, noteAllowed } from './once.ts';
export { questionOn } from './question.ts';

/** The account, while held calls go to its phones. */
export function phonesInUse(home: string): Account | undefined {
  const account = accountOf(home);
  return account?.on ? account : undefined;
}

export async function askPeople(
  home: string,
  account: Account | undefined,
  question: Question,
  seconds: number,
): Promise<Response> {
  const done = new AbortController();
  const asked = [
    askEditor(home, question, done.signal),
    ...(account
      ? [askPhones(account, () => accountOf(home)?.phones ?? [], question, seconds, done.signal)]
      : []),
  ];
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Response>((settle, fail) => {
      timer = setTimeout(
        () => settle({ by: 'timeout', fault: `Nobody answered within ${seconds} seconds.` }),
        seconds * 1000,
      );
      const settleOnAnswer = (response: Response): Response => (
        response.answer && settle(response),
        response
      );
      Promise.all(asked.map((each) => each.then(settleOnAnswer))).then(
        (all) =>
          settle({
            fault: all
              .map(({ fault }) => fault)
              .reverse()
              .join(' '),
          }),
        fail,
      );
    });
  } finally {
    clearTimeout(timer);
    done.abort();
    await Promise.allSettled(asked);
  }
}
