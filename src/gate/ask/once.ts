// Copilot CLI loads Claude Code's hooks beside its own, so one call can reach the gate twice.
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
import type { Call } from '../../core/calls/call.ts';
import { stateFolder } from '../../workspace/machine.ts';
import type { Question } from './question.ts';

const ASKED_MS = 120_000;
/** The agent starts its next hook as soon as one has answered. */
const ALLOWED_MS = 10_000;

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
      if (ageOf(`${folder}/${name}`) > ASKED_MS) rmSync(`${folder}/${name}`, { force: true });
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
