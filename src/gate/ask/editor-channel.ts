// The local channel between the hook and an open editor window. Each window listens on a socket,
// and notes it with a token in a file that only the user can read.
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

/** An older hook does not say how long it waits. */
type TimedQuestion = Question & { expiresAt?: number };

type Answer = NonNullable<Response['answer']>;

/** `gone` settles when the hook stops waiting. */
type AskUser = (question: Question, gone: Promise<void>) => Promise<boolean>;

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

/** Undefined for a window on another folder, or for a note that cannot be read. */
function windowIfOn(note: string, folder: string): Window | undefined {
  try {
    const window = JSON.parse(readFileSync(note, 'utf8')) as Window;
    const real = realPath(folder);
    const isOn = window.folders.some((each) => contains(each, real) || contains(real, each));
    return isOn ? window : undefined;
  } catch {
    return undefined;
  }
}

function windowsOn(home: string, folder: string): Window[] {
  const registry = windowsFolder(home);
  if (!existsSync(registry)) return [];

  return readdirSync(registry)
    .map((name) => windowIfOn(`${registry}/${name}`, folder))
    .filter((window) => window !== undefined);
}

/**
 * Each side proves itself with its own half of the token, so a stranger on a stale socket cannot
 * answer.
 */
function askWindow(window: Window, question: Question, onAnswer: (answer: Answer) => void): Socket {
  const [ours, theirs] = (window.token ?? '').split(' ');
  const socket = connect(window.socket);
  socket.write(`${JSON.stringify({ token: ours, question })}\n`);

  onLine(socket, (line) => {
    if (line === `allow ${theirs}`) onAnswer('allow');
    else if (line === `deny ${theirs}`) onAnswer('deny');
    else socket.destroy();
  });
  return socket;
}

/** Asks every window that has the folder open, until one answers or `signal` fires. */
export function askEditor(
  home: string,
  question: TimedQuestion,
  signal: AbortSignal,
): Promise<Response> {
  return new Promise((settle) => {
    const sockets = windowsOn(home, question.folder).map((window) =>
      askWindow(window, question, (answer) => finish({ answer, by: 'editor' })),
    );

    function finish(response: Response): void {
      settle(response);
      for (const socket of sockets) socket.destroy();
    }

    function giveUp(): void {
      finish({ fault: 'No editor window with Grantwatch has this project open to ask in.' });
    }

    let stillOpen = sockets.length;
    for (const socket of sockets) {
      socket.on('close', () => {
        stillOpen--;
        if (stillOpen === 0) giveUp();
      });
    }
    signal.addEventListener('abort', giveUp);
    if (sockets.length === 0) giveUp();
  });
}

/** A named pipe on Windows, and elsewhere a socket in a folder that only the user can enter. */
function newSocketPath(): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\grantwatch-${randomUUID()}`;
  return join(mkdtempSync(join(tmpdir(), 'grantwatch-')), 'gate');
}

function serveHook(client: Socket, theirs: string, ours: string, ask: AskUser): void {
  onLine(client, (line) => {
    if (!line.startsWith(`{"token":"${theirs}"`)) {
      client.destroy();
      return;
    }

    const { question } = JSON.parse(line) as { question: Question };
    const gone = new Promise<void>((settle) => client.on('close', () => settle()));
    const reply = (allowed: boolean): void => {
      const answer: Answer = allowed ? 'allow' : 'deny';
      client.end(`${answer} ${ours}\n`);
    };
    ask(question, gone).then(reply, () => client.destroy());
  });
}

/** Returns the function that closes the channel. */
export function listenForQuestions(home: string, folders: string[], ask: AskUser): () => void {
  const theirs = randomUUID();
  const ours = randomUUID();
  const socket = newSocketPath();
  const server = createServer((client) => serveHook(client, theirs, ours, ask)).listen(socket);

  const note = `${windowsFolder(home)}/${randomUUID()}.json`;
  writePrivateJson(note, {
    version: 1,
    socket,
    token: `${theirs} ${ours}`,
    folders: folders.map(realPath),
  } satisfies Window);

  return () => {
    server.close();
    rmSync(note, { recursive: true, force: true });
    if (process.platform !== 'win32') rmSync(dirname(socket), { recursive: true, force: true });
  };
}
