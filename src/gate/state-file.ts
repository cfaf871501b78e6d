// The gate's JSON files in ~/.grantwatch, which only the user can read.
import { existsSync, readFileSync } from 'node:fs';
import { type FileChange, privateJson, writeFiles } from '../workspace/atomic-write.ts';
import { decode } from '../workspace/encoding.ts';
import { UserError, isMissing } from '../workspace/errors.ts';

const FORMAT = 1;

/**
 * Undefined if there is no file. `checked` returns undefined, or throws, for content that is not
 * right, and the user is then given `advice`.
 */
export function readState<T>(
  path: string,
  checked: (stored: T) => T | undefined,
  advice: string,
): T | undefined {
  // To make the error for a missing file would cost each call of the hook far more.
  if (!existsSync(path)) return undefined;
  try {
    const { text } = decode(readFileSync(path));
    const { version, ...stored } = JSON.parse(text) as { version: number };
    const state = version === FORMAT ? checked(stored as T) : undefined;
    if (state) return state;
  } catch (error) {
    if (isMissing(error)) return undefined;
  }
  throw new UserError(`${path} is damaged, or from a newer Grantwatch. ${advice}`);
}

export const stateChange = (path: string, state: object): FileChange =>
  privateJson(path, { version: FORMAT, ...state });

export const writeState = (path: string, state: object): void =>
  writeFiles([stateChange(path, state)]);
