import assert from 'node:assert/strict';
import { brief, decide, scan } from '../../../support/memory.js';

const rule = (pattern, decision) => ({
  '.codex/rules/a.rules': `prefix_rule(pattern = ${JSON.stringify(pattern)}, decision = "${decision}")\n`,
});

describe('a star in a Codex pattern', () => {
  it('makes a guard that stops nothing real', () => {
    for (const pattern of [
      ['git', 'push', '--force', '*'],
      ['git', 'push', '*', '--force'],
      ['git', 'push', '--force*'],
    ]) {
      for (const decision of ['forbidden', 'prompt']) {
        assert.deepEqual(brief(scan(rule(pattern, decision))), ['ineffective-rule medium 1']);
      }
      assert.notEqual(
        decide('codex', rule(pattern, 'forbidden'), 'git push --force origin').verdict,
        'deny',
      );
    }
  });

  it('makes a dead allow only as the last word', () => {
    assert.deepEqual(brief(scan(rule(['npm', 'run', '*'], 'allow'))), ['ineffective-rule low 1']);
    assert.deepEqual(brief(scan(rule(['fd', '--glob', '*.ts'], 'allow'))), []);
  });
});
