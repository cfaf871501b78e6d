// The projects that the agents on this machine have worked in.
import { statSync } from 'node:fs';
import { foldersIn, projectLists } from '../core/agents/project-lists.ts';
import { unique } from '../core/base/collections.ts';
import { contains, fromHome, isAbsolute, portable } from '../core/base/paths.ts';
import type { Machine } from '../core/model/source.ts';
import { isMissing } from './errors.ts';
import { toCorePath } from './machine.ts';
import { repositoryOf } from './repository.ts';
import { readText } from './text-file.ts';
import { foldersOfWindows } from './window-databases.ts';

/** `notes` name the lists that could not be read. */
export function knownProjects(machine: Machine): { folders: string[]; notes: string[] } {
  const notes: string[] = [];
  const listed = projectLists(machine).flatMap((list) => {
    const content = readText(list.path);
    if (!content || (content.text.trim() === '' && !content.trouble)) return [];

    const { root, fault } = list.format.parse(content.text);
    const why = content.trouble ?? fault;
    const path = fromHome(list.path, machine.home);
    if (why) notes.push(`Projects may be missing, since ${path} is unreadable: ${why.message}.`);
    return foldersIn(root, list);
  });

  // An agent that was started in the home folder does not make all of that a project.
  const isProject = (folder: string): boolean => !contains(folder, machine.home);
  const folders = [...listed, ...foldersOfWindows(machine)]
    .filter((folder) => isAbsolute(portable(folder, machine.platform)))
    .map(toCorePath)
    .filter((folder) => isProject(folder) && isStillThere(folder))
    .map((folder) => {
      const repository = repositoryOf(folder);
      return repository && isProject(repository) ? repository : folder;
    });
  return { folders: unique(folders), notes };
}

function isStillThere(folder: string): boolean {
  try {
    return statSync(folder).isDirectory();
  } catch (error) {
    // One that cannot be looked at is reported when it is audited.
    return !isMissing(error);
  }
}
