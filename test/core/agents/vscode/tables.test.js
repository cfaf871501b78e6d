import assert from 'node:assert/strict';
import { decide, drift, terminalRules } from '../../../support/memory.js';

const KEY = '/^make /';
const CHAINED = 'make a && touch b';
const users = (value) => ({
  '~/.config/Code/User/settings.json': { 'chat.tools.terminal.autoApprove': { [KEY]: value } },
});
const verdicts = (user, workspace) => {
  const files = { ...users(user), ...terminalRules({ [KEY]: workspace }) };
  return ['make a', CHAINED].map((command) => decide('vscode', files, command).verdict);
};

describe("the user's and the workspace's value for one terminal key", () => {
  const wholeLine = { approve: false, matchCommandLine: true };

  it('merge field by field where both are objects', () => {
    assert.deepEqual(verdicts(wholeLine, { approve: true }), ['allow', 'allow']);
    assert.deepEqual(verdicts({ matchCommandLine: true }, { approve: true }), ['allow', 'allow']);
    assert.deepEqual(verdicts({ approve: true }, { matchCommandLine: true }), ['allow', 'allow']);
    assert.deepEqual(verdicts(wholeLine, { approve: true, matchCommandLine: false }), [
      'allow',
      'ask',
    ]);
  });

  it('do not merge where either is no object', () => {
    assert.deepEqual(verdicts(wholeLine, true), ['allow', 'ask']);
    assert.deepEqual(verdicts(true, { matchCommandLine: true }), ['ask', 'ask']);
    assert.deepEqual(verdicts({ approve: true }, null), ['ask', 'ask']);
  });

  it("widen once the workspace's takes over the user's matchCommandLine", () => {
    const before = { ...users(wholeLine), ...terminalRules({ [KEY]: true }) };
    const [finding] = drift(before, terminalRules({ [KEY]: { approve: true } }));
    assert.match(finding.witness.command, /^make /);
    assert.equal(finding.risk, 'high');
    assert.deepEqual(
      drift(terminalRules({ [KEY]: true }), terminalRules({ [KEY]: { approve: true } })),
      [],
    );
  });
});
