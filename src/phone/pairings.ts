// The stored pairings, and how far each has come.
import { type Computer, drop, load, save } from './store.ts';

/**
 * - `claiming`: the relay is being told.
 * - `awaited`: the computer has yet to say that it has stored the pairing.
 * - `unconfirmable`: it or its relay is too old to say so. Its first request will.
 * - `removing`: the relay has yet to take the removal.
 */
export type Stage = 'claiming' | 'awaited' | 'unconfirmable' | 'removing';

/** One that holds on both sides has no stage. */
export interface Pairing extends Computer {
  stage?: Stage;
}

export const UNCONFIRMED: readonly Stage[] = ['claiming', 'awaited', 'unconfirmable'];

/** One tab at a time, so that a change cannot bring back what another tab has just removed. */
async function alone(work: () => Promise<unknown>): Promise<void> {
  await navigator.locks.request('grantwatch pairings', work);
}

export const pairings = async (): Promise<Pairing[]> =>
  (await load('computers')).sort((a, b) => a.pairedAt - b.pairedAt);

export const pairingOn = async (channel: string): Promise<Pairing | undefined> =>
  (await pairings()).find(({ id }) => id === channel);

export const forget = (channel: string): Promise<void> => alone(() => drop('computers', channel));

/** With `from`, only a pairing at one of those stages is moved. */
export const moveTo = (
  stage: Stage | undefined,
  channel: string,
  from?: readonly Stage[],
): Promise<void> =>
  alone(async () => {
    const pairing = await pairingOn(channel);
    if (!pairing || (from && !from.some((each) => each === pairing.stage))) return;

    const moved: Pairing = { ...pairing, stage };
    await save('computers', moved);
  });
