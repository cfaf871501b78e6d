// A report that is made for others leaves out the user's own files, git-ignored ones among them.
import { ignoredLocalFiles } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';

export const hasLocalFiles = (project: Project): boolean =>
  project.discovery.files.some(({ scope }) => scope === 'local');

/** For a project that is yet to be read. */
export async function leaveOutIgnoredFiles(project: Project): Promise<void> {
  if (!hasLocalFiles(project)) return;
  const ignored = await ignoredLocalFiles(project);
  project.discovery.files = project.discovery.files.filter(({ path }) => !ignored.includes(path));
}
