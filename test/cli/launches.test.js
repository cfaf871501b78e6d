import assert from 'node:assert/strict';
import { ruling } from '../support/gate.js';
import { Scratch } from '../support/scratch.js';

const LOOSE = 'claude --dangerously-skip-permissions';
const scripts = (table) => ({ 'package.json': { name: 'claude-kit', scripts: table } });

const report = (scratch, ...args) => JSON.parse(scratch.run([...args, '--format', 'json']).stdout);
const found = (...args) =>
  report(...args).findings.map(({ rule, risk, path }) => `${rule} ${risk} ${path}`);

function held(scratch, tool, input) {
  const event = { cwd: scratch.project, hook_event_name: 'PreToolUse', session_id: 's' };
  const call = JSON.stringify({ ...event, tool_name: tool, tool_input: input });
  const { stdout, stderr } = scratch.run(['hook', 'claude'], { input: call });
  return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecisionReason ?? stderr;
}

describe('launches on the command line', () => {
  it('neither lists nor faults the general files that start no agent', () => {
    const scratch = new Scratch({
      ...scripts({ test: 'mocha' }),
      'app/package.json': '{ "broken": ',
      'run.sh': Buffer.from('# claude, caf\xe9\n', 'latin1'),
      'vendor/kit/run.sh': LOOSE,
      '.github/workflows/ci.yml': 'on: [',
      '~/.bashrc': 'export PATH=~/.claude/bin:$PATH\n',
    });
    const { files, findings } = report(scratch, 'scan');
    assert.deepEqual([files, findings], [[], []]);
    assert.deepEqual(found(scratch.commit().write({ 'run.sh': null }), 'diff'), []);
  });

  it('finds a new launch on disk, staged, since a base and in the log, and none once it goes', () => {
    const scratch = new Scratch(scripts({})).commit().write(scripts({ fix: LOOSE }));
    const expected = ['widened high package.json'];
    assert.deepEqual(found(scratch, 'diff'), expected);
    scratch.git('add', '-A');
    assert.deepEqual(found(scratch, 'diff', '--staged'), expected);
    assert.deepEqual(found(scratch.commit(), 'diff', '--base', 'HEAD~1'), expected);
    assert.equal(report(scratch, 'log').commits.length, 1);
    assert.deepEqual(found(scratch.write(scripts({})), 'diff'), []);
  });

  it('reads shell scripts with no extension, in the folders for them at the top', () => {
    const shell = `#!/usr/bin/env bash\n${LOOSE}\n`;
    const scratch = new Scratch({ 'README.md': '' }).commit().write({
      'bin/fix': shell,
      '.husky/pre-commit': LOOSE,
      '.github/scripts/triage': shell,
      'bin/tool': `\x7fELF\0\n${LOOSE}\n`,
      'scripts/help': `#!/usr/bin/env python3\n'''\n${LOOSE}\n'''\n`,
      'scripts/notes.txt': LOOSE,
      'env/bin/fix': shell,
    });
    const places = ['high .husky/pre-commit', 'high bin/fix', 'low .github/scripts/triage'];
    const as = (rule) => places.map((place) => `${rule} ${place}`);
    assert.deepEqual(found(scratch, 'scan').sort(), as('safety-off'));
    scratch.git('add', '-A');
    assert.deepEqual(found(scratch, 'diff', '--staged').sort(), as('widened'));

    assert.match(ruling(scratch, `echo '${LOOSE}' > scripts/new`).reason, /Widens scripts\/new/);
    assert.equal(ruling(scratch, 'echo ls > scripts/new').answer, 'none');
  });

  it("holds the user's aliases against their last review", () => {
    const alias = { '~/.zshrc': `alias c='${LOOSE}'\n` };
    const scratch = new Scratch(alias);
    scratch.run(['review']);
    assert.deepEqual(found(scratch, 'diff'), []);

    scratch.write({ '~/.zshrc': '' }).run(['review']);
    assert.deepEqual(found(scratch.write(alias), 'diff'), ['widened high ~/.zshrc']);
  });

  it('rewrites no script, says why, and lets its finding be accepted', () => {
    const text = 'claude --allowedTools Bash Bash\n';
    const scratch = new Scratch({ 'run.sh': text }).commit();
    for (const args of [
      ['revoke', 'run.sh:1'],
      ['narrow', '--yes'],
    ]) {
      const { stdout, stderr } = scratch.run(args);
      assert.match(stdout + stderr, /Edit the file by hand/);
    }
    scratch.run(['tidy', '--yes']);
    assert.equal(scratch.read('run.sh'), text);

    scratch.run(['accept', 'run.sh:1', '--reason', 'Only run in a virtual machine']);
    assert.deepEqual(found(scratch, 'scan'), []);
  });

  it('has the gate hold an edit that loosens a launch, and no ordinary one', () => {
    const scratch = new Scratch({
      ...scripts({ fix: 'claude -p fix' }),
      'run.sh': 'ls\n',
    }).commit();
    const edit = (name, from, to) =>
      held(scratch, 'Edit', { file_path: scratch.path(name), old_string: from, new_string: to });

    assert.match(edit('package.json', '-p fix', '--allowedTools Bash'), /Widens package.json/);
    assert.match(edit('run.sh', 'ls', 'codex --yolo'), /Widens run.sh/);
    assert.equal(edit('package.json', 'claude-kit', 'kit'), '');
    assert.equal(edit('run.sh', 'ls', 'ls .claude'), '');
  });

  it('has the gate hold sed only where it widens a launch, or its result is not known', () => {
    const scratch = new Scratch({
      ...scripts({ fix: 'claude -p fix' }),
      'run.sh': 'ls\n',
      'safe.sh': `claude -p hi\n# ${LOOSE}\n`,
    }).commit();
    const reasonFor = (rest) => ruling(scratch, `sed -i ${rest}`).reason ?? '';

    assert.equal(reasonFor(`'s/"name": ".*"/"name": "kit"/' package.json`), '');
    assert.equal(reasonFor('s/ls/pwd/ run.sh'), '');
    assert.match(reasonFor("'s/-p fix/--allowedTools Bash/' package.json"), /Widens package.json/);
    assert.match(reasonFor("'s/^# //' safe.sh"), /Widens safe.sh/);
    assert.match(reasonFor("'s/ls/codex --yolo/' run.sh"), /Widens run.sh/);
    assert.match(reasonFor('"s/fix/$MORE/" package.json'), /cannot see/);
    assert.match(reasonFor('s/a/b/ run.sh > package.json'), /cannot see/);
  });
});
