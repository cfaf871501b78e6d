import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Desktop, crlf, hasOnlyCrlf, lowerDrive, posixDrive, slashed } from './desktop.js';

const SETTINGS = '.claude/settings.json';
const USERS = '~/.claude/settings.json';
const allowing = (...allow) => crlf({ permissions: { allow } });
const STARTS = { 'C:': (folder) => folder, 'c:': lowerDrive };

function decision(desktop, agent, ...action) {
  const { agents } = desktop.json('explain', '--agent', agent, ...action);
  return agents[agent].decision;
}

for (const [drive, start] of Object.entries(STARTS)) {
  describe(`the command line, started on ${drive}`, () => {
    it("scan finds the project's and the user's grants, by their lines", () => {
      const files = {
        [SETTINGS]: `\uFEFF${allowing('Bash(npm test)', 'Bash(git push *)')}`,
        [`packages/my app/${SETTINGS}`]: allowing('Bash(curl *)'),
        [USERS]: allowing('Bash(rm *)'),
      };
      assert.deepEqual(new Desktop(files, start).findings('scan').sort(), [
        `dangerous-grant ${SETTINGS}:5`,
        `dangerous-grant packages/my app/${SETTINGS}:4`,
        `dangerous-grant ${USERS}:4`,
      ]);
    });

    it("explain holds a path against Claude Code's rules, however it is spelt", () => {
      const desktop = new Desktop({}, start);
      const deny = ['Read(./keys/**)', `Read(/${posixDrive(desktop.path('~/My Notes'))}/**)`];
      desktop.write({ [SETTINGS]: crlf({ permissions: { deny } }) });
      const key = desktop.path('keys/a.txt');
      const paths = ['keys\\a.txt', lowerDrive(key), key.toUpperCase(), '~\\my notes\\a.txt'];
      assert.deepEqual(
        paths.filter((path) => decision(desktop, 'claude', '--read', path) !== 'deny'),
        [],
      );
      assert.equal(decision(desktop, 'claude', '--read', 'src\\a.txt'), 'allow');
    });

    it('revoke takes a path with backslashes, and keeps the line ends', () => {
      const rules = ['Bash(npm test)', 'Bash(git push *)', 'Bash(rm *)', 'Bash(curl *)'];
      const desktop = new Desktop({ [SETTINGS]: allowing(...rules) }, start);
      const whole = desktop.path(SETTINGS);
      for (const path of ['.claude\\settings.json', lowerDrive(whole), whole.toUpperCase()]) {
        const { code, stderr } = desktop.run(['revoke', `${path}:5`]);
        assert.equal(code, 0, stderr);
      }
      assert.equal(desktop.read(SETTINGS), allowing('Bash(npm test)'));
    });

    it('narrow keeps what the history shows, with the drive in either case', () => {
      const desktop = new Desktop({ [SETTINGS]: allowing('Bash(git *)') }, start);
      const line = (cwd, id, command) => ({
        type: 'assistant',
        cwd,
        sessionId: id,
        timestamp: new Date().toISOString(),
        message: { content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] },
      });
      const folder = `~/.claude/projects/${desktop.project.replace(/[^a-z\d]/gi, '-')}`;
      desktop.write({
        [`${folder}/a.jsonl`]: `${JSON.stringify(line(desktop.project, 'a', 'git add .'))}\r\n`,
        [`${folder}/b.jsonl`]: `${JSON.stringify(line(lowerDrive(desktop.project), 'b', 'git fetch'))}\r\n`,
      });
      const { code, stderr } = desktop.run(['narrow', '--yes']);
      assert.equal(code, 0, stderr);
      const text = desktop.read(SETTINGS);
      assert.match(text, /git add.*git fetch|git fetch.*git add/s);
      assert.ok(hasOnlyCrlf(text) && !text.includes('Bash(git *)'), text);
    });

    it('protect writes guards that hold, and keeps the line ends', () => {
      const desktop = new Desktop({ [SETTINGS]: allowing('Bash(git *)') }, start);
      const { code, stderr } = desktop.run(['protect', 'history', '--yes']);
      assert.equal(code, 0, stderr);
      assert.ok(hasOnlyCrlf(desktop.read(SETTINGS)));
      assert.equal(decision(desktop, 'claude', '--shell', 'git push --force'), 'ask');
    });
  });
}

