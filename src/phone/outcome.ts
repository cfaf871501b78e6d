// The words for how a request ended. Only the computer's receipt can say that it was allowed or
// denied.
import type { Ending } from '../approval/notices.ts';
import type { Answer, Entry, Outcome } from './store.ts';

export interface Wording {
  label: string;
  detail?: string;
  /** Chooses the colour. */
  tone: 'allowed' | 'denied' | 'pending' | 'plain';
}

const NOUNS = { approve: 'approval', reject: 'denial' };
const SEE_LOG = 'See “grantwatch gate log” there.';

const UNTOLD = `The computer has not said how it ended. ${SEE_LOG}`;

const UNANSWERED = {
  timeout: { label: 'Timed out', detail: 'No answer came in time, so the call was refused.' },
  cancelled: { label: 'Cancelled', detail: 'The agent stopped waiting.' },
  failed: { label: 'Refused by the gate', detail: 'The computer could not get an answer.' },
  prompted: { label: 'Left to the agent', detail: 'The agent asked in its own prompt.' },
  replaced: { label: 'Asked again', detail: 'A new request took its place.' },
};

/** What a page of 0.2.0 would show for it, should the relay serve that again. */
export function outcomeOf({ how }: Ending): Outcome {
  if (how === 'allowed' || how === 'denied') return how;
  return how === 'timeout' ? 'expired' : 'gone';
}

function byReceipt({ ending, isOwn }: NonNullable<Entry['receipt']>, answer?: Answer): Wording {
  const unused = answer && !isOwn ? `Your ${NOUNS[answer.decision]} was not used.` : undefined;
  if (!('by' in ending)) {
    const { label, detail } = UNANSWERED[ending.how];
    return { label, detail: unused ? `${detail} ${unused}` : detail, tone: 'plain' };
  }

  const verb = ending.how === 'allowed' ? 'Allowed' : 'Denied';
  const place = ending.by === 'editor' ? 'in the editor' : 'on another phone';
  return { label: isOwn ? verb : `${verb} ${place}`, detail: unused, tone: ending.how };
}

function byAnswer({ decision, state, refusal }: Answer, isOver: boolean): Wording {
  const noun = NOUNS[decision];
  if (state === 'sending') {
    return { label: 'Sending', detail: `Your ${noun} is on its way.`, tone: 'pending' };
  }
  if (state === 'retrying') {
    const detail = `The relay is not answering. Still trying to send your ${noun}.`;
    return { label: 'Sending', detail, tone: 'pending' };
  }
  if (state === 'failed') {
    const cause = refusal ?? `The request closed before the relay confirmed your ${noun}.`;
    return { label: 'Answer not confirmed', detail: `${cause} ${UNTOLD}`, tone: 'pending' };
  }
  const detail = isOver
    ? `The computer has not confirmed your ${noun}. An older Grantwatch or relay never does. ${SEE_LOG}`
    : `The computer has not confirmed your ${noun} yet.`;
  return { label: 'Sent', detail, tone: 'pending' };
}

export function wordingOf({ receipt, answer, outcome, expiresAt, isCutOff }: Entry): Wording {
  if (receipt) return byReceipt(receipt, answer);
  if (answer) return byAnswer(answer, Date.now() > expiresAt);
  if (isCutOff) {
    const detail = `The pairing ended while this call waited. ${SEE_LOG}`;
    return { label: 'Not answered here', detail, tone: 'plain' };
  }

  // 0.2.0 stored these on the relay's word.
  if (outcome === 'allowed') return byAnswer({ decision: 'approve', state: 'sent' }, true);
  if (outcome === 'denied') return byAnswer({ decision: 'reject', state: 'sent' }, true);
  if (outcome === 'unconfirmed') {
    return { label: 'Answer not confirmed', detail: UNTOLD, tone: 'pending' };
  }

  const label = outcome === 'expired' ? 'Expired' : 'Closed elsewhere';
  return { label, detail: UNTOLD, tone: 'plain' };
}
