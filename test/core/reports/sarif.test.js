import assert from 'node:assert/strict';
import { auditSarif } from '../../../src/core/reports/sarif.ts';
import { claude, scan } from '../../support/memory.js';

const rulesFor = (...allow) =>
  JSON.parse(auditSarif(scan(claude({ allow })), '1')).runs[0].tool.driver.rules;

describe('the rules in SARIF', () => {
  it('have the texts that GitHub requires, within its limit', () => {
    for (const { id, shortDescription, fullDescription, help } of rulesFor()) {
      for (const { text } of [shortDescription, fullDescription, help]) {
        assert.ok(text.length > 0 && text.length <= 1024, id);
        assert.doesNotMatch(text, /[{}[\]`]/, id);
      }
    }
  });

  it('have the severity of their worst finding', () => {
    const severity = (...allow) =>
      rulesFor(...allow).find(({ id }) => id === 'dangerous-grant').properties['security-severity'];
    assert.equal(severity('Bash(npm publish)'), '5.0');
    assert.equal(severity('Bash(npm publish)', 'Bash(python3 *)'), '8.0');
  });
});
