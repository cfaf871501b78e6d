// What the phone keeps. IndexedDB holds keys without ever giving out their bytes.
import type { Decision, PhoneKeys } from '../approval/harp.ts';
import type { Ending } from '../approval/notices.ts';

export interface Computer {
  /** Of its channel. */
  id: string;
  name: string;
  relay: string;
  token: string;
  keys: PhoneKeys;
  pairedAt: number;
}

export type Outcome = 'allowed' | 'denied' | 'expired' | 'gone' | 'unconfirmed';

/** What was tapped on this phone, and how far it got. */
export interface Answer {
  decision: Decision['decision'];
  state: 'sending' | 'retrying' | 'sent' | 'failed';
  /** The sealed decision, while it is still to be sent. */
  box?: string;
  refusal?: string;
}

/** An entry of 0.2.0 has none of the optional fields. */
export interface Entry {
  /** Of the request. */
  id: string;
  outcome: Outcome;
  computer: string;
  excerpt: string;
  at: number;
  expiresAt: number;
  channel?: string;
  artifactHash?: string;
  answer?: Answer;
  /** The pairing ended while the request waited, so no receipt can come. */
  isCutOff?: boolean;
  /** `isOwn` if the computer took this phone's answer. */
  receipt?: { ending: Ending; isOwn: boolean };
}

interface Tables {
  computers: Computer;
  history: Entry;
}

const VERSION = 1;
let database: Promise<IDBDatabase> | undefined;

/** Carries the name of a table that was written, to the page's other tabs. */
const tabs = new BroadcastChannel('grantwatch');

const open = (): Promise<IDBDatabase> =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open('grantwatch', VERSION);
    request.onupgradeneeded = () =>
      ['computers', 'history'].forEach((table) =>
        request.result.createObjectStore(table, { keyPath: 'id' }),
      );
    request.onerror = () => reject(request.error ?? new Error('Storage is not available.'));
    request.onsuccess = () => {
      const opened = request.result;
      const forget = (): void => {
        opened.close();
        database = undefined;
      };
      opened.onclose = forget;
      opened.onversionchange = forget;
      resolve(opened);
    };
  });

async function transact(
  table: keyof Tables,
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest,
): Promise<unknown> {
  database ??= open();
  const transaction = (await database).transaction(table, mode);
  const request = act(transaction.objectStore(table));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => {
      if (mode === 'readwrite') tabs.postMessage(table);
      resolve(request.result);
    };
    transaction.onabort = () => reject(transaction.error ?? new Error('Storage is not available.'));
  });
}

/** Safari gives null for a record whose keys it cannot read back. */
export async function load<Table extends keyof Tables>(table: Table): Promise<Tables[Table][]> {
  const records = await transact(table, 'readonly', (store) => store.getAll());
  return (records as (Tables[Table] | null)[]).filter((record) => record !== null);
}

export const save = <Table extends keyof Tables>(
  table: Table,
  record: Tables[Table],
): Promise<unknown> => transact(table, 'readwrite', (store) => store.put(record));
export const drop = (table: keyof Tables, id: string): Promise<unknown> =>
  transact(table, 'readwrite', (store) => store.delete(id));

/**
 * Reads and writes one record with no other tab in between. `change` returns nothing to leave it as
 * it is. Gives what was written.
 */
export async function update<Table extends keyof Tables>(
  table: Table,
  id: string,
  change: (record: Tables[Table] | undefined) => Tables[Table] | undefined,
): Promise<Tables[Table] | undefined> {
  let written: Tables[Table] | undefined;
  await transact(table, 'readwrite', (store) => {
    const request = store.get(id);
    request.onsuccess = () => {
      written = change(request.result as Tables[Table] | undefined);
      if (written) store.put(written);
    };
    return request;
  });
  return written;
}

/** Calls `handler` when another tab has written the table. */
export function onStoreChange(table: keyof Tables, handler: () => unknown): void {
  tabs.addEventListener('message', ({ data }) => {
    if (data === table) handler();
  });
  // A tab in the background may be frozen, and miss a message.
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) handler();
  });
}
