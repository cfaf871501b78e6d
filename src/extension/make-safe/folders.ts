// A plan is for one folder. With several open, the user picks it, and hears of the others.
import { window } from 'vscode';
import type { FolderAudit } from '../../app/folder-audit.ts';
import { countsOf } from '../../app/make-safe/outcome.ts';
import { count } from '../../core/base/wording.ts';
import { withoutIcons } from '../plain-text.ts';

/** A plan's folder, in a workspace that has several. */
export interface OneOfSeveral {
  name: string;
  /** The names of the other folders that have findings of high or medium risk. */
  riskyOthers: string[];
}

interface Standing {
  folder: FolderAudit;
  high: number;
  medium: number;
  description: string;
}

/** A finding in the user's own files counts in each folder, as it does in each folder's plan. */
function standingOf(folder: FolderAudit): Standing {
  if (!folder.audit) return { folder, high: 0, medium: 0, description: 'could not be audited' };

  const { high, medium } = countsOf(folder.audit);
  const description = `${count(high, 'finding')} of high risk, ${medium} of medium risk`;
  return { folder, high, medium, description };
}

const isRisky = ({ high, medium }: Standing): boolean => high + medium > 0;

const nameOf = ({ name }: FolderAudit): string => name ?? '';

export async function chooseFolder(
  folders: readonly FolderAudit[],
): Promise<FolderAudit | undefined> {
  if (folders.length <= 1) return folders[0];

  const items = folders
    .map((folder) => ({ ...standingOf(folder), label: withoutIcons(nameOf(folder)) }))
    .sort((a, b) => b.high - a.high || b.medium - a.medium);
  return (await window.showQuickPick(items, { title: 'Make which folder safe?' }))?.folder;
}

/** Undefined where the folder is the only one. */
export function amongOthers(
  folder: FolderAudit,
  folders: readonly FolderAudit[],
): OneOfSeveral | undefined {
  const others = folders.filter(({ project }) => project.root !== folder.project.root);
  if (others.length === 0) return undefined;
  const riskyOthers = others.filter((other) => isRisky(standingOf(other))).map(nameOf);
  return { name: nameOf(folder), riskyOthers };
}
