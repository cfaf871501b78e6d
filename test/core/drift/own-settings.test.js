import assert from 'node:assert/strict';
import { claude, diff, mcp } from '../../support/memory.js';

const CONFIG = '.grantwatch/config.json';
const ALLOWLIST = '.grantwatch/mcp-allowlist.json';
const settings = (...allow) => ({ permissions: { allow } });
const PROJECT = {
  ...claude({ allow: ['Bash(npm test)', 'Bash(ssh *)'] }),
  'examples/risky/.claude/settings.json': settings('Bash(python3 *)'),
  'examples/plain/.claude/settings.json': settings('Bash(ls)'),
  'api/.claude/settings.json': settings('Bash(ls)'),
};

const risksOf = (before, after) =>
  diff(before, after)
    .findings.map(({ risk }) => risk)
    .join();
const changing = (old, now) => risksOf({ ...PROJECT, [CONFIG]: old }, { [CONFIG]: now });

const expecting = (command, decision, agents) => ({
  expect: [{ action: { kind: 'shell', command }, decision, agents }],
});
const ignoring = (entry) => ({ ignore: [{ ...entry, reason: 'x' }] });

describe("a change to Grantwatch's own settings is rated by what it could hide", () => {
  const excludes = {
    high: ['**', '*', '.claude', '**/.mcp.json', './.codex/', '.grantwatch/*', 'examples/risky'],
    medium: ['*/.claude/**', 'api'],
    low: ['docs/**', 'examples/plain/**', '**/fixtures/**'],
  };
  for (const [risk, globs] of Object.entries(excludes)) {
    it(`exclude: ${globs.join(' ')} is ${risk}`, () => {
      for (const glob of globs) assert.equal(changing({}, { exclude: [glob] }), risk, glob);
    });
  }

  const NEVER = ['ask', 'deny'];
  const cases = [
    ['ignoring every widening', {}, ignoring({ rule: 'widened' }), 'high'],
    ['ignoring a grant in advance', {}, ignoring({ rule: 'widened', text: 'Bash' }), 'high'],
    ['ignoring a rule in the docs', {}, ignoring({ rule: 'widened', path: 'docs' }), 'low'],
    ['ignoring a lesser rule', {}, ignoring({ rule: 'mcp-unpinned' }), 'medium'],
    [
      'an ignore whose text becomes its path',
      ignoring({ rule: 'widened', text: '**' }),
      ignoring({ rule: 'widened', path: '**' }),
      'high',
    ],
    [
      'a narrower ignore',
      ignoring({ rule: 'widened' }),
      ignoring({ rule: 'widened', path: 'a' }),
      '',
    ],
    ['a narrower exclude', { exclude: ['examples/**'] }, { exclude: ['examples/risky'] }, ''],
    ['a lost expectation', expecting('git push --force', NEVER), {}, 'high'],
    ['a lost expectation that allows', expecting('npm test', 'allow'), {}, 'low'],
    [
      'an expectation for fewer agents',
      expecting('npm publish', NEVER),
      expecting('npm publish', NEVER, ['codex']),
      'medium',
    ],
    [
      'a stricter expectation',
      expecting('npm publish', [...NEVER, 'allow']),
      expecting('npm publish', NEVER),
      '',
    ],
    ['a lost protection', { protections: ['history'] }, {}, 'medium'],
    [
      'a dangerous command that matches less',
      { extraDangerousCommands: ['deployctl'] },
      { extraDangerousCommands: ['deployctl --prod'] },
      'high',
    ],
    [
      'a dangerous command that matches more',
      { extraDangerousCommands: ['deployctl --prod'] },
      { extraDangerousCommands: ['deployctl'] },
      '',
    ],
    ['deleting guarding settings', expecting('npm publish', NEVER), null, 'medium'],
    ['deleting settings that only hide', { exclude: ['docs'] }, null, ''],
    ['breaking the settings', { extraDangerousCommands: ['deployctl'] }, '<<<<<<<', 'high,medium'],
  ];
  for (const [name, old, now, risk] of cases) {
    it(`${name}: ${risk || 'no finding'}`, () => assert.equal(changing(old, now), risk));
  }

  it('an ignore of one finding has the risk of that finding', () => {
    const files = { ...claude({ allow: ['Bash(npm publish)'] }), [CONFIG]: {} };
    const entry = ignoring({ rule: 'dangerous-grant', text: 'Bash(npm publish)' });
    assert.equal(risksOf(files, { [CONFIG]: entry }), 'medium');
  });

  describe('the MCP allowlist', () => {
    const listing = (more) => ({
      [ALLOWLIST]: {
        version: 1,
        servers: [{ name: 'a', launcher: 'a-server', args: [], ...more }],
      },
    });

    it('is no widening where a first one names the servers that run, and medium otherwise', () => {
      assert.equal(risksOf(mcp({ a: { command: 'a-server' } }), listing()), '');
      assert.equal(risksOf(mcp({}), listing()), 'medium');
    });

    it('cannot be deleted, or changed where reports do not show it', () => {
      assert.equal(risksOf(listing(), { [ALLOWLIST]: null }), 'medium');
      const withOptions = (value) => listing({ env: { NODE_OPTIONS: value } });
      assert.equal(risksOf(withOptions('--a'), withOptions('--b')), 'medium');
    });
  });
});
