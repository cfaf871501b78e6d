// What cannot be read or written loses nothing, and never looks clean.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readdirSync, symlinkSync } from 'node:fs';
import { BINARY, Scratch, itOnLinux, itOnPosix } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const allow = (...rules) => ({ permissions: { allow: rules } });

describe('a source that cannot be read', () => {
  it('is named when it is past a limit, and the rest is audited', () => {
    const scratch = new Scratch({
      [`large/${CLAUDE}`]: Buffer.alloc(9 << 20, ' '),
      [`deep/${CLAUDE}`]: '['.repeat(200),
      [`fine/${CLAUDE}`]: allow('Bash'),
    });
    assert.deepEqual(scratch.findings('scan'), [
      ...['deep', 'large'].map((name) => `unreadable ${name}/${CLAUDE}:1`),
      `unrestricted fine/${CLAUDE}:4`,
    ]);
  });

  itOnPosix(
    'a named pipe',
    'is named when it is a pipe, a loop of links or a link to nothing',
    () => {
      const scratch = new Scratch({ [`fine/${CLAUDE}`]: allow('Bash') });
      for (const name of ['dangling', 'loop', 'pipe']) {
        mkdirSync(scratch.path(`${name}/.claude`), { recursive: true });
      }
      execFileSync('mkfifo', [scratch.path(`pipe/${CLAUDE}`)]);
      symlinkSync('settings.json', scratch.path(`loop/${CLAUDE}`));
      symlinkSync('nowhere', scratch.path(`dangling/${CLAUDE}`));
      symlinkSync('.', scratch.path('again'));
      assert.deepEqual(scratch.findings('scan'), [
        `unrestricted fine/${CLAUDE}:4`,
        ...['dangling', 'loop', 'pipe'].map((name) => `unreadable ${name}/${CLAUDE}:1`),
      ]);
    },
  );

  itOnPosix('a link', 'is no change when it is a committed link to nothing', () => {
    const scratch = new Scratch();
    symlinkSync('nowhere', scratch.path('.mcp.json'));
    assert.deepEqual(
      [scratch.findings('diff'), scratch.commit().findings('diff')],
      [['unreadable .mcp.json:1'], []],
    );
  });

  it('is named by the commands that print no findings', () => {
    const scratch = new Scratch({ [`~/${CLAUDE}`]: '['.repeat(200) });
    const results = ['explain --shell=ls', 'tidy', 'review', `revoke ~/${CLAUDE}:1`].map(
      (command) => scratch.run(command.split(' ')),
    );
    for (const { stderr } of results) {
      assert.match(
        stderr,
        /~\/\.claude\/settings\.json is unreadable: nested more than 100 levels deep/,
      );
    }
    assert.deepEqual(
      [results.map(({ code }) => code), results[1].stdout],
      [[0, 0, 0, 2], 'Nothing to tidy in the files that can be read.\n'],
    );
  });

  for (const name of [CLAUDE, '.claude']) {
    itOnPosix('a file mode', `fails each check when ${name} is closed to the user`, () => {
      const scratch = new Scratch({ [CLAUDE]: allow('Bash(ls)') }).commit().unprivileged();
      for (const { code, stdout } of scratch.withMode(name, 0, () =>
        [['scan'], ['diff'], ['mcp', 'check']].map((args) => scratch.run(args)),
      )) {
        assert.deepEqual(
          [
            code,
            stdout.startsWith(`${name}:1  medium  unreadable`),
            stdout.includes('permission is denied'),
          ],
          [1, true, true],
        );
      }
    });
  }

  itOnPosix(
    'a file mode',
    "is named, and keeps its baseline, when the user's own folder is closed",
    () => {
      const scratch = new Scratch({ [`~/${CLAUDE}`]: allow('Bash(ls)') }).unprivileged();
      scratch.run(['review']);
      const findings = scratch.withMode('~/.claude', 0, () => {
        scratch.run(['review']);
        return scratch.findings('scan');
      });
      assert.deepEqual(
        [
          findings.includes(`unreadable ~/${CLAUDE}:1`),
          scratch.read('~/.grantwatch/baselines/user.json').includes('Bash(ls)'),
        ],
        [true, true],
      );
    },
  );

  itOnPosix('a link', "is named when an agent's folder is a loop of links", () => {
    const scratch = new Scratch();
    for (const name of ['.claude', '~/.gemini']) {
      symlinkSync(scratch.path(name), scratch.path(name));
    }
    const findings = scratch.findings('scan');
    assert.deepEqual(
      ['.claude', '~/.gemini/settings.json'].map((path) =>
        findings.includes(`unreadable ${path}:1`),
      ),
      [true, true],
    );
  });

  itOnPosix('a link', 'is a usage error when it is the audited folder itself', () => {
    const scratch = new Scratch();
    symlinkSync('loop', scratch.path('loop'));
    assert.deepEqual(scratch.run(['scan', 'loop']), {
      code: 2,
      stdout: '',
      stderr: `grantwatch: ${scratch.path('loop')} cannot be used: it is a loop of links.\n`,
    });
  });
});

describe('a write that the system refuses', () => {
  itOnPosix('ulimit', 'names the file, and leaves it whole', () => {
    const scratch = new Scratch({
      [CLAUDE]: allow('Bash(make *)', 'Bash(make test)'),
      [`~/${CLAUDE}`]: allow('Bash(ls)'),
    });
    scratch.run(['review']);
    const state = () => [
      scratch.read(CLAUDE),
      scratch.read('~/.grantwatch/baselines/user.json'),
      readdirSync(scratch.path('.claude')),
      readdirSync(scratch.path('~/.grantwatch/baselines')),
    ];
    const before = state();
    for (const args of [['revoke', `${CLAUDE}:4`], ['tidy', '--yes'], ['review']]) {
      const { status, stderr } = spawnSync(
        'sh',
        ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, BINARY, ...args],
        { cwd: scratch.project, env: scratch.env, encoding: 'utf8' },
      );
      assert.deepEqual([status, /\.json was not written/.test(stderr), state()], [2, true, before]);
    }
  });

  it('is named when a folder stands in its place', () => {
    assert.deepEqual(
      new Scratch({ [`${CLAUDE}/x`]: '', '.mcp.json/x': '', 'data.json/x': '' }).findings('scan'),
      [`unreadable ${CLAUDE}:1`, 'unreadable .mcp.json:1'],
    );
  });

  it('names the baseline when a file stands in place of its folder', () => {
    const { code, stderr } = new Scratch({ '~/.grantwatch': '' }).run(['review']);
    assert.deepEqual(
      [code, /^grantwatch: \S.*user\.json was not written: .*\n$/.test(stderr)],
      [2, true],
    );
  });

  itOnLinux(
    '/dev/full',
    "exits 2 when the result, the error or the hook's answer cannot be printed",
    () => {
      const [scratch, full] = [new Scratch(), openSync('/dev/full', 'w')];
      const [result, error] = [
        scratch.run(['scan'], { stdio: ['ignore', full, 'pipe'] }),
        scratch.run(['sacn'], { stdio: ['ignore', 'pipe', full] }),
      ];
      const hook = scratch.run(['hook', 'claude'], {
        stdio: ['pipe', full, 'pipe'],
        input: JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'git push --force' } }),
      });
      closeSync(full);
      assert.deepEqual(
        [
          result.code,
          /result .* written: the disk is full/.test(result.stderr),
          error.code,
          hook.code,
        ],
        [2, true, 2, 2],
      );
    },
  );
});
