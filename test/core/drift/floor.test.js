import assert from 'node:assert/strict';
import { atLeast } from '../../../src/core/base/risk.ts';
import { claude, drift, jsonLines, scan } from '../../support/memory.js';

const risks = (before, after) => drift(before, after).map(({ risk }) => risk);

describe('a change is never rated below its grant', () => {
  it('for an entry of a list', () => {
    const sandbox = (network) => claude({}, { sandbox: { enabled: true, network } });
    assert.deepEqual(risks(sandbox({}), sandbox({ allowedDomains: ['*'] })), ['medium']);
    assert.deepEqual(risks(sandbox({}), sandbox({ allowedDomains: ['example.com'] })), ['low']);
  });

  it('for a rule whose worst command was allowed before', () => {
    const [finding] = drift(
      claude({ allow: ['Bash(rm -rf *)'] }),
      claude({ allow: ['Bash(rm *)'] }),
    );
    assert.equal(finding.risk, 'high');
  });

  it('for a rule that holds a credential', () => {
    const rule = 'Bash(curl -H "Authorization: Bearer Zq7xWinter9k" https://example.com)';
    const [finding] = drift(claude({}), claude({ allow: [rule] }));
    assert.equal(finding.risk, 'medium');
    assert.match(finding.detail, /holds a literal credential/);
  });

  it('for every file of the recorded cases, when it is new', () => {
    const aboutGrants = /^(dangerous-grant|unrestricted|safety-off|runs-command|mcp-)/;
    const recorded = ['claude', 'codex', 'gemini', 'vscode', 'copilot'].flatMap((agent) =>
      jsonLines(`decisions/${agent}.jsonl`).map(({ files }) => JSON.stringify(files)),
    );
    let compared = 0;
    for (const files of [...new Set(recorded)].map((text) => JSON.parse(text))) {
      const { findings } = scan(files);
      for (const widening of drift({}, files).flatMap((finding) => finding.widening.parts)) {
        const same = ({ rule, grant }) =>
          aboutGrants.test(rule) &&
          grant.identity === widening.after?.identity &&
          grant.source.path === widening.source.path;
        for (const finding of findings.filter(same)) {
          assert.ok(atLeast(widening.risk, finding.risk), `${finding.title}: ${widening.risk}`);
          compared++;
        }
      }
    }
    assert.ok(compared > 100, `only ${compared} were compared`);
  });
});

describe('a mode that sets allow rules aside', () => {
  const inMode = (defaultMode, ...allow) => ({
    '~/.claude/settings.json': { permissions: { defaultMode, allow } },
  });

  for (const mode of ['plan', 'auto']) {
    it(`${mode}: narrowing an interpreter to one script is no widening`, () => {
      assert.deepEqual(
        risks(inMode(mode, 'Bash(python3 *)'), inMode(mode, 'Bash(python3 tools/check.py *)')),
        [],
      );
    });

    it(`${mode}: the other way round is one, with no witness`, () => {
      const [finding] = drift(
        inMode(mode, 'Bash(python3 tools/check.py *)'),
        inMode(mode, 'Bash(python3 *)'),
      );
      assert.equal(finding.risk, 'high');
      assert.equal(finding.witness, undefined);
    });
  }

  it('does not hide a new rule for edits', () => {
    assert.deepEqual(risks(inMode('plan'), inMode('plan', 'Edit(~/.ssh/authorized_keys)')), [
      'high',
    ]);
  });
});
