import type { Call } from './call.ts';
import { LIMITS } from './limits.ts';
import { Buckets, Gauge } from './meters.ts';
import { type Refused, noChannel, overLimit, unauthorized } from './refusals.ts';
import type { Channel, Store, Users } from './store.ts';
import { sha256 } from './tokens.ts';

/** Only hashes are compared, so the time that it takes tells nothing about a token. */
const presented = ({ request }: Call): string | undefined => {
  const token = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  return token && sha256(token);
};

/** Finds out who is calling, and holds them to their rate. */
export class Access {
  private readonly rates = { user: new Buckets(LIMITS.user), phone: new Buckets(LIMITS.phone) };
  private readonly failures = new Buckets(LIMITS.failedSignIns);
  private readonly open = new Gauge();

  constructor(
    private readonly store: Store,
    private readonly users: Users,
  ) {}

  async user(call: Call): Promise<string> {
    const user = presented(call);
    if (!user || !(await this.users.has(user))) throw this.failed(call, unauthorized());
    this.admit(call, 'user', user);
    return user;
  }

  async phone(call: Call): Promise<Channel> {
    const channel = await this.store.channel(call.ids[0]);
    if (!channel?.tokenHash || channel.tokenHash !== presented(call)) {
      throw this.failed(call, unauthorized());
    }
    await this.confirm(channel.user);
    return this.admitPhone(call, channel);
  }

  async claimant(call: Call): Promise<Channel> {
    const channel = await this.store.channel(call.ids[0]);
    if (!channel || channel.claimHash !== presented(call)) {
      throw this.failed(call, channel ? unauthorized() : noChannel());
    }
    if (!(await this.users.has(channel.user))) throw noChannel();
    // Apart from the phone's, so that someone who saw the pairing code cannot use up the phone's
    // rate.
    this.admit(call, 'phone', `${channel.user} claim ${call.ids[0]}`);
    return channel;
  }

  /** Returns the user on whose behalf either acts. */
  async userOrPhone(call: Call): Promise<string> {
    const channel = await this.store.channel(call.ids[0]);
    const isPhone = channel?.tokenHash && channel.tokenHash === presented(call);
    return isPhone ? this.admitPhone(call, channel).user : this.user(call);
  }

  /** Refuses a user who has been removed, which can happen while a poll waits. */
  async confirm(user: string): Promise<void> {
    if (!(await this.users.has(user))) throw unauthorized();
  }

  private admitPhone(call: Call, channel: Channel): Channel {
    this.admit(call, 'phone', `${channel.user} ${call.ids[0]}`);
    return channel;
  }

  private admit({ response }: Call, kind: 'user' | 'phone', key: string): void {
    const { burst, perSecond, open } = LIMITS[kind];
    if (!this.rates[kind].take(key)) {
      throw overLimit(
        'too-fast',
        `A ${kind} may make ${burst} calls at once, and then ${perSecond} a second.`,
      );
    }
    if (response.closed) return;
    response.once('close', () => this.open.add(key, -1));
    if (this.open.add(key, 1) > open) {
      throw overLimit('too-many-calls', `A ${kind} may have ${open} calls open at a time.`);
    }
  }

  /** Good tokens are never held up by this: behind a proxy, all users share one address. */
  private failed({ request }: Call, refusal: Refused): Refused {
    if (this.failures.take(request.socket.remoteAddress ?? '')) return refusal;
    return overLimit('too-many-failures', 'Too many calls from this address had a wrong token.');
  }
}
