// An answer is stored before it is sent, so that a reload or another tab goes on with it.
import { type Artifact, type Decision, decide, sealDecision } from '../approval/harp.ts';
import { Refused, backoff, explain, isRefusal, sendAnswer } from './client.ts';
import { amend, entryFor, entryOn, historyEntries } from './history.ts';
import { type Answer, type Computer, type Entry, load } from './store.ts';

type Result = Pick<Answer, 'state' | 'refusal'>;

/** The requests whose answers this tab is sending. */
const underWay = new Set<string>();

/** A request takes one answer, from whichever tab is first. */
export async function giveAnswer(
  computer: Computer,
  artifact: Artifact,
  decision: Decision['decision'],
): Promise<void> {
  const { requestId } = artifact;
  const signed = await decide(computer.keys, artifact, decision);
  const box = await sealDecision(computer.keys.box, requestId, signed);
  const answer: Answer = { decision, state: 'sending', box };
  const entry = { ...entryFor(computer, artifact, 'unconfirmed'), answer };
  await amend(requestId, (known) => (known ? undefined : entry));
}

const isUnsent = (entry: Entry | undefined): entry is Entry & { answer: { box: string } } =>
  entry?.answer?.box !== undefined && !entry.receipt;

/** Another tab may have had better luck, so "sent" is never taken back. */
function note(id: string, { state, refusal }: Result): Promise<void> {
  return amend(id, (entry) => {
    const answer = entry?.answer;
    if (!answer || answer.state === state) return undefined;
    if (answer.box === undefined && state !== 'sent') return undefined;

    const box = state === 'retrying' ? answer.box : undefined;
    return { ...entry, answer: { decision: answer.decision, state, refusal, box } };
  });
}

function resultOf(error: unknown): Result {
  if (isRefusal(error, 401, 404, 409)) return { state: 'failed' };
  const isFinal = error instanceof Refused && error.status < 500 && !isRefusal(error, 408, 429);
  return isFinal ? { state: 'failed', refusal: explain(error) } : { state: 'retrying' };
}

async function tryOnce({ id, channel, expiresAt }: Entry, box: string): Promise<Result> {
  const computer = (await load('computers')).find((each) => each.id === channel);
  if (!computer || Date.now() >= expiresAt) return { state: 'failed' };
  return sendAnswer(computer, id, box).then(() => ({ state: 'sent' }), resultOf);
}

/** Sends until the relay takes it or the request is over. */
async function deliver(id: string): Promise<void> {
  for (let failures = 0; ; failures++) {
    const entry = entryOn(id);
    if (!isUnsent(entry)) return;

    const result = await tryOnce(entry, entry.answer.box);
    await note(id, result);
    if (result.state !== 'retrying') return;
    await new Promise((resolve) => setTimeout(resolve, backoff(Math.min(failures, 3))));
  }
}

export function sendUnsent(): void {
  for (const { id } of historyEntries().filter(isUnsent)) {
    if (underWay.has(id)) continue;
    underWay.add(id);
    deliver(id)
      .catch(reportError)
      .finally(() => underWay.delete(id));
  }
}
