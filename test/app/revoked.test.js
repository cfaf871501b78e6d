import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';

const cases = {
  'a rule in a git-ignored file': [
    '.claude/settings.local.json',
    { permissions: { allow: ['Bash(make)', 'Bash(sudo *)'] } },
  ],
  "a mode in the user's file": ['~/.codex/config.toml', 'sandbox_mode = "danger-full-access"\n'],
  'a Codex rule': ['~/.codex/rules/a.rules', 'prefix_rule(["make"])\nprefix_rule(["sudo"])\n'],
  'a tool of a command': [
    '~/.claude/commands/a.md',
    '---\nallowed-tools: Bash(make), Bash(sudo *)\n---\n',
  ],
};

function revokeHighRisk(scratch) {
  const { id } = scratch.json('scan').grants.find(({ risk }) => risk === 'high');
  assert.equal(scratch.run(['revoke', id]).code, 0);
}

const driftOf = (scratch) =>
  scratch.json('diff', '--scope', 'all').findings.map(({ rule, path }) => `${rule} ${path}`);

describe('a revoked high-risk grant that comes back', () => {
  for (const [name, [path, content]] of Object.entries(cases)) {
    it(`is drift, though it was reviewed: ${name}`, () => {
      const scratch = new Scratch({ '.gitignore': '*.local.json\n', [path]: content }).commit();
      assert.equal(scratch.run(['review']).code, 0);
      revokeHighRisk(scratch);
      assert.deepEqual(driftOf(scratch), []);
      scratch.write({ [path]: content });
      assert.deepEqual(driftOf(scratch), [`widened ${path}`]);
    });
  }
});
