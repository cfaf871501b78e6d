import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const CONFIG = '.grantwatch/config.json';
const allowing = (...allow) => ({ [CLAUDE]: { permissions: { allow } } });
const accept = (scratch, ...names) => scratch.run(['accept', ...names, '--reason', 'We need it']);

/** Stages all, and runs the command that the failure of the commit hook suggests. */
function followAdvice(scratch) {
  scratch.git('add', '-A');
  const { code, stderr } = scratch.run(['diff', '--staged']);
  assert.equal(code, 1);
  const names = /grantwatch accept (.*) --reason/.exec(stderr)[1].split(' ');
  assert.equal(accept(scratch, ...names).code, 0);
  scratch.git('add', CONFIG);
  return names;
}

describe('grantwatch accept', () => {
  it('lets a widening pass the commit and scan, and tells the reviewer why', () => {
    const scratch = new Scratch(allowing()).commit().write(allowing('Bash(terraform apply *)'));
    assert.deepEqual(followAdvice(scratch), [`${CLAUDE}:4`]);
    assert.equal(scratch.run(['diff', '--staged']).code, 0);
    assert.match(scratch.run(['scan']).stdout, /^Nothing to fix\. Accepted: 1 /);

    const { findings } = scratch.commit().json('diff', '--base=HEAD~1');
    assert.deepEqual(
      findings.map(({ after, acceptedBecause }) => [after, acceptedBecause]),
      [['Bash(terraform apply *)', 'We need it']],
    );
  });

  it('is advised by id where a line would not do', () => {
    const guards = { [CLAUDE]: { permissions: { deny: ['Read(.env)', 'Bash(npm publish *)'] } } };
    const changes = [
      allowing(),
      { [CLAUDE]: null },
      { 'api/.claude/settings.json': { permissions: { allow: ['Bash(node *)', 'Bash(ssh *)'] } } },
    ];
    for (const change of changes) {
      const scratch = new Scratch(guards).commit().write(change);
      followAdvice(scratch);
      assert.equal(scratch.run(['diff', '--staged']).code, 0, JSON.stringify(change));
    }
  });

  it('is not advised while the settings are broken, since it would refuse', () => {
    const scratch = new Scratch(allowing()).commit();
    scratch.write({ ...allowing('Bash(node *)'), [CONFIG]: '{ "accepted": [' }).git('add', '-A');
    const { code, stdout, stderr } = scratch.run(['diff', '--staged']);
    assert.equal(code, 1);
    assert.match(stdout, /repair the file/);
    assert.doesNotMatch(stderr, /grantwatch accept/);
  });

  it('finds a widening that the branch has committed already', () => {
    const scratch = new Scratch().commit();
    scratch.git('checkout', '-qb', 'topic');
    scratch.write({ '.mcp.json': { mcpServers: { a: { command: 'a-server' } } } }).commit();
    assert.equal(accept(scratch, '.mcp.json:3').code, 0);
    const [finding, ...others] = scratch.commit().json('diff', '--base=main...').findings;
    assert.deepEqual([finding.acceptedBecause, others], ['We need it', []]);
  });

  it('keeps the comments of the settings, writes one entry for a grant, and no secret', () => {
    const token = `ghp_${'aB3'.repeat(12)}`;
    const scratch = new Scratch({
      ...allowing(`Bash(curl -H "Authorization: Bearer ${token}" *)`),
      [CONFIG]: '\uFEFF{\r\n  // ours\r\n  "version": 1,\r\n}\r\n',
    }).commit();
    accept(scratch, `${CLAUDE}:4`);
    const entries = scratch.read(CONFIG).split('"path"').length;
    const cwd = scratch.path('.claude');
    scratch.run(['accept', 'settings.json:4', '--reason', `It is ${token}`], { cwd });

    const text = scratch.read(CONFIG);
    assert.match(text, /^\uFEFF\{\r\n {2}\/\/ ours\r\n.*It is •••/s);
    assert.deepEqual([text.includes(token), text.split('"path"').length], [false, entries]);
    assert.deepEqual(scratch.findings('scan'), []);
  });

  it('says what is wrong with a name, and then writes nothing', () => {
    const risky = { permissions: { allow: ['Bash(node *)', 'Bash(ssh *)'] } };
    const scratch = new Scratch({
      [CLAUDE]: risky,
      '.gitignore': '*.local.json',
      '.claude/settings.local.json': risky,
      '~/.claude/settings.json': risky,
      'api/.claude/settings.json': JSON.stringify(risky),
    }).commit();
    const errors = {
      [`${CLAUDE}:2`]: /no finding at .*line 4, 5/,
      [CLAUDE]: /Name the line too/,
      '.claude/setings.json:4': /Did you mean \.claude\/settings\.json/,
      '.claude/settings.local.json:4': /that the team shares/,
      '~/.claude/settings.json:4': /that the team shares/,
      'api/.claude/settings.json:1': /several findings.*\n +\w{12} +Bash\(node \*\)/,
    };
    for (const [name, error] of Object.entries(errors)) {
      const { code, stderr } = accept(scratch, `${CLAUDE}:4`, name);
      assert.match(`${code} ${stderr}`, new RegExp(`^2 .*${error.source}`), name);
    }
    assert.match(scratch.run(['accept', `${CLAUDE}:4`]).stderr, /needs --reason/);
    assert.ok(!existsSync(scratch.path(CONFIG)));
  });
});
