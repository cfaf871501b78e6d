import assert from 'node:assert/strict';
import { lstatSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';
import { itOnPosix } from '../support/systems.js';

const SETTINGS = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const RULES = [0, 1, 2, 3].map((n) => `Bash(tool${n} *)`);
const allowing = (allow) => ({ permissions: { allow } });
const allowed = (scratch) => JSON.parse(scratch.read(SETTINGS)).permissions.allow;
const codes = (results) => results.map(({ code }) => code);

/** Runs the real program, and `code` in it once, right after a call of `fs` on a matching path. */
function runWith(scratch, args, { after, on, code }) {
  scratch.write({
    '~/meanwhile.cjs': `
      const fs = require('node:fs');
      const real = fs.${after};
      fs.${after} = (path, ...rest) => {
        const result = real(path, ...rest);
        if (${on}.test(path)) {
          fs.${after} = real;
          ${code};
        }
        return result;
      };`,
  });
  const NODE_OPTIONS = `--require ${JSON.stringify(scratch.path('~/meanwhile.cjs'))}`;
  return scratch.run(args, { env: { NODE_OPTIONS } });
}
const inMidWrite = (code) => ({ after: 'writeFileSync', on: /settings.*\.tmp$/, code });
const saving = (path, content) =>
  `fs.writeFileSync('${path}', ${JSON.stringify(JSON.stringify(content, null, 2))})`;

describe('writes at the same time', () => {
  it('removes every rule that is revoked by its id', async () => {
    const scratch = new Scratch({ [SETTINGS]: allowing(RULES) });
    const commands = scratch.json('scan').grants.map(({ id }) => ['revoke', id]);
    assert.deepEqual(codes(await scratch.together(commands)), [0, 0, 0, 0]);
    assert.deepEqual(allowed(scratch), []);
  });

  it('keeps both changes to the settings of the gate', async () => {
    const scratch = new Scratch();
    await scratch.together([
      ['gate', 'mode', 'all'],
      ['gate', 'timeout', '7'],
    ]);
    const { mode, timeout } = scratch.json('gate', 'status');
    assert.deepEqual([mode, timeout], ['all', 7]);
  });

  it('lists every server in an allowlist that is new', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const servers = names.map((name) => [
      name,
      { url: `https://${name}.example/mcp`, type: 'http' },
    ]);
    const scratch = new Scratch({ '.mcp.json': { mcpServers: Object.fromEntries(servers) } });
    const results = await scratch.together(names.map((name) => ['mcp', 'allow', name]));
    assert.deepEqual(codes(results), [0, 0, 0, 0]);
    assert.equal(JSON.parse(scratch.read('.grantwatch/mcp-allowlist.json')).servers.length, 4);
  });

  it('keeps a baseline that is stored while review runs', () => {
    const scratch = new Scratch({ [`~/${SETTINGS}`]: allowing(RULES) });
    const other = { byPerson: true, dropped: false, content: {} };
    scratch.write({
      '~/other.json': { version: 1, files: { [scratch.path('~/other.json')]: other } },
      '~/.grantwatch/baselines/user.json': { version: 1, files: {} },
    });
    const copy = ['~/other.json', '~/.grantwatch/baselines/user.json'].map((name) =>
      scratch.path(name),
    );
    const code = `fs.copyFileSync(...${JSON.stringify(copy)})`;
    runWith(scratch, ['review'], { after: 'mkdirSync', on: /lock$/, code });
    const { files } = JSON.parse(scratch.read('~/.grantwatch/baselines/user.json'));
    assert.equal(Object.keys(files).length, 2);
  });

  it('keeps a rule that is saved just before the rename, and revokes the one that was named', () => {
    const scratch = new Scratch({ [SETTINGS]: allowing(RULES) });
    const save = inMidWrite(saving(SETTINGS, allowing(['Bash(new *)', ...RULES])));
    assert.equal(runWith(scratch, ['revoke', `${SETTINGS}:4`], save).code, 0);
    assert.deepEqual(allowed(scratch), ['Bash(new *)', ...RULES.slice(1)]);
  });

  it('refuses a line whose file changed after the command was started', () => {
    const scratch = new Scratch({ [SETTINGS]: allowing(RULES) });
    const code = saving(SETTINGS, allowing(RULES.slice(1)));
    const result = runWith(scratch, ['revoke', `${SETTINGS}:4`], {
      after: 'readdirSync',
      on: /project$/,
      code,
    });
    assert.match(result.stderr, /may be another rule/);
    assert.deepEqual(allowed(scratch), RULES.slice(1));
  });

  it('keeps a rule that is saved while gate install copies its launcher', () => {
    const scratch = new Scratch({ [LOCAL]: {} });
    const code = saving(LOCAL, allowing(RULES));
    const result = runWith(scratch, ['gate', 'install', '--agent=claude'], {
      after: 'renameSync',
      on: /hook\.cjs/,
      code,
    });
    assert.equal(result.code, 0);
    assert.deepEqual(Object.keys(JSON.parse(scratch.read(LOCAL))), ['permissions', 'hooks']);
  });

  it('names the files that changed when a later one cannot', () => {
    const twice = allowing([RULES[0], RULES[0]]);
    const scratch = new Scratch({ [`a/${SETTINGS}`]: twice, [`b/${SETTINGS}`]: twice });
    const code = `for (const folder of 'ab') fs.appendFileSync(folder + '/${SETTINGS}', ' ')`;
    const result = runWith(scratch, ['tidy', '--yes'], {
      after: 'renameSync',
      on: /settings/,
      code,
    });
    assert.equal(result.code, 2);
    assert.match(result.stderr, /was not written\. Only these were changed: \S+settings\.json\.\n/);
  });
});

