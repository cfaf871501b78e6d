import assert from 'node:assert/strict';
import { folderReport } from '../../src/app/folder-report.ts';
import { finish } from '../../src/core/base/steps.ts';
import { audited } from '../support/folders.js';
import { Scratch } from '../support/scratch.js';

const LOCAL = '.claude/settings.local.json';
const PRIVATE = { permissions: { deny: ['Bash(private-tool *)'] } };
const ignoring = () => new Scratch({ '.gitignore': '*.local.json', [LOCAL]: PRIVATE }).commit();

async function report(scratch, { withOwnFiles = false, trusted } = {}) {
  return finish(folderReport(await audited(scratch, { trusted }), { withOwnFiles, named: false }));
}

describe('the report for others', () => {
  it('has no local file in an untrusted workspace, and says so', async () => {
    const text = await report(ignoring(), { trusted: false });
    assert.doesNotMatch(text, /private-tool/);
    assert.match(text, /Local files are left out/);
  });

  it('has no local file where git fails', async () => {
    const text = await report(ignoring().write({ '.git/config': '[broken' }));
    assert.doesNotMatch(text, /private-tool/);
    assert.match(text, /Local files are left out/);
  });

  it('has nothing of a git-ignored file that is deleted', async () => {
    const scratch = ignoring();
    await audited(scratch);
    scratch.write({ [LOCAL]: null });
    assert.match(await report(scratch, { withOwnFiles: true }), /private-tool/);
    assert.doesNotMatch(await report(scratch), /private-tool/);
  });

  it('has a local file that is committed', async () => {
    assert.match(await report(new Scratch({ [LOCAL]: PRIVATE }).commit()), /private-tool/);
  });
});
