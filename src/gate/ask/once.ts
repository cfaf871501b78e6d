// Copilot CLI and Cursor load Claude Code's hooks too, so one call can reach the gate twice.
// The first hook leaves a note, and a different one uses it up. The same hook never does, so a call
// that the model tries again is asked about again. Whatever fails here leads to a second question,
// which is the safe mistake.
import { createHash } from 'node:crypto';
import {
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../core/calls/call.ts';
import { HOOK_TIMEOUT } from '../../core/calls/hook.ts';
import { stateFolder } from '../../workspace/machine.ts';
import { isAlive } from '../../workspace/processes.ts';
import type { Question, Response } from './question.ts';

const ASKED_MS = 120_000;
/** The agent starts its next hook as soon as one has answered. */
const ALLOWED_MS = 10_000;
const POLL_MS = 50;
/** A note stays for as long as its hook can wait for a person. */
const KEPT_MS = HOOK_TIMEOUT * 1000;

const ageOf = (path: string): number => Date.now() - statSync(path).mtimeMs;
const folderOf = (home: string): string => `${stateFolder({ home })}/asked`;

function noteOn(home: string, { session, cwd, actions }: Call, ...more: string[]): string {
  const identity = JSON.stringify([session, cwd, actions, ...more]);
  const name = createHash('sha256').update(identity).digest('hex');
  return `${folderOf(home)}/${name}`;
}

/** Returns whether the note was written. With `wx`, one that is there already stays. */
function leave(home: string, note: string, hook: string, flag: 'w' | 'wx'): boolean {
  const folder = folderOf(home);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) {
      if (ageOf(`${folder}/${name}`) > KEPT_MS) rmSync(`${folder}/${name}`, { force: true });
    }
    writeFileSync(note, hook, { flag, mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

function useUp(note: string, hook: string, freshMs: number): boolean {
  try {
    const author = readFileSync(note, 'utf8');
    const isFromAnother = author !== '' && author !== hook;
    if (!isFromAnother || ageOf(note) > freshMs) return false;

    unlinkSync(note);
    return true;
  } catch {
    return false;
  }
}

/**
 * Whether another hook has just raised the agent's prompt for this very call. A wrong yes would let
 * the call pass, so both events must bear the same time, which Copilot CLI spells in two ways.
 */
export function isAlreadyAsked(
  home: string,
  call: Call,
  hook: string,
  timestamp: unknown,
): boolean {
  const isDated = typeof timestamp === 'number' || typeof timestamp === 'string';
  if (call.session === '' || !isDated) return false;

  const note = noteOn(home, call, String(new Date(timestamp).getTime()));
  const isFirst = leave(home, note, hook, 'wx');
  return !isFirst && useUp(note, hook, ASKED_MS);
}

/** The note is for the text that the person saw, since an edit's action names only its file. */
export function noteAllowed(home: string, call: Call, { text }: Question, hook: string): void {
  if (call.session !== '') leave(home, noteOn(home, call, text), hook, 'w');
}

/** Whether a person has just allowed this very call to another hook. */
export const isAlreadyAllowed = (
  home: string,
  call: Call,
  { text }: Question,
  hook: string,
): boolean => useUp(noteOn(home, call, text), hook, ALLOWED_MS);

interface SharedQuestion {
  home: string;
  call: Call;
  callId: string;
  question: Question;
  hook: string;
  /** In seconds. */
  timeout: number;
}

/** The note of the hook that asks. It adds the response once there is one. */
interface Claim {
  hook: string;
  pid: number;
  response?: Response;
}

/** Of two hooks on one call, side by side or in turn, the first asks, and both get its response. */
export async function askOnce(
  { home, call, callId, question, hook, timeout }: SharedQuestion,
  ask: (seconds: number) => Promise<Response>,
): Promise<Response> {
  const note = noteOn(home, call, callId, question.text);
  const claim: Claim = { hook, pid: process.pid };
  const deadline = Date.now() + timeout * 1000;
  if (!leave(home, note, JSON.stringify(claim), 'wx')) {
    const shared = await responseOfAnother(note, hook, deadline);
    if (shared) return shared;
  }

  const response = await ask(Math.max(1, Math.round((deadline - Date.now()) / 1000)));
  // A cancel, or the agent's prompt, is no answer that another hook could go by.
  const isShared = !response.isCancelled && response.by !== 'agent';
  if (isShared) leave(home, note, JSON.stringify({ ...claim, response }), 'w');
  return response;
}

async function responseOfAnother(
  note: string,
  hook: string,
  deadline: number,
): Promise<Response | undefined> {
  try {
    while (Date.now() < deadline) {
      const text = readFileSync(note, 'utf8');
      // It is empty while it is being written.
      const claim = text === '' ? undefined : (JSON.parse(text) as Claim);
      if (claim?.hook === hook) return undefined;
      if (claim?.response) {
        const isFresh = ageOf(note) <= ALLOWED_MS;
        unlinkSync(note);
        return isFresh ? claim.response : undefined;
      }
      const isAbandoned = claim && !isAlive(claim.pid) && readFileSync(note, 'utf8') === text;
      if (isAbandoned) return undefined;
      await sleep(POLL_MS);
    }
  } catch {
    // This hook then asks for itself.
  }
  return undefined;
}
