import { wordSet } from '../base/collections.ts';

export const SHELLS = wordSet('bash sh zsh dash ksh fish ash csh tcsh');
export const POWERSHELLS = wordSet('powershell pwsh');

const BARE_NAME = /^[a-z-]*$/;
/** A Windows extension, or a package's version as in `prisma@5`. */
const SUFFIX = /\.(exe|cmd|bat|com)$|(?<=.)@[\w.^~-]+$/;
/** An interpreter with a version in its name, such as `python3.12`. Captures the name. */
const VERSIONED = /^(python|pip|php|ruby|perl|lua)[\d.]+$/;

/** In lower case, with no folder, `.exe` or version. */
export function programName(word: string): string {
  if (BARE_NAME.test(word)) return word;

  const lastSlash = Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\'));
  const file = word.slice(lastSlash + 1).toLowerCase();
  return file.replace(SUFFIX, '').replace(VERSIONED, '$1');
}
