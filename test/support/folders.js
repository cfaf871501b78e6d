// A scratch project, audited as the editor does it.
import { FolderAudit } from '../../src/app/folder-audit.ts';
import { thisMachine, toCorePath } from '../../src/workspace/machine.ts';

export async function audited(scratch, { trusted = true } = {}) {
  const machine = { platform: thisMachine().platform, home: toCorePath(scratch.home), env: {} };
  const editor = {
    unsavedText: () => undefined,
    isTrusted: () => trusted,
    settings: () => undefined,
  };
  const folder = new FolderAudit(toCorePath(scratch.project), 'project', machine, editor);
  await folder.refresh('files');
  return folder;
}
