import assert from 'node:assert/strict';
import { statusOf } from '../../src/app/status.ts';
import { problemsOf } from '../../src/core/rules/results.ts';
import { audited } from '../support/folders.js';
import { Scratch } from '../support/scratch.js';

const LOCAL = '.claude/settings.local.json';
const allow = (...rules) => ({ permissions: { allow: rules } });
const status = async (scratch) => statusOf(problemsOf((await audited(scratch)).audit.findings));
const withLocal = (...rules) =>
  new Scratch({ '.gitignore': '*.local.json\n', [LOCAL]: allow(...rules) }).commit();

describe('the status', () => {
  it('counts no widening on a first run, and does once the local file grows', async () => {
    const scratch = withLocal('Bash(make test)');
    assert.deepEqual(await status(scratch), { summary: '1 not reviewed', isAlarming: false });

    scratch.write({ [LOCAL]: allow('Bash(make test)', 'Bash(tox)') });
    assert.deepEqual(await status(scratch), {
      summary: '1 widened · 1 not reviewed',
      isAlarming: true,
    });
  });

  it('is alarming where a file that was never reviewed holds a high risk', async () => {
    assert.deepEqual(await status(withLocal('Bash(npm *)')), {
      summary: '1 not reviewed · 1 to review',
      isAlarming: true,
    });
  });

  it('counts no widening on a first run outside git', async () => {
    const files = { [LOCAL]: allow('Bash(tox)'), '~/.claude/settings.json': allow('Bash(make)') };
    assert.equal((await status(new Scratch(files, { git: false }))).summary, '');
  });
});
