import assert from 'node:assert/strict';
import { withSession } from '../support/histories.js';
import { Scratch } from '../support/scratch.js';

const SETTINGS = '.claude/settings.json';
const allow = ['Bash(chmod *)', 'Bash(python3 *)', 'Bash(ls *)', 'Bash(ls -l)'];
const project = (more) => new Scratch({ [SETTINGS]: { permissions: { allow } }, ...more }).commit();

describe('grantwatch make-safe', () => {
  it('shows one preview with its price, and writes nothing unless it is told to', () => {
    const scratch = withSession(project(), ['ls', 'python3 a.py', 'python3 a.py'], { daysAgo: 3 });
    const { code, stdout } = scratch.run(['make-safe', '--dry-run', '--yes']);
    assert.equal(code, 0);
    assert.match(stdout, /\n +Bash\(python3 \*\) +becomes Bash\(python3 a\.py \*\)\n/);
    assert.match(stdout, /No more prompts for your agents' 3 calls here in the last 3 days/);

    const unread = scratch.run(['make-safe', '--no-history']).stdout;
    assert.match(unread, /Unknown, since your agents' histories were not read/);
    assert.match(unread, /Nothing was written\. .* --yes\.\n$/);
    assert.equal(scratch.git('status', '--porcelain'), '');
  });

  it('adds no protection and no hook for --yes alone, and names what is left', () => {
    const scratch = project({ '.vscode/settings.json': { 'roo-cline.allowedCommands': ['npm'] } });
    const { written, files, before, after, left, offers } = scratch.json('make-safe', '--yes');
    assert.deepEqual([written, files, offers.gate.includes('claude')], [true, [SETTINGS], true]);
    assert.equal(scratch.git('status', '--porcelain'), ` M ${SETTINGS}\n`);
    assert.ok(before.high > 1);
    assert.deepEqual(after, { high: 1, medium: 0 });
    assert.deepEqual(
      left.map(({ next }) => next),
      ['grantwatch revoke .vscode/settings.json:3'],
    );
    assert.match(scratch.run(['make-safe', '--yes']).stdout, /^Nothing to change\.\n/);
  });

  it('says in the preview that a broken file is not counted', () => {
    const scratch = project({
      '.claude/settings.local.json': '{ "permissions": { "allow": ["a" "b"] } }',
    });
    const { stdout } = scratch.run(['make-safe', '--no-history']);
    assert.match(
      stdout,
      /There may be more in \.claude\/settings\.local\.json, which could not be read\./,
    );
  });

  it('promises no prompt for a rule that another file keeps', () => {
    const local = '.claude/settings.local.json';
    const scratch = project({
      [local]: { permissions: { allow: ['Bash(python3 *)'] } },
      '.grantwatch/config.json': {
        version: 1,
        ignore: [{ rule: 'dangerous-grant', path: local, reason: 'We need it' }],
      },
    });
    const { stdout } = scratch.run(['make-safe', '--dry-run']);
    assert.match(stdout, /Removes 1 risky rule, but the worst use will still not ask/);
    assert.ok(stdout.includes(`also allowed by Bash(python3 *) in ${local}`));
    assert.doesNotMatch(stdout, /asks each time|Whatever ran under/);
    assert.ok(stdout.includes('Other uses of Bash(python3 *) may ask'));

    const { changes } = JSON.parse(scratch.run(['make-safe', '--dry-run', '--format=json']).stdout);
    const leftovers = changes.flatMap(({ leftover }) => leftover ?? []);
    assert.deepEqual(leftovers, [`Bash(python3 *) in ${local}`]);
  });

  it('says so where the counts stay the same', () => {
    const scratch = new Scratch({
      [SETTINGS]: { permissions: { allow: ['Bash(ls *)', 'Bash(ls -l)'] } },
    }).commit();
    const { stdout } = scratch.run(['make-safe', '--no-history', '--yes']);
    assert.match(
      stdout,
      /\nThat leaves 0 findings of high risk and 0 of medium risk, as before\.\n/,
    );
    assert.match(
      stdout,
      /\nAudited again: 0 findings of high risk and 0 of medium risk, as before\.\n/,
    );
  });

  it('is what scan names last, with the folder, and what the help starts with', () => {
    const scratch = project({ 'my app/.claude/settings.json': { permissions: { allow } } });
    assert.match(scratch.run(['scan', 'my app']).stdout, /: grantwatch make-safe 'my app'\n$/);
    assert.match(scratch.run(['--help']).stdout, /\n\nFirst steps\n {2}scan .*\n {2}make-safe /);
  });
});
