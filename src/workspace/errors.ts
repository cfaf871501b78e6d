import { Refusal } from '../core/fixes/splice.ts';

/** A failure whose message tells the user all that they need. */
export class UserError extends Error {}

/** Somebody wrote the file after we had read it. */
export class FileChanged extends UserError {
  constructor(path: string) {
    super(`${path} has changed since it was read, so nothing was written. Try again.`);
  }
}

export const isForUser = (error: unknown): error is Error =>
  error instanceof UserError || error instanceof Refusal;

const CAUSES: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ELOOP: 'it is a loop of links',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  ENAMETOOLONG: 'its path is too long',
  EFBIG: 'it would be larger than the system allows',
  ENOENT: 'it does not exist',
  EBUSY: 'another program has locked it',
};

export const codeOf = (error: unknown): string =>
  (error as { code?: string } | undefined)?.code ?? '';

/** Node spells the bytes of a name that are not UTF-8 as U+FFFD, and then finds no such name. */
const LAST_NAME_IS_NOT_UTF8 = /\uFFFD[^/\\]*$/;

function isMisnamed(error: unknown): boolean {
  if (codeOf(error) !== 'ENOENT') return false;
  return LAST_NAME_IS_NOT_UTF8.test((error as NodeJS.ErrnoException).path ?? '');
}

export const isMissing = (error: unknown): boolean =>
  (codeOf(error) === 'ENOENT' && !isMisnamed(error)) || codeOf(error) === 'ENOTDIR';

export function causeOf(error: unknown): string {
  if (isMisnamed(error)) return 'its name is not valid UTF-8';
  const known = CAUSES[codeOf(error)];
  if (known) return known;

  const message = error instanceof Error ? error.message : String(error);
  const [firstLine = ''] = message.trim().split('\n');
  return firstLine;
}

/** What the system refused, which is no bug of ours. */
export function systemFailure(error: unknown): string | undefined {
  const { syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  const subject = syscall === 'uv_cwd' ? 'The current folder' : path;
  return syscall && subject && `${subject} cannot be used: ${causeOf(error)}.`;
}
