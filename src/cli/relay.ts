import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type * as RelayBundle from '../relay/relay.ts';
import { UserError, causeOf, codeOf } from '../workspace/errors.ts';
import { stateFolder, thisMachine } from '../workspace/machine.ts';
import { type Command, type Flag, type Input, TEXT_OR_JSON } from './command.ts';
import { jsonLine, printResult } from './result.ts';
import { tell } from './terminal.ts';

const DEFAULT_PORT = 7477;
const STORAGE: Record<string, Flag> = {
  data: { value: 'DIR', help: "The relay's folder (default: ~/.grantwatch/relay)" },
  redis: {
    value: 'URL',
    help: 'Keep everything in Redis, which several relays can share (or set GRANTWATCH_REDIS)',
  },
};

/** The relay is a bundle of its own, whose errors are not instances of this bundle's classes. */
async function withRelay<T>(
  failure: string,
  work: (bundle: typeof RelayBundle) => Promise<T>,
): Promise<T> {
  try {
    return await work(await import('../relay/relay.ts'));
  } catch (error) {
    const isPortTaken = codeOf(error) === 'EADDRINUSE';
    const cause = isPortTaken ? 'its port is in use. Choose another with --port' : causeOf(error);
    throw new UserError(`${failure}: ${cause}.`);
  }
}

function storageOf(input: Input): RelayBundle.Storage {
  const redis = input.value('redis') ?? (process.env.GRANTWATCH_REDIS || undefined);
  if (redis !== undefined && !(/^rediss?:\/\//.test(redis) && URL.canParse(redis))) {
    throw new UserError('--redis takes a redis:// or rediss:// URL.');
  }
  return { data: resolve(input.value('data') ?? `${stateFolder(thisMachine())}/relay`), redis };
}

function portOf(input: Input): number {
  const port = input.value('port') ?? String(DEFAULT_PORT);
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new UserError('--port takes a number from 0 to 65535.');
  }
  return Number(port);
}

function publicUrlOf(input: Input): string | undefined {
  const url = input.value('url');
  if (url !== undefined && !(/^https?:\/\/[^?#@]+$/.test(url) && URL.canParse(url))) {
    throw new UserError('--url takes a URL such as https://relay.example.com.');
  }
  return url && new URL(url).href.replace(/\/+$/, '');
}

function tlsOf(input: Input): RelayBundle.RelayOptions['tls'] {
  if (input.has('cert') !== input.has('key')) throw new UserError('--cert and --key go together.');
  if (!input.has('cert')) return undefined;
  return { cert: readPem(input, 'cert', 'certificate'), key: readPem(input, 'key', 'private key') };
}

function readPem(input: Input, flag: string, content: 'certificate' | 'private key'): Buffer {
  const path = input.value(flag) ?? '';
  try {
    const pem = readFileSync(path);
    if (pem.includes(`${content.toUpperCase()}-----`)) return pem;
    throw new Error(`--${flag} needs a PEM ${content}`);
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${causeOf(error)}.`);
  }
}

function greeting(url: string, listening: string, token: string): string[] {
  const where = url === listening ? url : `${url}, listening on ${listening}`;
  const lines = [
    `The relay is at ${where}`,
    `Sign in with: grantwatch login ${url} --token ${token}`,
  ];
  if (!url.startsWith('https:')) {
    lines.push(
      'A phone needs HTTPS that it trusts. Put `tailscale serve` or Caddy in front, and name that address with --url.',
    );
  }
  return lines;
}

export const relayCommands: Command[] = [
  {
    name: 'relay add-user',
    summary: 'Make a sign-in token for another user of your relay',
    flags: { ...STORAGE, ...TEXT_OR_JSON },
    async run(input: Input): Promise<number> {
      const storage = storageOf(input);
      const { id, token } = await withRelay('No user was added', ({ addUser }) => addUser(storage));
      return printResult(
        input,
        { id, token },
        [`User:  ${id}`, `Token: ${token}`, 'The token is not shown again.'],
        jsonLine,
      );
    },
  },
  {
    name: 'relay remove-user',
    operands: 'ID',
    summary: "Make a user's sign-in token stop working",
    flags: { ...STORAGE, ...TEXT_OR_JSON },
    async run(input: Input): Promise<number> {
      const storage = storageOf(input);
      const [id = ''] = input.operands;
      if (!(await withRelay('No user was removed', ({ removeUser }) => removeUser(storage, id)))) {
        throw new UserError('There is no such user. An ID is the SHA-256 of their token, in hex.');
      }
      return printResult(input, { id }, ['The user is removed.'], jsonLine);
    },
  },
  {
    name: 'relay',
    summary: 'Run the relay between computers and phones',
    flags: {
      port: { value: 'N', help: `The port, or 0 for a free one (default: ${DEFAULT_PORT})` },
      host: { value: 'HOST', help: 'The address to listen on (default: 127.0.0.1)' },
      ...STORAGE,
      url: { value: 'URL', help: 'The URL at which phones reach it' },
      cert: { value: 'FILE', help: 'Serve HTTPS with this PEM certificate chain' },
      key: { value: 'FILE', help: "The certificate's PEM key" },
      'push-host': {
        value: 'HOST',
        repeated: 'all',
        help: 'Further push services to allow, separated by commas',
      },
      ...TEXT_OR_JSON,
    },
    async run(input: Input): Promise<number> {
      const options: RelayBundle.RelayOptions = {
        ...storageOf(input),
        host: input.value('host') || '127.0.0.1',
        port: portOf(input),
        publicUrl: publicUrlOf(input),
        tls: tlsOf(input),
        pushHosts: input.values('push-host').flatMap((hosts) => hosts.toLowerCase().split(',')),
        log: (message) => tell(`grantwatch relay: ${message}`),
      };
      const relay = await withRelay('The relay did not start', ({ startRelay }) =>
        startRelay(options),
      );
      const stopped = new Promise((stop) => process.once('SIGINT', stop).once('SIGTERM', stop));
      const url = options.publicUrl ?? relay.url;
      printResult(
        input,
        { url, token: relay.token, listening: relay.url },
        greeting(url, relay.url, relay.token),
        jsonLine,
      );
      await stopped;
      await relay.stop();
      return 0;
    },
  },
];
