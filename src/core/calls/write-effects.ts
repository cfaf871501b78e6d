// What a command does to the files that it names.
import type { Write } from './call.ts';

/** The files change in a way that the command line does not show. */
export const unseen = (paths: readonly string[]): Write[] =>
  paths.map((path) => ({ path, apply: () => undefined }));

export const gone = (paths: readonly string[]): Write[] =>
  paths.map((path) => ({ path, apply: () => null }));

/** The files are touched, and keep their text. */
export const unchanged = (paths: readonly string[]): Write[] =>
  paths.map((path) => ({ path, apply: (old) => old }));
