import { type Artifact, type Decision, decide, sealDecision } from '../approval/harp.ts';
import { Refused, backoff, isRefusal, sendAnswer } from './client.ts';
import type { Computer, Outcome } from './store.ts';

/** Signs a decision and sends it until the relay takes it or the request is over. */
export async function deliver(
  computer: Computer,
  artifact: Artifact,
  decision: Decision['decision'],
  onRetry: () => void,
): Promise<Outcome> {
  const box = await sealDecision(
    computer.keys.box,
    artifact.requestId,
    await decide(computer.keys, artifact, decision),
  );
  let failures = 0;
  while (Date.now() < Date.parse(artifact.expiresAt)) {
    try {
      await sendAnswer(computer, artifact.requestId, box);
      return decision === 'approve' ? 'allowed' : 'denied';
    } catch (error) {
      // An earlier try may have arrived though its reply did not.
      if (isRefusal(error, 401, 404, 409)) return failures ? 'unconfirmed' : 'gone';
      if (error instanceof Refused && error.status < 500 && !isRefusal(error, 408, 429)) {
        throw error;
      }
      onRetry();
      await new Promise((resolve) => setTimeout(resolve, backoff(Math.min(failures++, 3))));
    }
  }
  return failures ? 'unconfirmed' : 'expired';
}
