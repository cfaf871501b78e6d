import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { claudeHistory, claudeRows, withSession } from '../support/histories.js';
import { Scratch } from '../support/scratch.js';

const SETTINGS = '.claude/settings.json';
const USERS = `~/${SETTINGS}`;
const allowing = (...allow) => ({ permissions: { allow } });
const allowsIn = (scratch, name = SETTINGS) => JSON.parse(scratch.read(name)).permissions.allow;

const project = () =>
  withSession(
    new Scratch({ [SETTINGS]: allowing('Bash(npm *)', 'Bash(docker *)') }).commit(),
    ['npm test', 'npm test -- a', 'npm publish'],
    { daysAgo: 3 },
  );

describe('grantwatch narrow', () => {
  it('shows the changes and their price, and writes nothing unless it is told to', () => {
    const scratch = project();
    for (const flags of [[], ['--dry-run', '--yes']]) {
      const { code, stdout } = scratch.run(['narrow', ...flags]);
      assert.equal(code, 0);
      assert.deepEqual(stdout.split('\n'), [
        SETTINGS,
        '  - Bash(npm *)  (line 4, high: Publishes a package; npm exec runs any code)',
        '  + Bash(npm test *)',
        '  - Bash(docker *)  (line 5, high: Gives a container the whole machine; docker exec runs any code)',
        '',
        "Keeps 2 of the last 3 days' 3 calls; this one would have asked:",
        '  npm publish  (medium risk)',
        "That is little history. With --everyday, each program's usual uses stay too.",
        '',
        'Nothing was written. Run narrow --yes to narrow 2 grants in 1 file.',
        '',
      ]);
    }
    assert.equal(scratch.git('status', '--porcelain'), '');
  });

  it('leaves nothing high and nothing wider, and then has nothing to do', () => {
    const scratch = project();
    const [file] = scratch.json('narrow', '--yes').files;
    assert.deepEqual([file.written, file.calls], [true, { total: 3, kept: 2, days: 3 }]);
    assert.deepEqual(allowsIn(scratch), ['Bash(npm test *)']);
    assert.deepEqual([...scratch.findings('scan'), ...scratch.findings('diff')], []);
    assert.equal(scratch.run(['narrow', '--yes']).stdout, 'Nothing to narrow.\n');
  });

  it('takes only the grants that it is given, and refuses a guard', () => {
    const scratch = project();
    scratch.run(['narrow', `${SETTINGS}:4`, '--yes', '--everyday']);
    assert.ok(
      ['Bash(npm install *)', 'Bash(docker *)'].every((rule) => allowsIn(scratch).includes(rule)),
    );

    scratch.write({ [SETTINGS]: { permissions: { deny: ['Bash(rm *)'] } } });
    const { code, stderr } = scratch.run(['narrow', `${SETTINGS}:4`, '--yes']);
    assert.deepEqual(
      [code, stderr],
      [2, `grantwatch: ${SETTINGS}:4  Bash(rm *) stays. It grants nothing.\n`],
    );
  });

  it("judges the user's own grant on every project's history, and a project's on its own", () => {
    const scratch = new Scratch({
      [USERS]: allowing('Bash(go *)'),
      [SETTINGS]: allowing('Bash(go *)'),
    });
    withSession(scratch, ['go test ./...']);
    withSession(scratch, ['go vet ./...'], { folder: scratch.path('~/other') });
    scratch.run(['narrow', '--yes']);
    assert.deepEqual(allowsIn(scratch, USERS), ['Bash(go test *)', 'Bash(go vet *)']);
    assert.deepEqual(allowsIn(scratch), ['Bash(go test *)']);
  });

  it('keeps the everyday uses where part of the history cannot be read, and says so', () => {
    const scratch = new Scratch({ [SETTINGS]: allowing('Bash(go *)') });
    const rows = claudeRows(scratch.project, 'go test ./...');
    scratch.write({ [claudeHistory(scratch.project)]: `${rows.slice(0, 90)}\n${rows}` });
    const { stdout, stderr } = scratch.run(['narrow', '--yes']);
    assert.match(stderr, /^Skipped: /);
    assert.doesNotMatch(stdout, /--everyday/);
    assert.ok(allowsIn(scratch).includes('Bash(go build *)'));
  });

  it('says once why the grants of a broken file stay, with the line to repair', () => {
    const text = '{\n"chat.tools.terminal.autoApprove": { "git": true, "npm": true }\n"a": 1\n}';
    const { stdout } = new Scratch({ '.vscode/settings.json': text }).run(['narrow', '--yes']);
    assert.deepEqual(stdout.split('\n'), [
      '.vscode/settings.json  git, npm stay. Repair line 3 first: a comma is missing.',
      'Nothing was narrowed.',
      '',
    ]);
  });

  it('shows no secret of a history or of the file', () => {
    const settings = { env: { A: 'Kp4mAutumn2z' }, ...allowing('Bash(curl *)') };
    const scratch = new Scratch({ [SETTINGS]: JSON.stringify(settings) });
    withSession(scratch, ['curl -H "Authorization: Bearer Zq7xWinter9k" https://example.com']);
    for (const format of ['text', 'json']) {
      const { stdout } = scratch.run(['narrow', '--format', format]);
      assert.match(stdout, /Authorization/);
      assert.doesNotMatch(stdout, /Kp4mAutumn2z|Zq7xWinter9k/);
    }
  });

  it('writes no file if one of them is read-only', () => {
    const scratch = project().write({ [USERS]: allowing('Bash(go *)') });
    chmodSync(scratch.path(USERS), 0o444);
    const { code, stdout, stderr } = scratch.run(['narrow', '--yes']);
    assert.equal(code, 2);
    assert.match(stderr, /read-only/);
    assert.doesNotMatch(stdout, /Narrowed/);
    assert.equal(scratch.git('status', '--porcelain'), '');
  });
});

describe('grantwatch revoke, with several grants', () => {
  const files = {
    [SETTINGS]: { permissions: { allow: ['Bash(a)', 'Bash(b)', 'Bash(c)'], deny: ['Bash(d)'] } },
    [USERS]: allowing('Bash(e)'),
  };

  it('takes each line as it was named, in any file', () => {
    const scratch = new Scratch(files);
    const { grant, results } = scratch.json(
      'revoke',
      `${SETTINGS}:4`,
      `${SETTINGS}:5`,
      `${USERS}:4`,
    );
    assert.equal(grant.text, 'Bash(a)');
    assert.deepEqual(
      results.map(({ removed }) => removed),
      [true, true, true],
    );
    assert.deepEqual([allowsIn(scratch), allowsIn(scratch, USERS)], [['Bash(c)'], []]);
  });

  it('takes none if one is a guard, or is not there', () => {
    const scratch = new Scratch(files);
    for (const line of [9, 1]) {
      assert.equal(scratch.run(['revoke', `${SETTINGS}:4`, `${SETTINGS}:${line}`]).code, 2);
    }
    assert.equal(allowsIn(scratch).length, 3);
  });
});
