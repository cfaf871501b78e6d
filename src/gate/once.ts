// Copilot CLI loads Claude Code's hooks beside its own, so one call can reach the gate twice.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { stateFolder } from '../workspace/machine.ts';
import type { Call } from './call.ts';

const FRESH_MS = 120_000;

/**
 * Whether another hook has just raised the question for this very call. The first hook leaves a note, and a different one uses it up.
 * The same hook never does, so a call that the model tries again is asked about again.
 */
export function isAlreadyAsked(home: string, { session, cwd, actions }: Call, hook: string): boolean {
  if (session === '') return false;
  const folder = `${stateFolder({ home })}/asked`;
  const note = `${folder}/${createHash('sha256').update(JSON.stringify([session, cwd, actions])).digest('hex')}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) if (Date.now() - statSync(`${folder}/${name}`).mtimeMs > FRESH_MS) rmSync(`${folder}/${name}`, { force: true });
    writeFileSync(note, hook, { flag: 'wx', mode: 0o600 });
    return false;
  } catch {
    try {
      if ([hook, ''].includes(readFileSync(note, 'utf8'))) return false;
      rmSync(note);
      return true;
    } catch {
      // To ask twice is the safe mistake.
      return false;
    }
  }
}
