// The local channel between the hook and an open editor window. Each window listens on a socket,
// and notes it with a token in a file that only the user can read. Three lines pass: the hook's
// question, the window's answer if a person gives one, and the hook's word on how the call ended.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { type Socket, connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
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
export type TimedQuestion = Question & { expiresAt?: number };

export type Answer = NonNullable<Response['answer']>;

/** How a call ended, as one window is told. An older hook, or one that is killed, does not say. */
export type Ending =
  | { kind: 'answered'; answer: Answer; where: 'here' | 'window' | 'phone' }
  | { kind: 'timeout' | 'prompt' | 'failed' | 'unknown' };

/** Resolves to whether the person allows the call. `gone` settles when the hook stops waiting. */
type AskUser = (question: TimedQuestion, gone: Promise<Ending>) => Promise<boolean>;

const MAX_MESSAGE = 16 << 20;
const LOOK_MS = 500;
/** How long a window that closed, perhaps to reload, has to come back. */
const REOPEN_MS = 30_000;
/** A frozen window must not keep the hook from ending. */
const FAREWELL_MS = 500;
const NO_WINDOW = 'No editor window with Grantwatch has this project open to ask in.';
const WINDOW_CLOSED = 'The editor window was closed before anybody answered.';

const windowsFolder = (home: string): string => `${stateFolder({ home })}/windows`;

function onLines(socket: Socket, handle: (line: string) => void): void {
  let buffered = '';
  socket
    .setEncoding('utf8')
    .on('error', () => socket.destroy())
    .on('data', (text: string) => {
      buffered += text;
      if (buffered.length > MAX_MESSAGE) socket.destroy();
      if (!text.includes('\n')) return;

      const lines = buffered.split('\n');
      buffered = lines.pop() ?? '';
      for (const line of lines) if (!socket.destroyed) handle(line);
    });
}

/** Undefined for a window on another folder, or for a note that cannot be read. */
function windowIfOn(note: string, folder: string): Window | undefined {
  try {
    const window = JSON.parse(readFileSync(note, 'utf8')) as Window;
    const real = realPath(folder);
    const isOn = window.folders.some((each) => contains(each, real) || contains(real, each));
    const isWhole = typeof window.token === 'string' && isAbsolute(window.socket);
    return isOn && isWhole ? window : undefined;
  } catch {
    return undefined;
  }
}

/** It also runs on a timer, where a throw would crash the hook, and agents take that for a yes. */
function windowsOn(home: string, folder: string): Window[] {
  const registry = windowsFolder(home);
  try {
    return readdirSync(registry)
      .map((name) => windowIfOn(`${registry}/${name}`, folder))
      .filter((window) => window !== undefined);
  } catch {
    return [];
  }
}

/**
 * Each side proves itself with its own half of the token, so a stranger on a stale socket cannot
 * answer.
 */
function askWindow(window: Window, question: Question, onAnswer: (answer: Answer) => void): Socket {
  const [ours, theirs] = window.token.split(' ');
  const socket = connect(window.socket);
  socket.write(`${JSON.stringify({ token: ours, question })}\n`);

  onLines(socket, (line) => {
    if (line === `allow ${theirs}`) onAnswer('allow');
    else if (line === `deny ${theirs}`) onAnswer('deny');
    else socket.destroy();
  });
  return socket;
}

/** `isFirst` is whether this window was the first to answer. */
function endingOf({ answer, by, fault }: Response, isFirst: boolean): Ending {
  if (by === 'timeout') return { kind: 'timeout' };
  if (by === 'agent') return { kind: 'prompt' };
  if (fault) return { kind: 'failed' };
  if (!answer) return { kind: 'unknown' };
  if (by === 'phone') return { kind: 'answered', answer, where: 'phone' };
  return { kind: 'answered', answer, where: isFirst ? 'here' : 'window' };
}

