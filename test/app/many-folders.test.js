import assert from 'node:assert/strict';
import { FolderAudit } from '../../src/app/folder-audit.ts';
import { mergeAudits } from '../../src/app/many-folders.ts';
import { finish } from '../../src/core/base/steps.ts';
import { thisMachine, toCorePath } from '../../src/workspace/machine.ts';
import { Scratch } from '../support/scratch.js';

const allow = (rule) => ({ permissions: { allow: [rule] } });
const noEditor = { unsavedText: () => undefined, isTrusted: () => true, settings: () => undefined };

describe('the audit of many folders', () => {
  it("holds the user's grants once, and a nested folder's as that folder sees them", async () => {
    const scratch = new Scratch({
      '~/.claude/settings.json': allow('Bash(ls)'),
      '.claude/settings.json': allow('Bash(make)'),
      'inner/.claude/settings.json': allow('Bash(tox)'),
    }).commit();
    const { platform } = thisMachine();
    const machine = { platform, home: toCorePath(scratch.home), env: {} };
    const folders = ['.', 'inner'].map(
      (name) => new FolderAudit(toCorePath(scratch.path(name)), name, machine, noEditor),
    );
    for (const folder of folders) await folder.refresh('files');

    const { grants } = finish(mergeAudits(folders));
    const shown = grants
      .filter(({ source }) => source.scope !== 'managed')
      .map(({ grant, path }) => `${grant.text} ${path}`);
    assert.deepEqual(shown.sort(), [
      'Bash(ls) ~/.claude/settings.json',
      'Bash(make) .claude/settings.json',
      'Bash(tox) .claude/settings.json',
    ]);
  });
});
