import type { Answered, Claim, PushResult } from '../approval/routes.ts';

export interface Channel extends Partial<Claim> {
  user: string;
  claimHash: string;
  push?: string;
  /** Until it is claimed. All times are milliseconds since the epoch. */
  expires?: number;
}

export interface Submission {
  /** Tells a repeat from another request under the same id. */
  digest: string;
  expires: number;
  bytes: number;
  boxes: [channel: string, box: string][];
}

export interface StoredRequest {
  expires: number;
  channels: string[];
  answer?: Answered;
}

export interface Pending {
  id: string;
  expires: number;
  bytes: number;
}

export interface StoredNotice {
  id: string;
  box: string;
  expires: number;
}

export type Written = 'done' | 'repeat' | 'conflict';

/** A user is known by the hash of their token. */
export interface Users {
  add(user: string): Promise<void>;
  /** Adds a relay's first user, unless the store remembers that they were removed. */
  enrol(user: string): Promise<'added' | 'known' | 'removed'>;
  has(user: string): Promise<boolean>;
  remove(user: string): Promise<boolean>;
}

/** Each method is atomic, and none shows what has expired. Request ids are per user. */
export interface Store {
  readonly users: Users;
  /** Keeps `initial` unless the setting has a value already. */
  setting(name: string, initial: string): Promise<string>;

  createChannel(
    id: string,
    user: string,
    claimHash: string,
    expires: number,
  ): Promise<Written | 'too-many'>;
  channel(id: string): Promise<Channel | undefined>;
  channelIds(user: string): Promise<string[]>;
  claim(id: string, claimHash: string, claim: Claim): Promise<Written | 'gone'>;
  setPush(id: string, endpoint: string): Promise<void>;
  pushResult(id: string): Promise<PushResult | undefined>;
  setPushResult(id: string, result: PushResult | undefined): Promise<void>;
  deleteChannel(user: string, id: string): Promise<void>;

  /** Replaces one with the same id, and drops the oldest of a channel that has too many. */
  putNotice(user: string, channel: string, notice: StoredNotice): Promise<'done' | 'gone'>;
  /** Oldest first. */
  notices(user: string, channel: string): Promise<StoredNotice[]>;
  deleteNotice(user: string, channel: string, id: string): Promise<void>;

  submit(
    user: string,
    id: string,
    submission: Submission,
  ): Promise<Written | 'too-many' | 'too-large'>;
  request(user: string, id: string): Promise<StoredRequest | undefined>;
  answer(user: string, id: string, answer: Answered): Promise<Written | 'gone'>;
  withdraw(user: string, id: string): Promise<void>;
  /** Unanswered, oldest first. */
  pending(user: string, channel: string): Promise<Pending[]>;
  box(user: string, id: string, channel: string): Promise<string | undefined>;

  /** Wakes the long polls on these topics, in every instance. */
  announce(topics: string[]): Promise<void>;
  /** Rejects if the store cannot be reached. */
  check(): Promise<void>;
  close(): Promise<void>;
}
