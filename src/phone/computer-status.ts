// What the page says of one pairing.
import type { Pairing } from './pairings.ts';
import { visibleLine } from './visible.ts';
import type { Connection } from './watcher.ts';

export interface Status {
  /** Gives the label its colour, and its rank in the page's heading. */
  state: Connection | 'unconfirmed' | 'removing';
  label: string;
  note?: { text: string; tone: 'progress' | 'done' | 'caution' | 'problem' };
}

/** A computer that is listening confirms well within this. */
export const CONFIRMING_MS = 8000;

const LABELS: Record<Connection, string> = {
  offline: 'Reconnecting',
  connecting: 'Connecting',
  connected: 'Connected',
  unpaired: 'Unpaired',
};

function ended({ stage }: Pairing, name: string): Status {
  if (stage === 'awaited' || stage === 'claiming') {
    const text = `The pairing with ${name} ended before it was confirmed. Run “grantwatch pair” there, and scan the new code.`;
    return { state: 'unpaired', label: 'Not paired', note: { text, tone: 'problem' } };
  }
  const text = `${name} has unpaired this phone, or the relay no longer serves it. “grantwatch phones” there says which. Pair again, or remove it here.`;
  return { state: 'unpaired', label: LABELS.unpaired, note: { text, tone: 'problem' } };
}

function unconfirmed({ stage, pairedAt }: Pairing, name: string): Omit<Status, 'state'> {
  if (stage === 'unconfirmable') {
    const text = `Sent to ${name}. Its Grantwatch or its relay is too old to confirm a pairing, so look there: it worked if “grantwatch phones” lists this phone.`;
    return { label: 'Not confirmed', note: { text, tone: 'caution' } };
  }
  if (Date.now() - pairedAt < CONFIRMING_MS) {
    const text = `Waiting for ${name} to confirm…`;
    return { label: 'Pairing', note: { text, tone: 'progress' } };
  }
  const text = `${name} has not confirmed this pairing. If “grantwatch pair” was closed there before it named this phone, run it again and scan the new code.`;
  return { label: 'Not confirmed', note: { text, tone: 'caution' } };
}

/** Of a pairing that is being removed, `connection` is `offline` once a try has failed. */
export function statusOf(pairing: Pairing, connection: Connection): Status {
  const name = visibleLine(pairing.name);
  if (pairing.stage === 'removing') {
    if (connection !== 'offline') return { state: 'removing', label: 'Removing' };
    const text = `This phone no longer answers for ${name}. The relay cannot be reached, so ${name} does not know yet. This page keeps trying whenever it is open.`;
    return { state: 'removing', label: 'Removal pending', note: { text, tone: 'caution' } };
  }
  if (connection === 'unpaired') return ended(pairing, name);
  if (!pairing.stage) return { state: connection, label: LABELS[connection] };

  const status: Status = { state: 'unconfirmed', ...unconfirmed(pairing, name) };
  return connection === 'offline' ? { ...status, state: 'offline', label: LABELS.offline } : status;
}
