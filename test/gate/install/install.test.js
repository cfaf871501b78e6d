import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync, statSync } from 'node:fs';
import { Scratch } from '../../support/scratch.js';
import { itOnPosix } from '../../support/systems.js';

const GEMINI =
  '{\n\t// ours\n\t"hooks": {\n\t\t"BeforeTool": [\n\t\t\t{ "hooks": [{ "type": "command", "command": "./check" }] }\n\t\t]\n\t}\n}\n';
const inUse = () =>
  new Scratch({
    '.gemini/settings.json': GEMINI,
    '~/.claude/keep': '',
    '~/.codex/keep': '',
    '~/.copilot/keep': '',
  }).commit();
const states = (scratch) =>
  scratch
    .json('gate', 'status')
    .hooks.map(({ agent, obstacles }) => `${agent}: ${obstacles.join('; ') || 'live'}`);

describe('installing the gate', () => {
  for (const flags of [[], ['--shared']]) {
    it(`covers the agents in use, is no finding, is the same twice, and is undone to the byte ${flags}`, () => {
      const scratch = inUse();
      for (const _ of [1, 2]) assert.equal(scratch.run(['gate', 'install', ...flags]).code, 0, _);
      assert.deepEqual(
        scratch.json('gate', 'status').hooks.map(({ agent }) => agent),
        ['claude', 'codex', 'gemini', 'copilot', 'vscode'],
      );
      assert.deepEqual(
        [
          scratch.findings('diff'),
          statSync(scratch.path('.github/hooks/grantwatch.json')).mode & 0o222,
        ],
        [[], 0],
      );
      scratch.run(['gate', 'uninstall']);
      assert.deepEqual(
        [scratch.read('.gemini/settings.json'), readdirSync(scratch.project)],
        [GEMINI, ['.gemini', '.git']],
      );
    });
  }

  it('names what would stop each hook', () => {
    const scratch = inUse();
    scratch.run(['gate', 'install']);
    scratch.write({
      '.claude/settings.json': { disableAllHooks: true },
      '~/.gemini/trustedFolders.json': { [scratch.project]: 'TRUST_FOLDER' },
    });
    assert.deepEqual(states(scratch), [
      'claude: hooks are switched off by disableAllHooks = true at .claude/settings.json:2',
      'codex: Codex does not trust this project yet: start it here and say yes; Codex skips the hook until you trust it: run /hooks in Codex',
      'gemini: live',
      'copilot: live',
      'vscode: live',
    ]);
    rmSync(scratch.path('~/.grantwatch/bin/messages.cjs'));
    assert.match(states(scratch)[2], /did not refuse a test call: .*own files may be missing/);
    rmSync(scratch.path('~/.grantwatch/bin/hook.cjs'));
    assert.match(states(scratch)[2], /did not refuse a test call: .*missing or damaged/);
    rmSync(scratch.path('~/.grantwatch'), { recursive: true });
    assert.match(states(scratch)[2], /the program is missing/);
  });

  it("follows each variable that moves an agent's folder, for its hook and for its trust", () => {
    const scratch = new Scratch();
    const folders = {
      CLAUDE_CONFIG_DIR: 'a',
      CODEX_HOME: 'b',
      GEMINI_CLI_HOME: 'c',
      COPILOT_HOME: 'd',
    };
    for (const [name, folder] of Object.entries(folders)) {
      scratch.env[name] = scratch.path(`~/${folder}`);
    }
    scratch.write({
      '~/a/history.jsonl': '',
      '~/b/config.toml': '',
      '~/c/.gemini/trustedFolders.json': { [scratch.project]: 'TRUST_FOLDER' },
      '~/.gemini/trustedFolders.json': { [scratch.project]: 'DO_NOT_TRUST' },
      '~/d/logs/first.log': '',
    });

    assert.deepEqual(scratch.json('gate', 'install', '--user').files, [
      '~/a/settings.json',
      '~/b/hooks.json',
      '~/c/.gemini/settings.json',
      '~/d/hooks/grantwatch.json',
    ]);
    assert.deepEqual(states(scratch), [
      'claude: live',
      'codex: Codex skips the hook until you trust it: run /hooks in Codex',
      'gemini: live',
      'copilot: live',
      'vscode: live',
    ]);
  });

  itOnPosix(
    'it edits the shell script',
    'finds another runtime when the one that installed it is gone',
    () => {
      const scratch = inUse();
      scratch.run(['gate', 'install', '--agent=claude', '--user']);
      chmodSync(scratch.path('~/.grantwatch/bin/grantwatch'), 0o700);
      scratch.write({
        '~/.grantwatch/bin/grantwatch': scratch
          .read('~/.grantwatch/bin/grantwatch')
          .replace(process.execPath, '/gone/node'),
      });
      assert.deepEqual(states(scratch), ['claude: live']);
    },
  );

  it('passes with a notice for a teammate who lacks Grantwatch', () => {
    const scratch = inUse();
    scratch.run(['gate', 'install', '--agent=claude', '--shared']);
    const { command } = JSON.parse(scratch.read('.claude/settings.json')).hooks.PreToolUse[0]
      .hooks[0];
    const { status, stdout } = spawnSync('sh', ['-c', command], {
      env: new Scratch().env,
      input: '{}',
      encoding: 'utf8',
    });
    assert.deepEqual([status, Object.keys(JSON.parse(stdout))], [0, ['systemMessage']]);
  });

  it('changes nothing if one file is broken', () => {
    const scratch = inUse().write({ '.gemini/settings.json': '{,' });
    assert.deepEqual(
      [scratch.run(['gate', 'install']).code, readdirSync(scratch.project)],
      [2, ['.gemini', '.git']],
    );
  });

  it('still reports a hook that only looks like ours', () => {
    const hooks = {
      PreToolUse: [
        {
          hooks: [
            { type: 'command', command: '"$HOME/.grantwatch/bin/grantwatch" hook claude; ./other' },
          ],
        },
      ],
    };
    assert.deepEqual(new Scratch({ '.claude/settings.json': { hooks } }).findings('scan'), [
      'runs-command .claude/settings.json:8',
    ]);
  });
});

