import { createHash, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../workspace/errors.ts';

export const HASH = /^[0-9a-f]{64}$/;

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
export const newToken = (): string => `gw_${randomBytes(32).toString('base64url')}`;

/**
 * The first user's token, which is printed at every start. A link makes the file whole or not at
 * all.
 */
export function ownToken(folder: string): string {
  const path = join(folder, 'token');
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, `${newToken()}\n`, { mode: 0o600, flush: true });
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const token = readFileSync(path, 'utf8').trim();
  if (!/^\S{32,}$/.test(token)) {
    throw new Error(`${path} holds no token. Delete it to get a new one`);
  }
  return token;
}

export function holdsToken(folder: string, user: string): boolean {
  const path = join(folder, 'token');
  return existsSync(path) && sha256(readFileSync(path, 'utf8').trim()) === user;
}

/** If the folder's token is this user's, the next start makes a new one. */
export function retireToken(folder: string, user: string): void {
  if (holdsToken(folder, user)) rmSync(join(folder, 'token'), { force: true });
}
