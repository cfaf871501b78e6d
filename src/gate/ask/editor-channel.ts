// The local channel between the hook and an open editor window. Each window listens on a socket, and notes it with a token in a file that only the user can read.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { type Socket, connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { contains } from '../../core/base/paths.ts';
import { writePrivateJson } from '../../workspace/atomic-write.ts';
import { realPath, stateFolder } from '../../workspace/machine.ts';
import type { Question, Response } from './question.ts';

interface Window {
  version: 1;
  socket: string;
  token: string;
  folders: string[];
}

const MAX_MESSAGE = 16 << 20;
const windowsFolder = (home: string): string => `${stateFolder({ home })}/windows`;

function onLine(socket: Socket, handle: (line: string) => void): void {
  let buffered = '';
  socket
    .setEncoding('utf8')
    .on('error', () => socket.destroy())
    .on('data', function collect(text: string) {
      buffered += text;
      if (buffered.length > MAX_MESSAGE) socket.destroy();
      if (!text.includes('\n')) return;
      socket.off('data', collect);
      handle(buffered.slice(0, buffered.indexOf('\n')));
    });
}

function windowsOn(home: string, folder: string): Window[] {
  const registry = windowsFolder(home);
  return (existsSync(registry) ? readdirSync(registry) : []).flatMap((name) => {
    try {
      const window = JSON.parse(readFileSync(`${registry}/${name}`, 'utf8')) as Window;
      return window.folders.some(
        (each) => contains(each, realPath(folder)) || contains(realPath(folder), each),
      )
        ? window
        : [];
    } catch {
      return [];
    }
  });
}

/** Asks every window that has the folder open, until one answers or `signal` fires. */
export function askEditor(
  home: string,
  question: Question,
  signal: AbortSignal,
): Promise<Response> {
  return new Promise((settle) => {
    const windows = windowsOn(home, question.folder);
    const sockets = windows.map(({ socket }) => connect(socket));
    let open = sockets.length;
    const finish = (answer?: Response['answer']): void => {
      settle(
        answer
          ? { answer, by: 'editor' }
          : { fault: 'No editor window with Grantwatch has this project open to ask in.' },
      );
      for (const socket of sockets) socket.destroy();
    };
    signal.addEventListener('abort', () => finish());
    if (open === 0) finish();
    sockets.forEach((socket, index) => {
      // Each side proves itself with its own half of the token, so a stranger on a stale socket cannot answer.
      const [ours, theirs] = (windows[index]?.token ?? '').split(' ');
      socket
        .on('close', () => --open === 0 && finish())
        .write(`${JSON.stringify({ token: ours, question })}\n`);
      onLine(socket, (line) =>
        line === `allow ${theirs}`
          ? finish('allow')
          : line === `deny ${theirs}`
            ? finish('deny')
            : socket.destroy(),
      );
    });
  });
}

/** `ask` gets a promise that settles when the hook stops waiting. Returns the function that closes the channel. */
export function listenForQuestions(
  home: string,
  folders: string[],
  ask: (question: Question, gone: Promise<void>) => Promise<boolean>,
): () => void {
  const [theirs, ours] = [randomUUID(), randomUUID()];
  const socket =
    process.platform === 'win32'
      ? `\\\\.\\pipe\\grantwatch-${randomUUID()}`
      : join(mkdtempSync(join(tmpdir(), 'grantwatch-')), 'gate');
  const file = `${windowsFolder(home)}/${randomUUID()}.json`;
  const server = createServer((client) =>
    onLine(client, (line) => {
      if (!line.startsWith(`{"token":"${theirs}"`)) return void client.destroy();
      const gone = new Promise<void>((settle) => client.on('close', () => settle()));
      ask((JSON.parse(line) as { question: Question }).question, gone).then(
        (allowed) => client.end(`${allowed ? 'allow' : 'deny'} ${ours}\n`),
        () => client.destroy(),
      );
    }),
  ).listen(socket);
  writePrivateJson(file, {
    version: 1,
    socket,
    token: `${theirs} ${ours}`,
    folders: folders.map(realPath),
  } satisfies Window);
  return () => {
    server.close();
    for (const path of [file, ...(process.platform === 'win32' ? [] : [dirname(socket)])]) {
      rmSync(path, { recursive: true, force: true });
    }
  };
}