describe('what is not ours', () => {
  it("stays through install and uninstall, even under the gate's file names", () => {
    const scratch = new Scratch({
      '.github/hooks/grantwatch.json': {
        version: 1,
        hooks: { sessionStart: [{ type: 'command', bash: './mine.sh' }] },
      },
      '.claude/rules/grantwatch.md': 'Mine.\n',
    });
    const kept = () => [
      scratch.read('.github/hooks/grantwatch.json').includes('./mine.sh'),
      scratch.read('.claude/rules/grantwatch.md'),
    ];
    for (const agent of ['claude', 'copilot']) {
      assert.equal(scratch.run(['gate', 'install', '--shared', '--agent', agent]).code, 0);
    }
    assert.deepEqual(kept(), [true, 'Mine.\n']);
    assert.equal(scratch.run(['gate', 'uninstall']).code, 0);
    assert.deepEqual(kept(), [true, 'Mine.\n']);
  });

  it('can keep a hook from being live', () => {
    const scratch = new Scratch();
    scratch.run(['gate', 'install', '--agent=claude']);
    const installed = scratch.read('.claude/settings.local.json');
    for (const extra of ['"async": true', '"if": "Bash(ls)"']) {
      assert.equal(
        scratch
          .write({
            '.claude/settings.local.json': installed.replaceAll('"timeout"', `${extra}, "timeout"`),
          })
          .run(['gate', 'status']).code,
        1,
      );
    }
  });

  itOnPosix(
    'Windows has no file modes',
    'is not switched on, if it is a commit hook that git skips',
    () => {
      assert.match(
        new Scratch({ '.git/hooks/pre-commit': '#!/bin/sh\n' }).run(['mcp', 'install-hook']).stderr,
        /is not executable/,
      );
    },
  );
});
