import { existsSync } from 'node:fs';
import { dirname } from '../core/base/paths.ts';

/** The top of the checkout that holds a folder, found without running git. */
export function repositoryOf(folder: string): string | undefined {
  for (let at = folder; ; at = dirname(at)) {
    if (existsSync(`${at}/.git`)) return at;
    if (dirname(at) === at) return undefined;
  }
}
