import type { Access } from './access.ts';
import type { Call, Reply } from './call.ts';
import type { Pusher } from './push.ts';
import type { Store } from './store.ts';
import type { Wakeups } from './wakeups.ts';

export interface Services {
  store: Store;
  access: Access;
  wakeups: Wakeups;
  pusher: Pusher;
  /** Puts back what the relay needs in its store. Rejects if the store cannot be reached. */
  restore: () => Promise<unknown>;
}

/** By method and path, with `ID` for each id. */
export type Routes = Record<string, (call: Call) => Promise<Reply>>;
