// A project as everyone who clones it has it: with none of the user's own or git-ignored files.
import { existsSync } from 'node:fs';
import { CONFIG_PATH } from '../core/agents/grantwatch/profile.ts';
import { below, dirname } from '../core/base/paths.ts';
import { locate, whereOf } from '../core/model/located.ts';
import { type Machine, type Source, readSource } from '../core/model/source.ts';
import type { Found } from '../workspace/discover.ts';
import { UserError } from '../workspace/errors.ts';
import { Git } from '../workspace/git.ts';
import { readHistory } from '../workspace/history.ts';
import { type Project, openProject } from '../workspace/project.ts';
import { repositoryOf } from '../workspace/repository.ts';
import { readText } from '../workspace/text-file.ts';
import { hasLocalFiles } from './own-files.ts';

/** The nearest folder that has settings, or else the top of the repository, where hooks run. */
function rootAbove(folder: string): string {
  const repository = repositoryOf(folder);
  if (!repository) return folder;

  let root = folder;
  while (root !== repository && !existsSync(`${root}/${CONFIG_PATH}`)) root = dirname(root);
  return root;
}

export async function openTeamProject(folder: string, machine: Machine): Promise<Project> {
  const project = openProject(rootAbove(folder), machine, false);
  const { discovery, repository, root } = project;
  const { outside } = await readHistory(project);

  const mayTrackLocal = repository !== undefined && hasLocalFiles(project);
  const tracked = mayTrackLocal ? await new Git(root).index() : undefined;

  const isShared = ({ path, scope }: Found): boolean => {
    if (path === `${root}/${CONFIG_PATH}`) return true;
    // A local file is one person's, ignored or not, until somebody adds it to git.
    if (scope === 'local') return tracked?.has(below(root, path) ?? '') === true;
    return !repository || !outside.has(path);
  };
  discovery.files = discovery.files.filter(isShared);
  return project;
}

/** The project's settings as they are on disk now. Empty if there is no such file. */
export function configToChange({ root, locations, context }: Project): Source {
  const path = `${root}/${CONFIG_PATH}`;
  const placed = locations.onMachine(path) ? undefined : locations.inProject(root, path);
  if (!placed) throw new UserError(`${root} is your home folder. Run this in a project.`);

  const source = readSource({ ...placed, text: '', ...readText(path) });
  const [problem] = source.problems;
  if (!problem) return source;
  const where = whereOf(locate({ source, span: problem.span }, context));
  throw new UserError(`${where}: ${problem.message.replace(/\.$/, '')}. Repair it first.`);
}
