// `rm -rf` of a folder that the line itself made, or of output that git ignores. A committed folder
// is held all the same: `git rm -r` is the way to delete one unasked.
import { existsSync } from 'node:fs';
import { wordSet } from '../../../core/base/collections.ts';
import { basename, dirname, join } from '../../../core/base/paths.ts';
import type { Concern } from '../../../core/base/risk.ts';
import { DELETES_OUTPUT } from '../../../core/hazards/deletion-risk.ts';
import type { Invocation } from '../../../core/shell/invocations.ts';
import { realPath } from '../../../workspace/machine.ts';
import { commandsBefore, pathIn, workingFolder } from './line.ts';
import type { Look, Sight } from './look.ts';
import { isOutput } from './output.ts';
import { temporaryFolders } from './temporary.ts';

export const DELETES_OWN_FOLDER: Concern = {
  risk: 'low',
  reason: 'Deletes a temporary folder that the line itself made',
};

/** They can put the only copy of something in a folder, or a way to it. */
const MOVERS = wordSet('mv move move-item ln mount rename');
const PLAIN_NAME = /^\w[\w.-]*$/;
const WILDCARD = /[*?[{]/;

export const movesFiles = ({ program, operands, flags }: Invocation): boolean =>
  MOVERS.has(program === 'git' ? (operands[0] ?? '') : program) ||
  flags.has('--remove-source-files');

export const lookAtDeletion: Look = async (sight) => {
  if (commandsBefore(sight).some(movesFiles)) return undefined;

  const temporary = temporaryFolders(sight.line);
  const rest = sight.invocation.operands.filter(
    (operand) => !temporary.includes(operand) && !liesInTemporary(operand, temporary, sight),
  );
  if (rest.length === 0) return DELETES_OWN_FOLDER;

  for (const operand of rest) {
    if (!(await isIgnoredOutput(operand, sight))) return undefined;
  }
  return DELETES_OUTPUT;
};

/** A name after `cd "$folder"`. Should that `cd` not hold, there must be nothing to delete. */
function liesInTemporary(operand: string, temporary: string[], sight: Sight): boolean {
  const [first = '', ...more] = sight.invocation.folders;
  const isInside = temporary.includes(first) && more.length === 0;
  return isInside && PLAIN_NAME.test(operand) && !existsSync(join(sight.site.folder, operand));
}

async function isIgnoredOutput(operand: string, sight: Sight): Promise<boolean> {
  const folder = workingFolder(sight, sight.site);
  const path = folder && pathIn(folder, operand.replace(/\/\*$/, ''), sight.site);
  const checkout = sight.checkouts.holding(folder);
  if (!path || !checkout || WILDCARD.test(path)) return false;

  // A link may lead out of the output, and a clone may hold commits of its own.
  const relative = checkout.relative(throughLinks(path));
  if (!relative || !isOutput(relative) || existsSync(`${path}/.git`)) return false;
  if (await checkout.files.tracksAnyIn(relative)) return false;

  // A pattern that ends in `/` matches a folder that is not there only if it is spelt as one.
  return (await checkout.files.ignored([existsSync(path) ? relative : `${relative}/`])).size > 0;
}

function throughLinks(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realPath(path);
  return join(throughLinks(dirname(path)), `./${basename(path)}`);
}
