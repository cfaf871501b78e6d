// What the phone keeps. IndexedDB holds keys without ever giving out their bytes.
import type { PhoneKeys } from '../approval/harp.ts';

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

export interface Entry {
  /** Of the request. */
  id: string;
  outcome: Outcome;
  computer: string;
  excerpt: string;
  at: number;
  expiresAt: number;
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
