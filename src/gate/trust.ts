// The commands that a person trusts, for each project. They are kept with the user, where no
// repository can bring its own, and apart from `gate.json`, so that damage here locks nobody out.
import { isFields } from '../core/calls/call.ts';
import { mask } from '../core/secrets/mask.ts';
import { UserError } from '../workspace/errors.ts';
import { realPath, stateFolder } from '../workspace/machine.ts';
import { repositoryOf } from '../workspace/repository.ts';
import { withWriteLock } from '../workspace/write-lock.ts';
import { wordsOfPattern } from './judge/trusted.ts';
import { readState, writeState } from './state-file.ts';

interface Trust {
  /** The patterns, by the real path of the project. */
  projects: Record<string, string[]>;
}

interface Where {
  home: string;
  folder: string;
}

const pathOf = (home: string): string => `${stateFolder({ home })}/trusted.json`;

/** The top of the checkout, or outside git the folder itself. */
export const trustedProject = (folder: string): string => realPath(repositoryOf(folder) ?? folder);

const isTextList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

const checked = (stored: Trust): Trust | undefined =>
  isFields(stored.projects) && Object.values(stored.projects).every(isTextList)
    ? stored
    : undefined;

const readTrust = (home: string): Trust =>
  readState(pathOf(home), checked, 'Delete it, and trust the commands again.') ?? { projects: {} };

export const trustedPatterns = ({ home, folder }: Where): string[] =>
  readTrust(home).projects[trustedProject(folder)] ?? [];

export function trust(where: Where, pattern: string): void {
  if (!wordsOfPattern(pattern)) {
    throw new UserError(
      `A pattern is one command that starts with its program, such as 'terraform destroy *'. It has no ;, &&, | or redirect, and sets no variable.`,
    );
  }
  changePatterns(where, (patterns) => [...patterns.filter((each) => each !== pattern), pattern]);
}

export function untrust(where: Where, pattern: string): void {
  changePatterns(where, (patterns) => {
    // `gate status` shows a pattern masked.
    const kept = patterns.filter((each) => each !== pattern && mask(each) !== pattern);
    if (kept.length < patterns.length) return kept;
    throw new UserError(
      `"${mask(pattern)}" is not trusted here. gate status lists the patterns that are.`,
    );
  });
}

function changePatterns({ home, folder }: Where, change: (old: string[]) => string[]): void {
  const project = trustedProject(folder);
  withWriteLock(() => {
    const { [project]: old = [], ...others } = readTrust(home).projects;
    const patterns = change(old);
    const projects = patterns.length > 0 ? { ...others, [project]: patterns } : others;
    writeState(pathOf(home), { projects } satisfies Trust);
  });
}
