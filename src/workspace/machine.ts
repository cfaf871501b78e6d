import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Platform, portable } from '../core/base/paths.ts';
import type { Machine } from '../core/model/source.ts';

const platform: Platform =
  process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

/** An absolute path as the core spells it. Node accepts that spelling on every system. */
export const toCorePath = (path: string): string => portable(resolve(path), platform);

export function realPath(path: string): string {
  try {
    return toCorePath(realpathSync.native(path));
  } catch {
    return path;
  }
}

/** `homedir` looks at this variable first too, but its module takes a while to load. */
function homeFolder(): string {
  const named = process.env[platform === 'win32' ? 'USERPROFILE' : 'HOME'];
  return named === undefined || named === '' ? homedir() : named;
}

export const thisMachine = (editorFolder?: string): Machine => ({
  platform,
  home: toCorePath(homeFolder()),
  env: process.env,
  editorFolder,
});

export const stateFolder = ({ home }: Pick<Machine, 'home'>): string => `${home}/.grantwatch`;
