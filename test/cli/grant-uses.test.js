// How often each grant was used, and the commands that build on it.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withSession } from '../support/histories.js';
import { Scratch } from '../support/scratch.js';

const SETTINGS = '.claude/settings.json';
const project = (permissions, files) => new Scratch({ [SETTINGS]: { permissions }, ...files });

function usesIn(scratch, ...flags) {
  const { grants } = scratch.json('usage', ...flags);
  const allows = grants.filter(({ effect }) => effect === 'allow');
  return Object.fromEntries(allows.map(({ text, uses }) => [text, uses]));
}

describe('the uses of a grant', () => {
  it('counts each part of a line, and every allow that would do by itself, in any mode', () => {
    const expected = {
      'Bash(npm *)': 2,
      'Bash(npm test)': 1,
      'Bash(make *)': 1,
      'Bash(docker *)': 0,
    };
    for (const defaultMode of ['default', 'bypassPermissions', 'dontAsk']) {
      const scratch = project({ allow: Object.keys(expected), defaultMode });
      withSession(scratch, ['npm test && make lint && terraform plan', 'npm ci; npm ls']);
      assert.deepEqual(usesIn(scratch), expected, defaultMode);
    }
  });

  it('counts a rule for a file that a command writes, and one that the sandbox hides', () => {
    const scratch = project({ allow: ['Bash(make *)', 'Edit(out/**)'] });
    scratch.write({ '.claude/settings.local.json': { sandbox: { enabled: true } } });
    withSession(scratch, ['make lint > out/log']);
    assert.deepEqual(usesIn(scratch), { 'Bash(make *)': 1, 'Edit(out/**)': 1 });
  });

  it('finds the allows that hide behind the one that decides', () => {
    const allow = [
      'Bash',
      'Bash(np*)',
      'Bash(* --check)',
      'Bash(npm test:*)',
      'Bash(npm test --check)',
    ];
    const scratch = withSession(project({ allow }), ['CI=1 npm test --check', 'npm test --check']);
    assert.deepEqual(Object.values(usesIn(scratch)), [2, 2, 2, 2, 2]);
  });

  it('leaves out refused calls, and those before the window', () => {
    const scratch = project({ allow: ['Bash(npm *)', 'Bash(make *)'] });
    withSession(scratch, ['npm publish'], { decision: 'reject', source: 'user_reject' });
    withSession(scratch, ['make all'], { daysAgo: 50 });
    assert.deepEqual(usesIn(scratch), { 'Bash(npm *)': 0, 'Bash(make *)': 0 });
    assert.deepEqual(usesIn(scratch, '--since', '90d'), { 'Bash(npm *)': 0, 'Bash(make *)': 1 });
  });

  it("judges a user's grant on all projects, and lists only this project's calls", () => {
    const usersOwn = { permissions: { allow: ['Bash(make *)', 'Edit(src/**)'] } };
    const scratch = project({ allow: ['Bash(npm *)'] }, { '~/.claude/settings.json': usersOwn });
    const edit = { name: 'Write', input: { file_path: 'src/a.js', content: '' } };
    withSession(scratch, ['make all', 'npm ci', edit], { folder: join(scratch.base, 'other') });

    const uses = { 'Bash(make *)': 1, 'Edit(src/**)': 1, 'Bash(npm *)': undefined };
    assert.deepEqual(usesIn(scratch), uses);
    assert.deepEqual(scratch.json('usage').calls, []);
  });

  it('shows the riskiest call first, with its grant, and no secret', () => {
    const scratch = project({ allow: ['Bash(git *)', 'Bash(docker *)'] });
    withSession(scratch, ['git status', 'git status', 'git push --force'], { daysAgo: 3 });
    withSession(scratch, ['API_TOKEN=madeup-8Rt3Vb make \x1b[2J'], { decision: 'reject' });

    const { stdout } = scratch.run(['usage']);
    assert.match(stdout, /Claude Code: 4 calls over 3 days/);
    assert.match(stdout, /asking\n +high +1x +claude +git push --force +Bash\(git \*\) \(.claude/);
    assert.match(stdout, /Declined or denied\n.*API_TOKEN=••• make .* denied/);
    assert.match(stdout, /Bash\(docker \*\) .* not in 4 calls over 3 days/);
    assert.ok(!stdout.includes('\x1b'));
    assert.ok(!existsSync(scratch.path('~/.grantwatch')));
  });

  it('refuses a window that is none', () => {
    for (const since of ['0d', '30', 'soon', '2026-02-30', '2999-01-01']) {
      const { code, stderr } = project({}).run(['usage', '--since', since]);
      assert.equal(code, 2);
      assert.ok(stderr.includes(since), stderr);
    }
  });
});

describe('tidy --unused', () => {
  const SKILL = '.claude/skills/ship/SKILL.md';
  const skill = '---\nallowed-tools: Bash(fly *)\n---\n';
  const kept = ['Bash(npm *)', 'WebSearch', 'Skill(ship)', 'Read(~/notes/**)'];
  const guards = { ask: ['Bash(git push *)'], deny: ['Bash(sudo *)'] };
  const cluttered = () =>
    project({ allow: [...kept, 'Bash(docker *)'], ...guards }, { [SKILL]: skill });

  it('removes only the allows that a history would show in use', () => {
    const scratch = withSession(cluttered(), ['npm test', 'npm ci'], { daysAgo: 12 });
    const { stdout } = scratch.run(['tidy', '--unused']);
    assert.match(stdout, /Bash\(docker \*\) +\(unused in 2 calls over 12 days\)/);
    assert.match(stdout, /Run tidy --unused --yes to remove it/);

    scratch.json('tidy', '--unused', '--yes');
    assert.deepEqual(JSON.parse(scratch.read(SETTINGS)).permissions, { allow: kept, ...guards });
    assert.equal(scratch.read(SKILL), skill);
  });

  it('keeps a rule for pages where commands in the sandbox may need it', () => {
    const scratch = withSession(project({ allow: ['WebFetch(domain:example.com)'] }), ['make']);
    assert.equal(scratch.json('tidy', '--unused').rules.length, 1);
    scratch.write({ '~/.claude/settings.json': { sandbox: { enabled: true } } });
    assert.deepEqual(scratch.json('tidy', '--unused').rules, []);
  });

  it('removes nothing without a history, and says why', () => {
    const scratch = cluttered();
    const before = scratch.read(SETTINGS);
    assert.match(scratch.run(['tidy', '--unused', '--yes']).stderr, /No history shows a call/);
    assert.equal(scratch.read(SETTINGS), before);
  });
});

describe('gate replay', () => {
  const commands = ['npm test', 'git push --force origin main', 'npm publish'];
  const heldIn = (scratch, ...flags) =>
    scratch.json('gate', 'replay', ...flags).held.map(({ action }) => action.command);

  it('shows what the gate would have held, says on what, and logs nothing', () => {
    const scratch = withSession(new Scratch(), commands);
    assert.deepEqual(heldIn(scratch), [commands[1]]);
    assert.deepEqual(heldIn(scratch, '--mode', 'careful'), commands.slice(1));
    assert.match(scratch.run(['gate', 'replay']).stdout, /held 1 of 3 calls.*\n.*today's checkout/);
    assert.ok(!existsSync(scratch.path('~/.grantwatch')));
  });

  it('holds what a protection covers in any mode, as the hook does', () => {
    const scratch = new Scratch({ '.grantwatch/config.json': { protections: ['publishing'] } });
    withSession(scratch.commit().write({ '.grantwatch/config.json': null }), commands);
    assert.deepEqual(heldIn(scratch, '--mode', 'off'), ['npm publish']);
  });

  it('looks at the checkout, as the hook does', () => {
    const scratch = withSession(new Scratch({ 'a.js': 'old' }).commit(), ['git restore a.js']);
    assert.deepEqual(heldIn(scratch), []);
    assert.deepEqual(heldIn(scratch.write({ 'a.js': 'unsaved work' })), ['git restore a.js']);
  });

  it('judges a call whose folder is gone', () => {
    const scratch = new Scratch();
    withSession(scratch, commands, { folder: scratch.path('gone') });
    assert.deepEqual(heldIn(scratch), [commands[1]]);
  });
});
