import { chmodSync, statSync } from 'node:fs';
import { POSIX_LAUNCHER } from '../../core/agents/own-hook.ts';
import { join } from '../../core/base/paths.ts';
import { writeAtomically } from '../../workspace/atomic-write.ts';
import { UserError } from '../../workspace/errors.ts';
import { Git } from '../../workspace/git.ts';
import type { Project } from '../../workspace/project.ts';
import { readText } from '../../workspace/text-file.ts';
import { prepareWrite } from '../../workspace/write-fix.ts';

const LINE = `if [ -x ${POSIX_LAUNCHER} ]; then ${POSIX_LAUNCHER} mcp check --staged || exit 1; fi\n`;

/** Puts the check at the top of the pre-commit hook, where an `exec` or `exit` in the rest cannot skip it. Returns the hook's path. */
export async function installCommitHook({ root, repository }: Project): Promise<string> {
  if (!repository) throw new UserError(`${root} is in no git repository.`);
  // Husky generates the folder that git looks in, and keeps the user's hooks one above.
  const path = `${join(root, await new Git(root).hooksFolder()).replace(/(\.husky)\/_$/, '$1')}/pre-commit`;
  const old = readText(path);
  const firstLine = /^#![^\n]*\n/.exec(old?.text ?? '')?.[0] ?? '';
  if (old && (old.trouble ?? (firstLine !== '' && !/\b(ba|z|da)?sh\b/.test(firstLine)))) {
    throw new UserError(
      `${path} is no shell script, so it was left alone. Make it run: grantwatch mcp check --staged`,
    );
  }
  if (
    old &&
    process.platform !== 'win32' &&
    !path.includes('/.husky/') &&
    (statSync(path).mode & 0o100) === 0
  ) {
    throw new UserError(
      `${path} is not executable, so git skips it. Run chmod +x on it, or delete it, and try again.`,
    );
  }
  if (!old) {
    writeAtomically(path, `#!/bin/sh\n${LINE}`);
    chmodSync(path, 0o755);
  } else if (!old.text.includes(LINE)) {
    prepareWrite({
      source: { path, text: old.text, scope: 'local' },
      text: firstLine + LINE + old.text.slice(firstLine.length),
    })();
  }
  return path;
}
