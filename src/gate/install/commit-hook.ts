import { statSync } from 'node:fs';
import { POSIX_LAUNCHER } from '../../core/agents/own-hook.ts';
import { join } from '../../core/base/paths.ts';
import { readAndWrite, writeFiles } from '../../workspace/atomic-write.ts';
import { UserError } from '../../workspace/errors.ts';
import { Git } from '../../workspace/git.ts';
import type { Project } from '../../workspace/project.ts';
import { readText, readToChange } from '../../workspace/text-file.ts';
import { prepareWrite } from '../../workspace/write-fix.ts';

export interface Check {
  command: string;
  /** It prints only where it fails. */
  quiet?: boolean;
}

export const CHECKS = {
  servers: { command: 'mcp check --staged' },
  widenings: { command: 'diff --staged --fail-on medium' },
} satisfies Record<string, Check>;

function lineFor({ command, quiet }: Check): string {
  const run = `${POSIX_LAUNCHER} ${command}`;
  const body = quiet ? `${run} >/dev/null 2>&1 || ${run}` : run;
  return `if [ -x ${POSIX_LAUNCHER} ]; then ${body} || exit 1; fi\n`;
}

const isIn = (text: string, check: Check): boolean =>
  [true, false].some((quiet) => text.includes(lineFor({ ...check, quiet })));

const SHEBANG = /^#![^\n]*\n?/;
const POSIX_SHELL = /\b(ba|z|da)?sh\b/;

/**
 * Puts the check at the top of the pre-commit hook, where an `exec` or `exit` in the rest cannot
 * skip it. Returns the hook's path.
 */
export async function installCommitHook(project: Project, check: Check): Promise<string> {
  const path = await hookPath(project);
  readAndWrite(() => addCheck(path, check));
  return path;
}

export async function hasCommitHook(project: Project, check: Check): Promise<boolean> {
  return isIn(readText(await hookPath(project))?.text ?? '', check);
}

function addCheck(path: string, check: Check): void {
  const line = lineFor(check);
  const old = readToChange(path);
  if (!old) {
    writeFiles([{ path, content: `#!/bin/sh\n${line}`, expected: Buffer.alloc(0), mode: 0o755 }]);
    return;
  }

  const shebang = SHEBANG.exec(old.text)?.[0] ?? '';
  if (old.trouble || (shebang !== '' && !POSIX_SHELL.test(shebang))) {
    throw new UserError(
      `${path} is no shell script, so it was left alone. Make it run: grantwatch ${check.command}`,
    );
  }
  if (isSkippedByGit(path)) {
    throw new UserError(
      `${path} is not executable, so git skips it. Run chmod +x on it, or delete it, and try again.`,
    );
  }
  if (!isIn(old.text, check)) {
    const head = shebang === '' || shebang.endsWith('\n') ? shebang : `${shebang}\n`;
    const text = head + line + old.text.slice(shebang.length);
    prepareWrite({ source: { path, text: old.text, scope: 'local' }, text })();
  }
}

export async function hookPath({ root, repository }: Project): Promise<string> {
  if (!repository) throw new UserError(`${root} is in no git repository.`);
  const folder = join(root, await new Git(root).hooksFolder());
  // Husky generates the folder that git looks in, and keeps the user's hooks one above.
  return `${folder.replace(/(\.husky)\/_$/, '$1')}/pre-commit`;
}

/** Husky runs its hooks through a shell, whatever their mode. */
function isSkippedByGit(path: string): boolean {
  if (process.platform === 'win32' || path.includes('/.husky/')) return false;
  return (statSync(path).mode & 0o100) === 0;
}