describe('a write that is stopped', () => {
  const killedBy = (signal) => {
    const scratch = new Scratch({ [SETTINGS]: allowing(RULES) });
    const kill = inMidWrite(`process.kill(process.pid, '${signal}')`);
    assert.equal(runWith(scratch, ['revoke', `${SETTINGS}:4`], kill).code, null);
    return scratch;
  };
  const leftIn = (scratch) =>
    ['.claude', '~/.grantwatch/lock'].flatMap((name) => readdirSync(scratch.path(name)));

  for (const signal of ['SIGINT', 'SIGTERM']) {
    itOnPosix('it sends a signal', `is finished before ${signal} takes effect`, () => {
      const scratch = killedBy(signal);
      assert.deepEqual([allowed(scratch), leftIn(scratch)], [RULES.slice(1), ['settings.json']]);
    });
  }

  itOnPosix(
    'it sends a signal',
    'leaves the file whole when killed, and the next clears up',
    () => {
      const scratch = killedBy('SIGKILL');
      assert.deepEqual(allowed(scratch), RULES);
      assert.equal(scratch.run(['revoke', `${SETTINGS}:4`]).code, 0);
      assert.deepEqual(leftIn(scratch), ['settings.json']);
    },
  );

  itOnPosix('Windows has no file modes', 'changes no file if one folder is read-only', () => {
    const scratch = new Scratch({ '.gemini/settings.json': {} }).unprivileged();
    const { code, stderr } = scratch.withMode('.gemini', 0o500, () =>
      scratch.run(['gate', 'install', '--agent=claude', '--agent=gemini']),
    );
    assert.match(stderr, /settings\.json was not written: permission is denied/);
    assert.deepEqual([code, readdirSync(scratch.project)], [2, ['.gemini', '.git']]);
  });
});

describe('where a write goes', () => {
  itOnPosix('Windows has no file modes', 'needs no writable home folder', () => {
    const scratch = new Scratch({ [SETTINGS]: allowing(RULES) }).unprivileged();
    scratch.env.TMPDIR = scratch.base;
    scratch.withMode('~/', 0o500, () => scratch.run(['revoke', `${SETTINGS}:4`]));
    assert.deepEqual(allowed(scratch), RULES.slice(1));
  });

  const commands = {
    '~/.grantwatch/gate.json': ['gate', 'mode', 'all'],
    '~/.grantwatch/baselines/user.json': ['review'],
    '.grantwatch/mcp-allowlist.json': ['mcp', 'allow', 'a'],
    '.git/hooks/pre-commit': ['mcp', 'install-hook'],
  };
  for (const [name, args] of Object.entries(commands)) {
    itOnPosix(
      'it makes a link',
      `follows a link at ${name} to a file that is yet to be made`,
      () => {
        const scratch = new Scratch({ '.mcp.json': { mcpServers: { a: { command: 'a' } } } });
        mkdirSync(scratch.path(`${name}/..`), { recursive: true });
        symlinkSync(scratch.path('~/dotfiles/file'), scratch.path(name));
        assert.equal(scratch.run(args).code, 0);
        assert.ok(lstatSync(scratch.path(name)).isSymbolicLink());
        assert.notEqual(scratch.read('~/dotfiles/file'), '');
      },
    );
  }
});
