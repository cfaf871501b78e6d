// A plan is for one folder. With several open, the user picks it, and hears of the others.
import { window } from 'vscode';
import type { FolderAudit } from '../../app/folder-audit.ts';
import { canNarrow } from '../../app/narrow.ts';
import { flaggedGrants } from '../../app/next-step.ts';
import { count } from '../../core/base/wording.ts';
import { withoutIcons } from '../plain-text.ts';

/** A plan's folder, in a workspace that has several. */
export interface OneOfSeveral {
  name: string;
  /** The names of the other folders that have grants to narrow. */
  riskyOthers: string[];
}

/** A user's own grant counts in each folder, since each folder's plan narrows it. */
const riskyIn = ({ audit }: FolderAudit): number =>
  audit ? flaggedGrants(audit).filter(canNarrow).length : 0;

const nameOf = ({ name }: FolderAudit): string => name ?? '';

export async function chooseFolder(
  folders: readonly FolderAudit[],
): Promise<FolderAudit | undefined> {
  if (folders.length <= 1) return folders[0];

  const items = folders.map((folder) => {
    const risky = riskyIn(folder);
    const description = risky > 0 ? `${count(risky, 'grant')} to narrow` : 'nothing to narrow';
    return { folder, risky, label: withoutIcons(nameOf(folder)), description };
  });
  items.sort((a, b) => b.risky - a.risky);
  return (await window.showQuickPick(items, { title: 'Make which folder safe?' }))?.folder;
}

/** Undefined where the folder is the only one. */
export function amongOthers(
  folder: FolderAudit,
  folders: readonly FolderAudit[],
): OneOfSeveral | undefined {
  const others = folders.filter(({ project }) => project.root !== folder.project.root);
  if (others.length === 0) return undefined;
  const riskyOthers = others.filter((other) => riskyIn(other) > 0).map(nameOf);
  return { name: nameOf(folder), riskyOthers };
}
