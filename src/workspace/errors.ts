import { Refusal } from '../core/fixes/splice.ts';

/** A failure whose message tells the user all that they need. */
export class UserError extends Error {}

export const isForUser = (error: unknown): error is Error => error instanceof UserError || error instanceof Refusal;

const CAUSES: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ELOOP: 'it is a loop of links',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EISDIR: 'it is a folder',
  ENOENT: 'it does not exist',
  EBUSY: 'another program has locked it',
};

export const codeOf = (error: unknown): string => (error as { code?: string } | undefined)?.code ?? '';
export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
export const causeOf = (error: unknown): string => CAUSES[codeOf(error)] ?? (error instanceof Error ? error.message : String(error)).trim().split('\n')[0] ?? '';
