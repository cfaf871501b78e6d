// VS Code's check of the files that an approved command would write.
import { contains, isAbsolute, join, portable } from '../../base/paths.ts';
import { type Context, type Decision, byGrant, byGuard } from '../../model/agent.ts';
import type { SwitchGrant } from '../../model/grant.ts';
import { splitArguments } from '../../shell/arguments.ts';
import { argumentUses } from '../../shell/file-uses.ts';
import type { Script, SimpleCommand } from '../../shell/parse.ts';
import { valueFlagsOf } from '../../shell/value-flags.ts';

/** `$NAME` or `"$NAME"`, which VS Code does not take for a file. */
const LONE_VARIABLE = /^"?\$\w+"?$/;
/** A sign that the shell computes part of the path. */
const EXPANSION = /[$(){}`]/;

/** The question that a write raises, if any. `setting` is `blockDetectedFileWrites`. */
export function blockedWrite(
  { commands }: Script,
  setting: SwitchGrant | undefined,
  context: Context,
): Decision | undefined {
  if (setting?.value === 'never') return undefined;

  const files = commands.flatMap((command) => [...editedBySed(command), ...redirectedTo(command)]);
  if (files.length === 0) return undefined;
  if (setting?.value === 'all') return byGrant('ask', setting);
  if (files.some((file) => isOutside(file, context))) {
    return byGuard('ask', 'it redirects to a file outside the workspace');
  }
  return undefined;
}

function editedBySed({ words }: SimpleCommand): string[] {
  const [program, ...args] = words.map(({ value }) => value);
  if (program !== 'sed') return [];
  const uses = argumentUses(program, {
    ...splitArguments(args, valueFlagsOf(program)),
    words: args,
  });
  return uses.filter(({ use }) => use === 'write').map(({ path }) => path);
}

const redirectedTo = ({ redirects }: SimpleCommand): string[] =>
  redirects.flatMap(({ file }) => (file && !LONE_VARIABLE.test(file.text) ? file.value : []));

/** VS Code neither expands `~` nor normalises an absolute path. */
function isOutside(file: string, { folder, platform }: Context): boolean {
  const path = portable(file, platform);
  if (path === '/dev/null') return false;
  if (EXPANSION.test(path)) return true;
  return !contains(folder, isAbsolute(path) ? path : join(folder, path));
}