describe('the command line on Windows', () => {
  it('review holds for the folder, in whichever case it is spelt later', () => {
    const desktop = new Desktop({ [SETTINGS]: allowing('Bash(rm *)') });
    desktop.json('review');
    desktop.write({ [SETTINGS]: allowing('Bash(rm *)', 'Bash(npm run lint)') });
    for (const folder of ['.', lowerDrive(desktop.project), desktop.project.toUpperCase()]) {
      assert.deepEqual(desktop.findings('diff', folder), [`widened ${SETTINGS}:5`], folder);
    }
  });

  it('scan takes a folder with backslashes, and one at its end', () => {
    const desktop = new Desktop({ [`my app/${SETTINGS}`]: allowing('Bash(git push *)') });
    assert.deepEqual(desktop.findings('scan', `${lowerDrive(desktop.path('my app'))}\\`), [
      `dangerous-grant ${SETTINGS}:4`,
    ]);
  });

  for (const [name, spell] of Object.entries({ lowerDrive, lower: (path) => path.toLowerCase() })) {
    it(`finds what each agent notes about the project, by a key in ${name}`, () => {
      const desktop = new Desktop();
      const server = { command: 'npx', args: ['-y', 'some-server'] };
      const key = spell(desktop.project);
      desktop.write({
        '~/.claude.json': crlf({ projects: { [slashed(key)]: { mcpServers: { a: server } } } }),
        '~/.codex/config.toml': `[projects.'${key}']\r\ntrust_level = "trusted"\r\n`,
        '.codex/rules/a.rules': 'prefix_rule(pattern=["git", "push"], decision="forbidden")\r\n',
        '~/.gemini/trustedFolders.json': crlf({ [key]: 'TRUST_FOLDER' }),
        '.gemini/settings.json': crlf({ tools: { allowed: ['run_shell_command(git push)'] } }),
      });
      assert.ok(desktop.json('scan').grants.some(({ path }) => path === '~/.claude.json'));
      assert.equal(decision(desktop, 'codex', '--shell', 'git push'), 'deny');
      assert.equal(decision(desktop, 'gemini', '--shell', 'git push'), 'allow');
    });
  }

  it("scan and revoke reach VS Code's approvals for this workspace, through node:sqlite", () => {
    const desktop = new Desktop();
    const folder = '~/AppData/Roaming/Code/User/workspaceStorage/0123abcd';
    const uri = `file:///${encodeURI(slashed(lowerDrive(desktop.project))).replace(':', '%3A')}`;
    desktop.write({ [`${folder}/workspace.json`]: { folder: uri } });
    const database = new DatabaseSync(desktop.path(`${folder}/state.vscdb`));
    database.exec(`CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);
      INSERT INTO ItemTable VALUES ('chat/autoconfirm', '{"run_task":true}')`);
    database.close();

    const approvals = () => desktop.json('scan').grants.filter(({ path }) => /vscdb$/.test(path));
    const found = approvals();
    assert.equal(found.length, 1);
    desktop.json('revoke', found[0].id);
    assert.deepEqual(approvals(), []);
  });

  it('does not take a git.exe in the project for git', () => {
    const desktop = new Desktop({ '.git/HEAD': 'ref: refs/heads/main\n', [SETTINGS]: allowing() });
    for (const name of ['objects', 'refs']) mkdirSync(desktop.path(`.git/${name}`));
    // Node stands in for the program. It refuses git's flags, in words that git never uses.
    copyFileSync(process.execPath, desktop.path('git.exe'));
    desktop.env.PATH = dirname(process.execPath);
    const { stdout, stderr } = desktop.run(['diff']);
    assert.match(stdout + stderr, /git is not installed/i);
  });
});
