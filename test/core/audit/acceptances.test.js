import assert from 'node:assert/strict';
import { termsFor } from '../../../src/app/accept.ts';
import { claimsOf } from '../../../src/core/audit/claims.ts';
import { auditAnnotations } from '../../../src/core/reports/github.ts';
import { auditJson } from '../../../src/core/reports/json.ts';
import { auditMarkdown } from '../../../src/core/reports/markdown.ts';
import { auditSarif } from '../../../src/core/reports/sarif.ts';
import { auditText } from '../../../src/core/reports/text.ts';
import { brief, claude, diff, mcp, scan } from '../../support/memory.js';

const CONFIG = '.grantwatch/config.json';
const allow = (...rules) => claude({ allow: rules });
const STAGED = { staged: true };

/** The settings that accept every finding of these audits. */
function accepting(...audits) {
  const claims = audits.flatMap(({ findings, place }) =>
    findings.flatMap((finding) => claimsOf(finding, place)),
  );
  return { [CONFIG]: { version: 1, accepted: termsFor(claims, 'a test account') } };
}

describe('an acceptance in a scan', () => {
  const files = allow('Bash(terraform apply *)');
  const config = accepting(scan(files));

  it('passes its finding wherever the line moves, and is counted', () => {
    const audit = scan({ ...allow('Bash(ls)', 'Bash(terraform apply *)'), ...config });
    assert.deepEqual([audit.findings, audit.accepted.length, audit.stale], [[], 1, []]);
  });

  it('covers no wider grant and no other file, and is then named', () => {
    const moved = { 'api/.claude/settings.json': files['.claude/settings.json'] };
    for (const other of [allow('Bash(terraform *)'), moved]) {
      const { findings, stale } = scan({ ...other, ...config });
      assert.equal(findings.length, 1);
      assert.deepEqual(
        stale.map(({ about }) => about),
        ['Bash(terraform apply *) in .claude/settings.json'],
      );
    }
  });

  it('does not cover the same grant once it is worse', () => {
    const guarded = claude({ allow: ['Bash(npm *)'], deny: ['Bash(npm exec *)'] });
    const [entry] = accepting(scan(guarded))[CONFIG].accepted;
    const lower = { [CONFIG]: { accepted: [{ ...entry, risk: 'medium' }] } };
    const audit = scan({ ...allow('Bash(npm *)'), ...lower });
    assert.deepEqual([brief(audit), audit.stale.length], [['dangerous-grant high 4'], 1]);
  });

  it('does not cover a server that reads alike but starts otherwise', () => {
    const server = { command: 'npx', args: ['some-server'] };
    const accepted = accepting(scan(mcp({ a: server })));
    assert.deepEqual(scan({ ...mcp({ a: server }), ...accepted }).findings, []);
    const changed = mcp({ a: { ...server, cwd: '/' } });
    assert.deepEqual(brief(scan({ ...changed, ...accepted })), ['mcp-unpinned medium 6']);
  });

  it("does not cover a further grant of a skill, for which the skill's worst speaks", () => {
    const skill = (tools) => ({
      '.claude/skills/a/SKILL.md': `---\nallowed-tools: ${tools}\n---\n`,
    });
    const accepted = accepting(scan(skill('Bash(python3 *)')));
    assert.equal(scan({ ...skill('Bash(python3 *)'), ...accepted }).findings.length, 0);
    assert.equal(
      scan({ ...skill('Bash(python3 *), Bash(ssh *)'), ...accepted }).findings.length,
      1,
    );
  });

  it("hides nothing in the user's own files", () => {
    const own = { '~/.claude/settings.json': files['.claude/settings.json'] };
    assert.equal(scan({ ...own, ...accepting(scan(own)) }).findings.length, 1);
  });
});

describe('an accepted widening', () => {
  const before = claude({ allow: ['Bash(npm test)'], deny: ['Read(.env)'] });
  const changes = {
    'a new grant': claude({ allow: ['Bash(terraform apply *)'], deny: ['Read(.env)'] }),
    'a lost guard': allow('Bash(npm test)'),
    'a deleted file': { '.claude/settings.json': null },
    'a new server': mcp({ a: { command: 'npx', args: ['some-server@1.0.0'] } }),
  };

  for (const [name, change] of Object.entries(changes)) {
    it(`passes the commit, and reaches the reviewer once: ${name}`, () => {
      const accepted = { ...change, ...accepting(diff(before, change)) };
      assert.deepEqual(diff(before, accepted, STAGED).findings, []);
      assert.deepEqual(
        diff(before, accepted).findings.map(({ acceptedBecause }) => acceptedBecause),
        ['a test account'],
      );
      assert.deepEqual(scan({ ...before, ...accepted }).stale, []);
      assert.equal(scan({ ...before, [CONFIG]: accepted[CONFIG] }).stale.length, 1);
    });
  }

  it('has its reason in every format', () => {
    const change = changes['a new grant'];
    const audit = diff(before, { ...change, ...accepting(diff(before, change)) });
    const reports = [
      auditText(audit, { all: true }),
      [...auditJson(audit)].join(''),
      auditMarkdown(audit, true),
      auditSarif(audit, '1'),
      auditAnnotations(audit, ''),
    ];
    for (const report of reports) assert.match(report, /a test account/);
  });

  it('that narrows a guard does not cover its removal', () => {
    const old = claude({ deny: ['Bash(git push *)'] });
    const accepted = accepting(diff(old, claude({ deny: ['Bash(git push --force *)'] })));
    assert.equal(diff(old, { ...claude({}), ...accepted }, STAGED).findings.length, 1);
  });

  it('in a new file leaves the other risky grants of that file open', () => {
    const accepted = accepting(scan(allow('Bash(python3 *)')));
    const staged = (...rules) => diff({}, { ...allow(...rules), ...accepted }, STAGED);
    assert.deepEqual(brief(staged('Bash(python3 *)', 'Bash(make lint)')), []);
    assert.deepEqual(brief(staged('Bash(python3 *)', 'Bash(node *)')), ['widened high 5']);
  });
});

describe('a new acceptance, in review', () => {
  const files = allow('Bash(python3 *)', 'Bash(node *)');
  const config = accepting(scan(files));

  it('is one low finding where it sets the project up with what it had', () => {
    const [only, ...others] = diff(files, config).findings;
    assert.deepEqual(
      [only.title, only.risk, others],
      ['2 acceptances of what was there before', 'low', []],
    );
  });

  it('has the risk of what it hides anywhere else', () => {
    const risks = (before) => diff(before, config).findings.map(({ risk }) => risk);
    assert.deepEqual(risks({ ...files, [CONFIG]: { version: 1 } }), ['high']);
    // For grants that are yet to come.
    assert.deepEqual(risks(allow()), ['high', 'high']);
  });

  it('is no change where only its reason is', () => {
    const accepted = config[CONFIG].accepted.map((entry) => ({ ...entry, reason: 'another' }));
    assert.deepEqual(diff({ ...files, ...config }, { [CONFIG]: { accepted } }).findings, []);
  });
});
