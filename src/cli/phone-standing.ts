// What `phones` and `gate status` print about the phones.
import { describeStanding, lostPhones, pushFault } from '../gate/ask/phone/describe.ts';
import { type Standing, checkStanding } from '../gate/ask/phone/standing.ts';
import { UserError } from '../workspace/errors.ts';

export const standingLines = (standing: Standing): string[] =>
  describeStanding(standing, { pair: 'run "grantwatch pair"', signOut: 'run "grantwatch logout"' });

export function standingJson(standing: Standing): object {
  const { account, connection, pushes, pending } = standing;
  const phones = (account?.phones ?? []).map((phone) => {
    const { name, keyId, pairedAt, channel } = phone;
    const push = pushes.get(channel);
    const latest = push && { ok: push.ok, at: push.at, reason: pushFault(standing, phone) };
    return { name, keyId, pairedAt, push: latest };
  });
  return {
    relay: account?.relay.url ?? null,
    on: account?.on ?? false,
    connection: account ? connection : null,
    phones,
    lost: lostPhones(standing),
    pending,
  };
}

/** No lines for a user who has no relay. A damaged file is named, and hides no hook's state. */
export async function phoneStatus(home: string): Promise<{ json: object; lines: string[] }> {
  try {
    const standing = await checkStanding(home);
    const isNews = standing.account !== undefined || standing.pending.length > 0;
    return { json: standingJson(standing), lines: isNews ? standingLines(standing) : [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { json: { error: error.message }, lines: [error.message] };
  }
}
