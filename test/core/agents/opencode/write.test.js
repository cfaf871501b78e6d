import assert from 'node:assert/strict';
import { BUILT_IN_NAMES } from '../../../../src/core/hazards/protection-groups.ts';
import { decide, drift, scan } from '../../../support/memory.js';
import { narrow, pastOf } from '../../../support/narrowing.js';
import { cellOf, protect } from '../../../support/protecting.js';

const USERS = '~/.config/opencode/opencode.json';
const config = (permission) => ({ 'opencode.json': { permission } });
const verdicts = (files, actions) => actions.map((each) => decide('opencode', files, each).verdict);

describe("narrowing opencode's rules", () => {
  const past = pastOf('opencode', ['git status', 'git status', 'npm test']);

  for (const permission of [
    'allow',
    { '*': 'allow' },
    { bash: 'allow' },
    { bash: { '*': 'allow' } },
  ]) {
    it(`leaves nothing to the default, which allows: ${JSON.stringify(permission)}`, () => {
      const { after } = narrow(config(permission), { past });
      const commands = ['git status', 'npm test', 'npm publish', 'rm -rf ~/src', 'unheard-of'];
      assert.deepEqual(verdicts(after, commands), ['allow', 'allow', 'ask', 'ask', 'ask']);
      assert.deepEqual(scan(after).findings, []);
    });
  }

  it('makes a grant ask, where nothing of it is needed', () => {
    const { after } = narrow(config({ bash: { 'sudo *': 'allow' } }));
    assert.deepEqual(verdicts(after, ['sudo ls', 'ls']), ['ask', 'allow']);
  });

  it('keeps a refusal below the grant the last word', () => {
    const bash = { '*': 'deny', 'git *': 'allow', 'git push * main': 'deny' };
    const { after } = narrow(config({ bash }));
    const commands = ['git push', 'git push -f', 'git push -f origin main', 'git clean -fdx'];
    assert.deepEqual(verdicts(after, commands), ['allow', 'ask', 'deny', 'deny']);
  });

  it('says why it leaves a rule that is not for commands', () => {
    const { plan } = narrow(config({ external_directory: 'allow' }));
    assert.match(plan.left[0].reason, /only those for commands/);
  });
});

describe("opencode's guards for a protection", () => {
  const FORCED = 'git push origin main --force';

  for (const [name, files] of Object.entries({
    'no rules': { 'opencode.json': { model: 'a/b' } },
    'one verdict for all': config('allow'),
    'one verdict for commands': config({ bash: 'allow' }),
    'a catch-all at the end': config({ bash: { 'ls *': 'allow' }, '*': 'allow' }),
    'a file with comments': {
      'opencode.jsonc': '// ours\n{ "permission": { "bash": "allow" } }\n',
    },
    'a file in its folder': { '.opencode/opencode.json': { permission: 'allow' } },
  })) {
    it(`have the last word beside ${name}`, () => {
      const { after } = protect(files, ['history']);
      assert.deepEqual(verdicts(after, [FORCED, 'git push']), ['ask', 'allow']);
      assert.deepEqual(
        Object.keys(after).filter((path) => /opencode/.test(path)),
        Object.keys(files),
      );
      assert.deepEqual(protect(after, ['history']).plan.fixes, []);
    });
  }

  it('leave a teammate who asks about every command asking', () => {
    const { after } = protect({ 'opencode.json': {} }, ['history']);
    const teammate = { ...after, [USERS]: { permission: { bash: 'ask' } } };
    assert.deepEqual(verdicts(teammate, ['ls']), ['ask']);
  });

  it('turn no refusal into a question', () => {
    const { after } = protect(config({ bash: { 'git push * main': 'deny' } }), ['history']);
    assert.deepEqual(verdicts(after, ['git push -f origin main', 'git push -f']), ['deny', 'ask']);
  });

  it('cover files, widen nothing, and are all alive', () => {
    const before = config('allow');
    const { plan, after } = protect(before, [...BUILT_IN_NAMES]);
    const reads = ['.env', 'api/.env.local', '~/.ssh/id_ed25519', 'README.md'];
    assert.deepEqual(
      verdicts(
        after,
        reads.map((path) => ({ kind: 'read', path })),
      ),
      ['ask', 'ask', 'ask', 'allow'],
    );
    assert.ok(BUILT_IN_NAMES.every((name) => cellOf(plan, name, 'opencode').added.length > 0));
    assert.deepEqual(drift(before, { 'opencode.json': after['opencode.json'] }), []);
    assert.deepEqual(
      scan(after).grants.filter(({ grant }) => grant.dead),
      [],
    );
  });
});
