import assert from 'node:assert/strict';
import { existsSync, mkdirSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';
import { itOnPosix } from '../support/systems.js';

const SETTINGS = '.claude/settings.json';
const GUARDED = { permissions: { deny: ['Read(.env)'] } };

describe('a .git folder that is no repository', () => {
  it('is passed over above a project', () => {
    const scratch = new Scratch({ [SETTINGS]: GUARDED }, { git: false });
    mkdirSync(scratch.path('../.git'));
    assert.equal(scratch.run(['diff']).code, 0);
  });

  it('does not hide a removed guard in a subfolder', () => {
    const scratch = new Scratch({ [`web/${SETTINGS}`]: GUARDED }).commit();
    scratch.write({ 'web/.git/config': '', [`web/${SETTINGS}`]: {} });
    assert.deepEqual([scratch.run(['diff']).code, scratch.run(['diff', 'web']).code], [1, 1]);
  });

  it("does not hide the project's dangerous commands from the hook", () => {
    const config = { version: 1, extraDangerousCommands: ['deployctl'] };
    const scratch = new Scratch({ '.grantwatch/config.json': config }).commit();
    mkdirSync(scratch.path('web/.git'), { recursive: true });
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'deployctl' },
      cwd: scratch.path('web'),
    });
    assert.match(scratch.run(['hook', 'claude'], { input }).stdout, /"ask"/);
  });

  it('is an error if it is a damaged one, even within another', () => {
    const scratch = new Scratch({ [`web/${SETTINGS}`]: GUARDED }).commit();
    scratch.git('init', '-q', 'web');
    scratch.write({ 'web/.git/HEAD': null });
    assert.deepEqual([scratch.run(['diff']).code, scratch.run(['diff', 'web']).code], [2, 2]);
  });
});

describe("the user's git settings", () => {
  const inFile = (scratch, settings) => {
    for (const pair of settings) scratch.git('config', '--file', scratch.path('~/other'), ...pair);
    return scratch.path('~/other');
  };
  const ways = {
    GIT_CONFIG_GLOBAL: (...given) => ({ GIT_CONFIG_GLOBAL: inFile(...given) }),
    GIT_CONFIG_SYSTEM: (...given) => ({ GIT_CONFIG_SYSTEM: inFile(...given) }),
    GIT_CONFIG_PARAMETERS: (_, settings) => ({
      GIT_CONFIG_PARAMETERS: settings.map(([key, value]) => `'${key}=${value}'`).join(' '),
    }),
    GIT_CONFIG_COUNT: (_, settings) =>
      Object.fromEntries([
        ['GIT_CONFIG_COUNT', String(settings.length)],
        ...settings.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key]),
        ...settings.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value]),
      ]),
  };
  for (const [name, variablesFor] of Object.entries(ways)) {
    itOnPosix('it names a shell command', `count through ${name}, and run nothing`, () => {
      const scratch = new Scratch({ [SETTINGS]: GUARDED }).commit();
      scratch.write({ '.claude/settings.local.json': {} });
      const env = variablesFor(scratch, [
        ['core.hooksPath', 'my-hooks'],
        ['core.fsmonitor', 'touch ran'],
        ['core.pager', 'touch ran'],
        ['credential.https://example.invalid.helper', '!touch ran'],
        ['url.https://example.invalid/.insteadOf', 'git@example.invalid:'],
        ['safe.directory', '*'],
        ['some.unknown', 'key'],
      ]);
      const { code, stderr } = scratch.run(['diff'], { env });
      assert.deepEqual([code, stderr, existsSync(scratch.path('ran'))], [0, '', false]);
      scratch.run(['mcp', 'install-hook'], { env });
      assert.match(scratch.read('my-hooks/pre-commit'), /mcp check --staged/);
    });
  }
});
