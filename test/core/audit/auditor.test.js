// What keeps an audit quick: that it remembers, pauses, and prints in pieces.
import assert from 'node:assert/strict';
import { Auditor } from '../../../src/core/audit/auditor.ts';
import { finish } from '../../../src/core/base/steps.ts';
import { edited } from '../../../src/core/fixes/fix.ts';
import { auditJson } from '../../../src/core/reports/json.ts';
import { claude, load, scan } from '../../support/memory.js';

const rules = (amount) => Array.from({ length: amount }, (_, n) => `Bash(make task${n} *)`);
const allowing = (...allow) => ({ permissions: { allow } });

describe('the auditor', () => {
  it("audits only the policy of a changed file, and every one of the agent's for a change to the user's", () => {
    const input = load({
      'a/.claude/settings.json': allowing('Bash(ls)'),
      'b/.claude/settings.json': allowing('Bash(ls)'),
      '~/.claude/settings.json': allowing(),
      '.codex/config.toml': '',
    });
    const auditor = new Auditor();
    const auditedAfter = (change) => {
      input.sources = input.sources.map((source) =>
        source.path.includes(change) ? edited(source, JSON.stringify(allowing('Bash'))) : source,
      );
      finish(auditor.steps(input));
      return auditor.audited;
    };
    assert.deepEqual(['nothing', 'nothing', '/a/', '/home/'].map(auditedAfter), [4, 0, 1, 3]);
  });

  it('takes no outcome from an audit that asked another question', () => {
    const input = load(claude({ allow: ['Bash(sudo *)'] }));
    const auditor = new Auditor();
    const findings = (changesOnly) => finish(auditor.steps({ ...input, changesOnly })).findings;
    assert.deepEqual([findings(true).length, findings(false).length], [0, 1]);
  });

  it('pauses after each rule that it rates, compares, checks and reports', () => {
    const [old] = load(claude({})).sources;
    const pauses = (amount) =>
      [
        ...new Auditor().steps({
          ...load(claude({ allow: rules(amount) })),
          baselines: new Map([[old.path, old]]),
        }),
      ].length;
    assert.equal(pauses(30) - pauses(20), 4 * 10);
  });

  it('rates the same rule by where it stands, if it names a file', () => {
    const rule = allowing('Bash(rimraf ../project/dist)');
    const { grants } = scan({ '.claude/settings.json': rule, 'b/.claude/settings.json': rule });
    assert.deepEqual(
      grants.map(({ path, risk }) => `${path} ${risk}`),
      ['.claude/settings.json medium', 'b/.claude/settings.json high'],
    );
  });

  it("takes one leading slash from each file's own folder", () => {
    const rule = allowing('Edit(/settings.json)');
    assert.deepEqual(
      scan({ '.claude/settings.json': rule, '~/.claude/settings.json': rule }).grants.map(
        ({ grant }) => grant.rule.base,
      ),
      ['.', '/srv/home/.claude'],
    );
  });

  for (const amount of [0, 1, 200, 401]) {
    it(`prints ${amount} grants as one JSON text`, () => {
      const text = [...auditJson(scan(claude({ allow: rules(amount) })))].join('');
      assert.equal(JSON.parse(text).grants.length, amount);
      assert.equal(text, `${JSON.stringify(JSON.parse(text), null, 2)}\n`);
    });
  }
});
