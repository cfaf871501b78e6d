import { relative } from 'node:path';

/** A path in a project, as a command that is run in the current folder has to spell it. */
export const fromHere = (root: string, path: string): string =>
  relative('.', `${root}/${path}`).replaceAll('\\', '/');
