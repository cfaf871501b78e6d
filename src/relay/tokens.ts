import { createHash, randomBytes } from 'node:crypto';
import { linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
