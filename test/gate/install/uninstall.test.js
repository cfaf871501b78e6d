import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { Scratch } from '../../support/scratch.js';
import { itOnPosix } from '../../support/systems.js';

const LOCAL = '.claude/settings.local.json';
const USER = '~/.claude/settings.json';
const COPILOT = '.github/hooks/grantwatch.json';

function gate(scratch, ...args) {
  const { code, stdout, stderr } = scratch.run(['gate', ...args]);
  assert.equal(code, 0, stderr);
  return stdout;
}

describe('uninstalling the gate', () => {
  const texts = [
    '',
    '{}\n',
    '{ }',
    '{\r\n}\r\n',
    '{\n  "hooks": {}\n}\n',
    '{"hooks": { "PreToolUse": [ ], "BeforeTool": [\n], "preToolUse": [] }}',
  ];
  for (const text of texts) {
    it(`gives back ${JSON.stringify(text)}, after two installs`, () => {
      const paths = [LOCAL, '.gemini/settings.json', COPILOT];
      const scratch = new Scratch(Object.fromEntries(paths.map((path) => [path, text])));
      const agents = ['--agent=claude', '--agent=gemini', '--agent=copilot'];
      const state = () =>
        paths.map((path) => [scratch.read(path), statSync(scratch.path(path)).mode]);
      const before = state();
      gate(scratch, 'install', ...agents);
      assert.deepEqual(scratch.json('gate', 'install', ...agents).files, paths);
      gate(scratch, 'uninstall');
      assert.deepEqual(state(), before);
    });
  }

  it('deletes the folders that it made, and no other', () => {
    const scratch = new Scratch();
    mkdirSync(scratch.path('~/.codex'));
    gate(scratch, 'install', '--user', '--agent=codex', '--agent=copilot');
    gate(scratch, 'uninstall', '--user');
    assert.deepEqual(readdirSync(scratch.home), ['.codex', '.grantwatch']);
    assert.deepEqual(readdirSync(scratch.path('~/.codex')), []);
  });

  for (const isThere of [true, false]) {
    itOnPosix(
      'it makes a link',
      `keeps a link whose file is ${isThere ? 'there' : 'missing'}`,
      () => {
        const scratch = new Scratch(isThere ? { '~/dotfiles/claude.json': '{}\n' } : {});
        const target = scratch.path('~/dotfiles/claude.json');
        if (isThere) chmodSync(target, 0o640);
        mkdirSync(scratch.path('~/.claude'));
        symlinkSync('../dotfiles/claude.json', scratch.path(USER));
        const state = () => existsSync(target) && [scratch.read(USER), statSync(target).mode];
        const before = state();

        gate(scratch, 'install', '--user', '--agent=claude');
        assert.match(scratch.read('~/dotfiles/claude.json'), /PreToolUse/);
        gate(scratch, 'uninstall', '--user');
        assert.deepEqual([lstatSync(scratch.path(USER)).isSymbolicLink(), state()], [true, before]);
      },
    );
  }

  it('keeps what was added since, and stores none of the settings', () => {
    const scratch = new Scratch({ [LOCAL]: { env: { KEY: 'made-up-value' }, hooks: {} } });
    gate(scratch, 'install', '--agent=claude', '--agent=gemini');
    assert.doesNotMatch(scratch.read('~/.grantwatch/installs.json'), /made-up-value/);
    for (const path of [LOCAL, '.gemini/settings.json']) {
      scratch.write({ [path]: { ...JSON.parse(scratch.read(path)), model: 'a' } });
    }
    gate(scratch, 'uninstall');
    assert.deepEqual(JSON.parse(scratch.read(LOCAL)), {
      env: { KEY: 'made-up-value' },
      hooks: {},
      model: 'a',
    });
    assert.deepEqual(JSON.parse(scratch.read('.gemini/settings.json')), { model: 'a' });
  });

  it('deletes only the file that bears its name, where the install left no record', () => {
    const scratch = new Scratch();
    gate(scratch, 'install', '--agent=claude', '--agent=copilot');
    scratch.write({ '~/.grantwatch/installs.json': null });
    assert.match(gate(scratch, 'uninstall'), /settings\.local\.json is empty\. It stays/);
    assert.deepEqual(JSON.parse(scratch.read(LOCAL)), {});
    assert.deepEqual(readdirSync(scratch.path('.github/hooks')), []);
  });

  it("names, from a subfolder, the install at the repository's top", () => {
    const scratch = new Scratch({ 'sub/README.md': '' });
    gate(scratch, 'install', '--agent=claude');
    const { stdout } = scratch.run(['gate', 'uninstall'], { cwd: scratch.path('sub') });
    assert.match(stdout, /still installed in .*settings\.local\.json/);
  });

  for (const [agent, other] of [
    ['copilot', /VS Code.* shares these hooks, and lost them too/],
    ['vscode', /Copilot CLI shares these hooks, and lost them too/],
  ]) {
    it(`says that the other Copilot loses the gate with ${agent}`, () => {
      const scratch = new Scratch();
      gate(scratch, 'install', `--agent=${agent}`);
      assert.match(gate(scratch, 'uninstall', `--agent=${agent}`), other);
      assert.doesNotMatch(gate(scratch, 'uninstall', `--agent=${agent}`), /shares/);
    });
  }

  it('names the installs that remain', () => {
    const scratch = new Scratch();
    gate(scratch, 'install', '--agent=claude', '--agent=codex');
    gate(scratch, 'install', '--agent=claude', '--user');
    assert.deepEqual(scratch.json('gate', 'uninstall', '--agent=codex').remaining, [LOCAL, USER]);
    assert.match(gate(scratch, 'uninstall'), /still installed in ~\/\.claude\/settings\.json/);
  });
});
