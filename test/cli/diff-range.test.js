import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { Scratch } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const allowing = (...allow) => ({ [CLAUDE]: { permissions: { allow } } });

/** On `topic`, which left main before main took `git push *` away. */
function behind() {
  const scratch = new Scratch(allowing('Bash(git push *)')).commit();
  scratch.git('branch', 'topic');
  scratch.write(allowing()).commit().git('checkout', '-q', 'topic');
  return scratch.write({ 'README.md': 'x' }).commit();
}

const added = (scratch, ...args) => scratch.json('diff', ...args).findings.map((f) => f.after);

describe('grantwatch diff --base A...B', () => {
  it('does not blame a branch for what main removed, and hints at that from a plain base', () => {
    const scratch = behind();
    assert.equal(scratch.run(['diff', '--base', 'main...HEAD']).code, 0);

    const plain = scratch.run(['diff', '--base', 'main']);
    assert.equal(plain.code, 1);
    assert.match(plain.stderr, /behind main.*--base main\.\.\.HEAD/);
    assert.deepEqual(added(scratch, '--base', 'main..topic'), ['Bash(git push *)']);
  });

  it('gives no hint where main has left the permissions alone', () => {
    const scratch = new Scratch(allowing()).commit();
    scratch.git('branch', 'topic');
    scratch.write({ 'README.md': 'x' }).commit().git('checkout', '-q', 'topic');
    const { code, stderr } = scratch.write(allowing('Bash(make)')).run(['diff', '--base=main']);
    assert.deepEqual([code, stderr], [1, '']);
  });

  it('reads the commits, whatever is checked out or lies on the disk', () => {
    const scratch = behind().write({
      ...allowing('Bash(git push *)', 'Bash(npm run *)'),
      'package.json': { scripts: { 'deploy:prod': 'x' } },
    });
    scratch.commit().git('checkout', '-q', 'main');
    scratch.write({ ...allowing('Bash'), 'package.json': { scripts: { test: 'x' } } });

    const { findings } = scratch.json('diff', '--base', '...topic');
    assert.deepEqual(
      findings.map(({ after, witness, line }) => [after, witness.command, line]),
      [['Bash(npm run *)', 'npm run deploy:prod', 5]],
    );
  });

  it('takes the index for the end of a range with --staged', () => {
    const scratch = behind().write(allowing('Bash(git push *)', 'Bash(make)'));
    scratch.git('add', '-A');
    assert.deepEqual(added(scratch, '--staged', '--base=main...'), ['Bash(make)']);
    assert.match(scratch.run(['diff', '--staged', '--base=...main']).stderr, /must end at HEAD/);
  });

  it('tells a shallow clone from unrelated histories', () => {
    const scratch = behind();
    const url = pathToFileURL(scratch.project).href;
    scratch.git('clone', '-q', '--depth=1', '--no-single-branch', url, '../shallow');
    const inClone = (base) => scratch.run(['diff', '../shallow', `--base=${base}`]);
    assert.equal(inClone('origin/main...HEAD').code, 2);
    assert.match(inClone('origin/main...HEAD').stderr, /left origin\/main is missing.*--unshallow/);
    assert.match(inClone('HEAD~1').stderr, /names no commit.*shallow/);
    assert.match(inClone('main...HEAD').stderr, /Did you mean origin\/main\?/);

    scratch.git('checkout', '-q', '--orphan', 'pages');
    assert.match(scratch.commit().run(['diff', '--base=main...']).stderr, /share no history/);
  });
});
