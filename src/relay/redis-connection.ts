import { type RedisClientType, createClient } from '@redis/client';
import { causeOf } from '../workspace/errors.ts';

const RECONNECT_MS = 500;
/** Well under the 5 s that a computer gives the relay. */
const PATIENCE_MS = 2000;
const PING_MS = 2000;
/** A connection this long without a byte is given up for a new one. */
const SILENCE_MS = 8000;

type Client = RedisClientType;

const newClient = (url: string, reconnects: () => boolean): Client =>
  createClient({
    url,
    disableOfflineQueue: true,
    pingInterval: PING_MS,
    socket: { socketTimeout: SILENCE_MS, reconnectStrategy: () => reconnects() && RECONNECT_MS },
  });

export interface Connection {
  /** Rejects if Redis is slow to answer, though the command may still be carried out. */
  ask: <T>(command: (client: Client) => Promise<T>) => Promise<T>;
  close: () => void;
}

export interface Listener {
  channel: string;
  onMessage: (message: string) => void;
  /** Redis is back, and messages may have been missed. */
  onReturn: () => void;
  onError: (error: unknown) => void;
}

const noAnswer = (): Error => new Error('Redis does not answer');

/** The client's own timeout covers only the time until a command is sent. */
function inTime<T>(reply: Promise<T>, onLate: () => void): Promise<T> {
  return new Promise((resolve, reject) => {
    let isSettled = false;
    const giveUp = (): void => {
      if (isSettled) return;
      onLate();
      reject(noAnswer());
    };
    // If it was this process that stalled, the reply is read before the immediate runs.
    const timer = setTimeout(() => setImmediate(giveUp), PATIENCE_MS);
    void reply.then(resolve, reject).finally(() => {
      isSettled = true;
      clearTimeout(timer);
    });
  });
}

export async function connectToRedis(url: string, listener: Listener): Promise<Connection> {
  let started = false;
  /** While a reply is overdue nothing more is sent, so that no queue builds up. */
  let overdue = 0;
  const client = newClient(url, () => started);
  const subscriber = client.duplicate();
  const both = [client, subscriber];

  const close = (): void => {
    started = false;
    for (const each of both) if (each.isOpen) each.destroy();
  };
  const noteReturn = (): void => {
    if (started && client.isReady) listener.onReturn();
  };
  const noteLateReply = (): void => {
    overdue -= 1;
    if (overdue === 0) noteReturn();
  };

  for (const each of both) {
    each.on('ready', noteReturn).on('error', (error) => {
      if (started) listener.onError(`the connection to Redis failed: ${causeOf(error)}`);
    });
  }
  try {
    await client.connect();
    await subscriber.connect();
    await subscriber.subscribe(listener.channel, listener.onMessage);
  } catch (error) {
    close();
    throw new Error(`Redis cannot be reached: ${causeOf(error) || 'the connection failed'}`);
  }
  started = true;

  return {
    ask(command) {
      if (overdue > 0 || !client.isReady) return Promise.reject(noAnswer());
      const reply = command(client);
      return inTime(reply, () => {
        overdue += 1;
        reply.then(noteLateReply, noteLateReply);
      });
    },
    close,
  };
}