function sayFarewell(socket: Socket, ending: Ending): void {
  if (socket.writable) socket.end(`${JSON.stringify(ending)}\n`, () => socket.destroy());
  setTimeout(() => socket.destroy(), FAREWELL_MS).unref();
}

/**
 * Asks every window that has the folder open, or opens it meanwhile, until one answers. They wait
 * until `signal` fires, whose reason is the response that the hook took.
 */
export function askEditor(
  home: string,
  question: TimedQuestion,
  signal: AbortSignal,
): Promise<Response> {
  return new Promise((settle) => {
    const tried = new Set<string>();
    const open = new Set<Socket>();
    let firstToAnswer: Socket | undefined;
    let lastClosedAt: number | undefined;

    function ask(window: Window): void {
      const socket = askWindow(window, question, (answer) => {
        firstToAnswer ??= socket;
        settle({ answer, by: 'editor' });
      });
      tried.add(window.socket);
      open.add(socket);
      socket.on('connect', () =>
        socket.prependListener('close', () => (lastClosedAt = Date.now())),
      );
      socket.on('close', () => {
        open.delete(socket);
        giveUpIfAlone();
      });
    }

    function giveUpIfAlone(): void {
      if (open.size > 0) return;
      if (lastClosedAt === undefined) giveUp(NO_WINDOW);
      else if (Date.now() - lastClosedAt > REOPEN_MS) giveUp(WINDOW_CLOSED);
    }

    function giveUp(fault: string): void {
      clearInterval(looking);
      settle({ fault });
    }

    function look(): void {
      for (const window of windowsOn(home, question.folder)) {
        if (!tried.has(window.socket)) ask(window);
      }
      giveUpIfAlone();
    }

    const looking = setInterval(look, LOOK_MS);
    signal.addEventListener('abort', () => {
      const taken = (signal.reason ?? {}) as Response;
      for (const socket of open) sayFarewell(socket, endingOf(taken, socket === firstToAnswer));
      giveUp(NO_WINDOW);
    });
    look();
  });
}

/** A named pipe on Windows, and elsewhere a socket in a folder that only the user can enter. */
function newSocketPath(): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\grantwatch-${randomUUID()}`;
  return join(mkdtempSync(join(tmpdir(), 'grantwatch-')), 'gate');
}

function serveHook(client: Socket, theirs: string, ours: string, ask: AskUser): void {
  let isAsked = false;
  let ending: Ending = { kind: 'unknown' };
  const gone = new Promise<Ending>((settle) => client.on('close', () => settle(ending)));
  const reply = (allowed: boolean): void => {
    const answer: Answer = allowed ? 'allow' : 'deny';
    if (client.writable) client.write(`${answer} ${ours}\n`);
  };

  onLines(client, (line) => {
    if (isAsked) {
      ending = JSON.parse(line) as Ending;
      client.destroy();
    } else if (line.startsWith(`{"token":"${theirs}"`)) {
      isAsked = true;
      const { question } = JSON.parse(line) as { question: TimedQuestion };
      ask(question, gone).then(reply, () => client.destroy());
    } else {
      client.destroy();
    }
  });
}

/** Returns the function that closes the channel. */
export function listenForQuestions(home: string, folders: string[], ask: AskUser): () => void {
  const theirs = randomUUID();
  const ours = randomUUID();
  const socket = newSocketPath();
  const clients = new Set<Socket>();
  const server = createServer((client) => {
    clients.add(client.on('close', () => clients.delete(client)));
    serveHook(client, theirs, ours, ask);
  }).listen(socket);

  const note = `${windowsFolder(home)}/${randomUUID()}.json`;
  writePrivateJson(note, {
    version: 1,
    socket,
    token: `${theirs} ${ours}`,
    folders: folders.map(realPath),
  } satisfies Window);

  return () => {
    server.close();
    for (const client of clients) client.destroy();
    rmSync(note, { recursive: true, force: true });
    if (process.platform !== 'win32') rmSync(dirname(socket), { recursive: true, force: true });
  };
}
