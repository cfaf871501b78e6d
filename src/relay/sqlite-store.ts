import type { Answered, PushResult } from '../approval/routes.ts';
import { lockFolder } from './folder-lock.ts';
import { LIMITS } from './limits.ts';
import { openDatabase } from './sqlite-database.ts';
import type { Channel, Pending, Store, StoredNotice } from './store.ts';
import { userFiles, watchRemovals } from './user-files.ts';
import type { Wakeups } from './wakeups.ts';

const SWEEP_MS = 30_000;

type Values = (string | number)[];

interface RequestRow {
  serial: number;
  digest: string;
  expires: number;
  channels: string;
  answer?: string;
}

/** The store's types spell a missing value as undefined. */
const withoutNulls = (row: object): object =>
  Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));

export function openSqliteStore(
  folder: string,
  wakeups: Wakeups,
  warn: (error: unknown) => void,
): Store {
  const unlock = lockFolder(folder);
  const database = openDatabase(folder);
  const removals = watchRemovals(folder, () => wakeups.wake(), warn);

  const run = (sql: string, ...values: Values): void => {
    database.run(sql, values);
  };
  const all = <Row>(sql: string, ...values: Values): Row[] =>
    database.all(sql, values).map(withoutNulls) as Row[];
  const get = <Row>(sql: string, ...values: Values): Row | undefined => all<Row>(sql, ...values)[0];
  const read = <T>(work: () => T): Promise<T> => new Promise((resolve) => resolve(work()));
  const write = <const T>(work: () => T): Promise<T> =>
    read(() => {
      database.exec('BEGIN');
      try {
        run('DELETE FROM requests WHERE expires <= ?', Date.now());
        const result = work();
        database.exec('COMMIT');
        return result;
      } finally {
        if (database.inTransaction) database.exec('ROLLBACK');
      }
    });

  const channel = (id: string): Channel | undefined =>
    get('SELECT * FROM channels WHERE id = ? AND (expires IS NULL OR expires > ?)', id, Date.now());
  const request = (user: string, id: string): RequestRow | undefined =>
    get('SELECT * FROM requests WHERE user = ? AND id = ? AND expires > ?', user, id, Date.now());
  const dropExpiredChannels = (): void =>
    run('DELETE FROM channels WHERE expires <= ?', Date.now());
  const sweep = (): void => {
    write(() => {
      dropExpiredChannels();
      run('DELETE FROM notices WHERE expires <= ?', Date.now());
    })
      .then(() => database.exec('PRAGMA wal_checkpoint(TRUNCATE)'))
      .catch(warn);
  };
  const sweeper = setInterval(sweep, SWEEP_MS).unref();
  sweep();

  return {
    users: userFiles(folder),
    setting: (name, initial) =>
      write(() => {
        run('INSERT OR IGNORE INTO settings VALUES (?, ?)', name, initial);
        const row = get<{ value: string }>('SELECT value FROM settings WHERE name = ?', name);
        return row?.value ?? initial;
      }),

    createChannel: (id, user, claimHash, expires) =>
      write(() => {
        const old = channel(id);
        if (old) return old.user === user && old.claimHash === claimHash ? 'repeat' : 'conflict';
        dropExpiredChannels();
        if (all('SELECT id FROM channels WHERE user = ?', user).length >= LIMITS.channelsPerUser) {
          return 'too-many';
        }
        run(
          'INSERT INTO channels (id, user, claimHash, expires) VALUES (?, ?, ?, ?)',
          id,
          user,
          claimHash,
          expires,
        );
        return 'done';
      }),
    channel: (id) => read(() => channel(id)),
    channelIds: (user) =>
      read(() =>
        all<{ id: string }>('SELECT id FROM channels WHERE user = ?', user)
          .map(({ id }) => id)
          .filter(channel),
      ),
    claim: (id, claimHash, { tokenHash, hello }) =>
      write(() => {
        const old = channel(id);
        if (old?.claimHash !== claimHash) return 'gone';
        if (old.tokenHash) {
          return old.tokenHash === tokenHash && old.hello === hello ? 'repeat' : 'conflict';
        }
        run(
          'UPDATE channels SET tokenHash = ?, hello = ?, expires = NULL WHERE id = ?',
          tokenHash,
          hello,
          id,
        );
        return 'done';
      }),
    setPush: (id, endpoint) =>
      write(() => run('UPDATE channels SET push = ? WHERE id = ?', endpoint, id)),
    pushResult: (id) =>
      read(() => {
        const row = get<{ result: string }>(
          'SELECT result FROM push_results WHERE channel = ?',
          id,
        );
        return row && (JSON.parse(row.result) as PushResult);
      }),
    setPushResult: (id, result) =>
      write(() => {
        run('DELETE FROM push_results WHERE channel = ?', id);
        if (!result) return;
        run(
          'INSERT INTO push_results SELECT id, ? FROM channels WHERE id = ?',
          JSON.stringify(result),
          id,
        );
      }),
    deleteChannel: (user, id) =>
      write(() => run('DELETE FROM channels WHERE user = ? AND id = ?', user, id)),

    putNotice: (user, to, { id, box, expires }) =>
      write(() => {
        if (channel(to)?.user !== user) return 'gone';
        run(
          'INSERT OR REPLACE INTO notices (channel, id, expires, box) VALUES (?, ?, ?, ?)',
          to,
          id,
          expires,
          box,
        );
        run(
          'DELETE FROM notices WHERE serial IN (SELECT serial FROM notices WHERE channel = ? ORDER BY serial DESC LIMIT -1 OFFSET ?)',
          to,
          LIMITS.noticesPerChannel,
        );
        return 'done';
      }),
    notices: (_user, to) =>
      read(() =>
        all<StoredNotice>(
          'SELECT id, box, expires FROM notices WHERE channel = ? AND expires > ? ORDER BY serial',
          to,
          Date.now(),
        ),
      ),
    deleteNotice: (_user, to, id) =>
      write(() => run('DELETE FROM notices WHERE channel = ? AND id = ?', to, id)),

    submit: (user, id, { digest, expires, bytes, boxes }) =>
      write(() => {
        const old = request(user, id);
        if (old) return old.digest === digest ? 'repeat' : 'conflict';

        const { count = 0, stored = 0 } =
          get<{ count: number; stored?: number }>(
            'SELECT count(*) AS count, sum(bytes) AS stored FROM requests WHERE user = ?',
            user,
          ) ?? {};
        if (count >= LIMITS.requestsPerUser) return 'too-many';
        if (stored + bytes > LIMITS.bytesPerUser) return 'too-large';

        const values = [user, id, digest, expires, bytes, JSON.stringify(boxes.map(([to]) => to))];
        const serial = Number(
          database.run(
            'INSERT OR REPLACE INTO requests (user, id, digest, expires, bytes, channels) VALUES (?, ?, ?, ?, ?, ?)',
            values,
          ).lastInsertRowid,
        );
        for (const [to, box] of boxes) {
          run(
            'INSERT INTO boxes SELECT ?, id, ? FROM channels WHERE id = ? AND user = ?',
            serial,
            box,
            to,
            user,
          );
        }
        return 'done';
      }),
    request: (user, id) =>
      read(() => {
        const row = request(user, id);
        if (!row) return undefined;
        return {
          expires: row.expires,
          channels: JSON.parse(row.channels) as string[],
          answer: row.answer ? (JSON.parse(row.answer) as Answered) : undefined,
        };
      }),
    answer: (user, id, answer) =>
      write(() => {
        const row = request(user, id);
        if (!row) return 'gone';
        if (row.answer) return row.answer === JSON.stringify(answer) ? 'repeat' : 'conflict';
        run('UPDATE requests SET answer = ? WHERE serial = ?', JSON.stringify(answer), row.serial);
        run('DELETE FROM boxes WHERE request = ?', row.serial);
        return 'done';
      }),
    withdraw: (user, id) =>
      write(() => run('DELETE FROM requests WHERE user = ? AND id = ?', user, id)),
    pending: (user, to) =>
      read(() =>
        all<Pending>(
          'SELECT id, expires, bytes FROM boxes CROSS JOIN requests ON serial = request WHERE channel = ? AND user = ? AND expires > ? ORDER BY request',
          to,
          user,
          Date.now(),
        ),
      ),
    box: (user, id, to) =>
      read(
        () =>
          get<{ box: string }>(
            'SELECT box FROM requests JOIN boxes ON serial = request WHERE user = ? AND id = ? AND channel = ? AND expires > ?',
            user,
            id,
            to,
            Date.now(),
          )?.box,
      ),

    announce: (topics) => read(() => wakeups.wake(topics)),
    check: () => read(() => database.exec('SELECT 1 FROM settings')),
    close: () =>
      read(() => {
        clearInterval(sweeper);
        removals?.close();
        database.close();
        unlock();
      }),
  };
}
