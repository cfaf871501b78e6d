// What the status bar says of the phones.
import { describeStanding, lostPhones, pushFault } from '../gate/ask/phone/describe.ts';
import type { Standing } from '../gate/ask/phone/standing.ts';

export interface PhoneStatus {
  state: string;
  tooltip: string;
  isTrouble: boolean;
  command?: string;
}

const STEPS = { pair: 'run Pair a Phone…', signOut: 'run Sign Out' };
const CALM = ['on', 'off', 'not paired'];

function stateOf(standing: Standing): string {
  const { account, connection, pending } = standing;
  const { on = false, phones = [] } = account ?? {};
  if (connection.state === 'refused') return 'token refused';
  if (on && connection.state === 'unreachable') return 'no connection';
  if (pending.length > 0) return 'removal pending';
  if (phones.length === 0) return lostPhones(standing).length > 0 ? 'unpaired' : 'not paired';
  if (!on) return 'off';
  return phones.some((phone) => pushFault(standing, phone)) ? 'pushes fail' : 'on';
}

function clickOn({ account }: Standing): string {
  if (!account?.phones.length) return 'Click to pair a phone.';
  return account.on ? 'Click to switch off.' : 'Click to send held calls to your phone.';
}

/** Undefined if there is nothing to show. */
export function phoneStatus(standing: Standing): PhoneStatus | undefined {
  if (!standing.account && standing.pending.length === 0) return undefined;

  const state = stateOf(standing);
  return {
    state,
    tooltip: [...describeStanding(standing, STEPS), clickOn(standing)].join('\n'),
    isTrouble: !CALM.includes(state),
    command: 'grantwatch.togglePhone',
  };
}
