import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { toCorePath } from '../../src/workspace/machine.ts';
import { prepareWrite } from '../../src/workspace/write-fix.ts';
import { Scratch, itOnPosix } from '../support/scratch.js';
import { USER_FOLDER, fillDatabase, withState } from '../support/state.js';
import { until } from '../support/until.cjs';

const CLAUDE = '.claude/settings.json';
const STORED = '~/.grantwatch/baselines/user.json';
const allow = (...rules) => `${JSON.stringify({ permissions: { allow: rules } }, null, 2)}\n`;
const [one, two] = [allow('Bash(npm test)'), allow('Bash(npm test)', 'Bash(sudo *)')];

describe('grantwatch revoke', () => {
  it('removes a grant by its line or its id, and writes nothing on a dry run', () => {
    const scratch = new Scratch({ [CLAUDE]: two });
    assert.deepEqual(
      [scratch.run(['revoke', `${CLAUDE}:5`, '--dry-run']).stdout, scratch.read(CLAUDE)],
      [`Would remove Bash(sudo *) from ${CLAUDE}:5.\n`, two],
    );
    assert.deepEqual(
      [scratch.run(['revoke', `./${CLAUDE}:5`]).code, scratch.read(CLAUDE)],
      [0, one],
    );
    assert.equal(
      scratch.write({ [CLAUDE]: two }).json('revoke', scratch.json('scan').grants[1].id).removed,
      true,
    );
    assert.deepEqual(
      [scratch.read(CLAUDE), readdirSync(scratch.path('.claude'))],
      [one, ['settings.json']],
    );
  });

  itOnPosix('a file mode', 'keeps the byte order mark, line ends, encoding, mode and link', () => {
    for (const encoding of ['utf8', 'utf16le']) {
      const saved = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding);
      const scratch = new Scratch({ '~/dotfiles/claude.json': saved(two) });
      chmodSync(scratch.path('~/dotfiles/claude.json'), 0o640);
      mkdirSync(scratch.path('~/.claude'));
      symlinkSync('../dotfiles/claude.json', scratch.path(`~/${CLAUDE}`));
      scratch.run(['revoke', `~/${CLAUDE}:5`]);
      const path = scratch.path(`~/${CLAUDE}`);
      assert.deepEqual(
        [readFileSync(path), lstatSync(path).isSymbolicLink(), statSync(path).mode & 0o777],
        [saved(one), true, 0o640],
      );
    }
  });

  it('exits 2 and says why where it cannot', () => {
    const scratch = new Scratch({
      [CLAUDE]: two,
      [`a/${CLAUDE}`]: '{"permissions":{"allow":["Bash(a)","Bash(b)"],\n"deny":["Bash(c)"]}}',
    });
    chmodSync(scratch.path(CLAUDE), 0o444);
    for (const [name, reason] of [
      [`${CLAUDE}:5`, /read-only/],
      [`${CLAUDE}:1`, /holds no grant/],
      [`a/${CLAUDE}:1`, /several grants/],
      [`a/${CLAUDE}:2`, /would widen/],
      ['abc', /No grant has the id/],
    ]) {
      const { code, stderr } = scratch.run(['revoke', name]);
      assert.equal(code, 2);
      assert.match(stderr, reason);
    }
    assert.equal(scratch.read(CLAUDE), two);
  });

  it('writes nothing to a file that changed since it was read', () => {
    const scratch = new Scratch({ [CLAUDE]: one });
    assert.throws(
      () => prepareWrite({ source: { path: scratch.path(CLAUDE), text: two }, text: '' }),
      /has changed since it was read/,
    );
  });

  it('needs --yes where something else gets looser', () => {
    const scratch = new Scratch({
      '.gemini/settings.json': { tools: { allowed: ['run_shell_command(make)'] } },
    });
    assert.deepEqual(
      [[], ['--yes']].map(
        (flags) => scratch.run(['revoke', '.gemini/settings.json:4', ...flags]).code,
      ),
      [2, 0],
    );
  });

  it('takes an approval out of state.vscdb and its backup, with the editor closed', () => {
    const { scratch, path, grants } = withState('always-allow-tools');
    copyFileSync(scratch.path(path), scratch.path(`${path}.backup`));
    const [first, second] = grants();
    assert.equal(scratch.run(['revoke', first.id]).code, 0);
    assert.deepEqual(grants(), [second]);
    copyFileSync(scratch.path(`${path}.backup`), scratch.path(path));
    assert.deepEqual(grants(), [second]);
  });

  it('leaves the database alone while the editor runs, and removes the approval after its last write', async () => {
    const { scratch, path, grants } = withState('always-allow-tools');
    const editor = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)']);
    const before = readFileSync(
      scratch.write({ [`${USER_FOLDER}/../code.lock`]: String(editor.pid) }).path(path),
    );
    assert.match(scratch.run(['revoke', grants()[0].id]).stdout, /until you quit VS Code/);
    assert.deepEqual(
      [readFileSync(scratch.path(path)), grants().map(({ pending }) => pending)],
      [before, [true, undefined]],
    );
    fillDatabase(scratch.path(path), {
      'chat/autoconfirm': '{"mcp_github_create_issue":true,"mcp_github_get_issue":true}',
    });
    editor.kill();
    await once(editor, 'exit');
    await until(
      'the approval to go',
      () =>
        grants()
          .map(({ text }) => text)
          .join() === 'github: get_issue',
    );
  });
});

