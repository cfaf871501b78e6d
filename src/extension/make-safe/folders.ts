// A plan is for one folder. With several open, the user picks it, and hears of the others.
import { window } from 'vscode';
import type { FolderAudit } from '../../app/folder-audit.ts';
import { type Counts, countsOf } from '../../app/make-safe/outcome.ts';
import { count } from '../../core/base/wording.ts';
import { withoutIcons } from '../plain-text.ts';

/** A finding in the user's own files counts in each folder, as it does in each folder's plan. */
const countsIn = ({ audit }: FolderAudit): Counts =>
  audit ? countsOf(audit) : { high: 0, medium: 0 };

const nameOf = ({ name }: FolderAudit): string => name ?? '';

export async function chooseFolder(
  folders: readonly FolderAudit[],
): Promise<FolderAudit | undefined> {
  if (folders.length <= 1) return folders[0];

  const items = folders.map((folder) => {
    const { high, medium } = countsIn(folder);
    const description = folder.audit
      ? `${count(high, 'finding')} of high risk, ${medium} of medium risk`
      : 'could not be audited';
    return { folder, high, medium, label: withoutIcons(nameOf(folder)), description };
  });
  items.sort((a, b) => b.high - a.high || b.medium - a.medium);
  return (await window.showQuickPick(items, { title: 'Make which folder safe?' }))?.folder;
}

const othersThan = (folder: FolderAudit, folders: readonly FolderAudit[]): FolderAudit[] =>
  folders.filter(({ project }) => project.root !== folder.project.root);

/** Undefined where the folder is the only one, and needs no name. */
export const nameAmong = (
  folder: FolderAudit,
  folders: readonly FolderAudit[],
): string | undefined => (othersThan(folder, folders).length > 0 ? nameOf(folder) : undefined);

/** The names of the other folders that have findings of high or medium risk. */
export const riskyBeside = (folder: FolderAudit, folders: readonly FolderAudit[]): string[] =>
  othersThan(folder, folders).filter(isRisky).map(nameOf);

function isRisky(folder: FolderAudit): boolean {
  const { high, medium } = countsIn(folder);
  return high + medium > 0;
}
