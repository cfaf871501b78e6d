import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';

describe('a flag that is given twice', () => {
  it('asks each agent once', () => {
    const flags = ['--agent=codex', '--agent=claude', '--agent=codex'];
    const { agents } = new Scratch().json('explain', '--shell=ls', ...flags);
    assert.deepEqual(Object.keys(agents), ['codex', 'claude']);
  });

  it("lets a script override its wrapper's format and threshold, or repeat a value", () => {
    const scratch = new Scratch({ '.claude/settings.json': { permissions: { allow: ['Bash'] } } });
    const flags =
      '--format=text --fail-on=low --scope=all --format=json --fail-on=never --scope=all';
    const { code, stdout, stderr } = scratch.run(['scan', ...flags.split(' ')]);
    assert.deepEqual([code, stderr, JSON.parse(stdout).grants.length], [0, '', 1]);
  });

  it('says so when it drops a value', () => {
    const { code, stderr } = new Scratch().commit().run(['diff', '--base=other', '--base=HEAD']);
    assert.deepEqual(
      [code, stderr],
      [0, '--base is given more than once. Only the last counts.\n'],
    );
  });

  it('refuses two actions', () => {
    const { code, stderr } = new Scratch().run(['explain', '--shell=ls', '--shell=pwd']);
    assert.deepEqual(
      [code, stderr],
      [2, 'grantwatch: --shell takes one value, and got several.\n'],
    );
  });
});