describe('grantwatch tidy', () => {
  it('lists first, and removes only once confirmed', () => {
    const piled = allow(
      'Bash(make *)',
      ...Array.from({ length: 199 }, (_, n) => `Bash(make task${n})`),
    );
    const scratch = new Scratch({ [CLAUDE]: piled });
    assert.match(
      scratch.run(['tidy']).stdout,
      /^\.claude\/settings\.json:5 {2}Bash\(make task0\) {2}\(covered by Bash\(make \*\)\)\n[^]*199 rules can go/,
    );
    assert.equal(scratch.read(CLAUDE), piled);
    assert.deepEqual(
      [scratch.json('tidy', '--yes').removed, scratch.read(CLAUDE)],
      [true, allow('Bash(make *)')],
    );
  });
});

describe('grantwatch review', () => {
  it('sets the baseline of the files outside git', () => {
    const scratch = new Scratch({
      [`~/${CLAUDE}`]: one,
      '.gitignore': '*.local.json',
      '.claude/settings.local.json': allow('Bash(make)'),
    }).commit();
    assert.deepEqual(scratch.findings('diff'), ['local-widens .claude/settings.local.json:4']);
    scratch.run(['review']);
    assert.deepEqual([scratch.findings('diff'), scratch.findings('scan')], [[], []]);
    scratch.write({
      [`~/${CLAUDE}`]: two,
      '~/.codex/config.toml': 'sandbox_mode = "danger-full-access"',
      '.claude/settings.local.json': allow('Bash(make)', 'Bash(tox)'),
    });
    assert.deepEqual(scratch.findings('diff'), [
      `widened ~/${CLAUDE}:5`,
      'widened ~/.codex/config.toml:1',
      'widened .claude/settings.local.json:5',
    ]);
  });

  it('stores no secret, and sees no change in what it masked', () => {
    const server = {
      command: 'a',
      args: ['--token', 'made-up-pass-91'],
      env: { KEY: 'made-up-pass-91' },
    };
    const scratch = new Scratch({
      '~/.claude.json': { oauth: 'made-up-pass-91', mcpServers: { a: server } },
      [`~/${CLAUDE}`]: allow('Bash(DB_PASSWORD=made-up-pass-91 psql)'),
    });
    scratch.write({
      '~/.codex/config.toml': 'notify = ["x", "--token", "made-up-pass-91"]',
      '~/.codex/rules/a.rules': [
        '"gh", "--token", "made-up-pass-91"',
        '"curl", "-u", "me:made-up-pass-91"',
        '"bash", "-lc", "TOKEN=made-up-pass-91 x"',
      ]
        .map((words) => `prefix_rule([${words}])\n`)
        .join(''),
    });
    scratch.run(['review']);
    assert.doesNotMatch(scratch.read(STORED), /made-up/);
    assert.deepEqual(scratch.findings('diff'), []);
  });

  itOnPosix('a file mode', 'stores it for the user alone', () => {
    const scratch = new Scratch({ [`~/${CLAUDE}`]: one });
    scratch.run(['review']);
    assert.deepEqual(
      [STORED, '~/.grantwatch'].map((name) => statSync(scratch.path(name)).mode & 0o777),
      [0o600, 0o700],
    );
  });

  it('keeps a file with a status line in force, so that a lost guard is seen', () => {
    const settings = (deny) => ({
      [`~/${CLAUDE}`]: { statusLine: { type: 'command', command: 'date' }, permissions: { deny } },
    });
    const scratch = new Scratch(settings(['Read(.env)']));
    scratch.run(['review']);
    assert.deepEqual(
      [
        scratch.findings('diff'),
        scratch
          .write(settings([]))
          .json('diff')
          .findings.map(({ before }) => before),
      ],
      [[], ['Read(.env)']],
    );
  });

  it('opens a baseline of format version 1', () => {
    const scratch = new Scratch({ [`~/${CLAUDE}`]: two });
    scratch.write({
      '~/.grantwatch/baselines/user.json': {
        version: 1,
        files: {
          [toCorePath(scratch.path(`~/${CLAUDE}`))]: {
            byPerson: true,
            dropped: false,
            content: { permissions: { allow: ['Bash(npm test)'] } },
          },
        },
      },
    });
    assert.deepEqual(scratch.findings('diff'), [`widened ~/${CLAUDE}:5`]);
  });

  it('does not look clean when a baseline is damaged', () => {
    for (const damaged of ['{"version', '{}', '']) {
      const scratch = new Scratch({ [STORED]: damaged });
      const { code, stderr } = scratch.run(['diff']);
      assert.deepEqual(
        [
          code,
          /user\.json cannot be read/.test(stderr),
          scratch.run(['review']).code,
          scratch.run(['diff']).code,
        ],
        [2, true, 0, 0],
      );
    }
  });
});
