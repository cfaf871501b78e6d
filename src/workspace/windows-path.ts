import { existsSync } from 'node:fs';
import { isAbsolute, portable } from '../core/base/paths.ts';
import type { Machine } from '../core/model/source.ts';

/**
 * Where a program is, by Windows' PATH alone. Given a bare name, Windows looks in the current
 * folder first, where a project could keep a program of that name.
 */
export const onWindowsPath = (name: string, env: Machine['env']): string | undefined =>
  (env.PATH ?? '')
    .split(';')
    .map((folder) => portable(folder.replaceAll('"', ''), 'win32'))
    .filter(isAbsolute)
    .map((folder) => `${folder}/${name}`)
    .find(existsSync);
