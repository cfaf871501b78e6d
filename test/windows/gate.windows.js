import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync } from 'node:fs';
import { BINARY } from '../support/scratch.js';
import { Desktop, crlf, hasOnlyCrlf, lowerDrive, posixDrive, slashed } from './desktop.js';

const LOCAL = '.claude/settings.local.json';
const BEFORE = crlf({ permissions: { allow: ['Bash(npm test)'] } });
const AGENTS = ['claude', 'codex', 'gemini', 'copilot', 'cursor'].map((id) => `--agent=${id}`);

const event = (cwd, command) =>
  JSON.stringify({
    hook_event_name: 'PreToolUse',
    cwd,
    tool_name: 'Bash',
    tool_input: { command },
  });

describe('installing the gate on Windows', () => {
  it('is the same twice, is no finding, and is undone to the byte from another spelling', () => {
    const desktop = new Desktop({ [LOCAL]: BEFORE });
    desktop.json('gate', 'install', ...AGENTS);
    const installed = desktop.read(LOCAL);
    desktop.start = desktop.project.toLowerCase();
    desktop.json('gate', 'install', ...AGENTS);
    assert.equal(desktop.read(LOCAL), installed);
    assert.ok(hasOnlyCrlf(installed));
    assert.deepEqual(desktop.findings('scan'), []);

    desktop.json('gate', 'uninstall');
    assert.deepEqual([desktop.read(LOCAL), readdirSync(desktop.project)], [BEFORE, ['.claude']]);
  });

  it("status proves opencode's plugin, which starts grantwatch.cmd", () => {
    const desktop = new Desktop();
    desktop.json('gate', 'install', '--agent=opencode');
    assert.deepEqual(desktop.json('gate', 'status').hooks[0].obstacles, []);
  });

  it('finds a Node in a home folder whose name is not ASCII', () => {
    const desktop = new Desktop();
    const node = desktop.path('~/node.exe');
    copyFileSync(process.execPath, node);
    desktop.env.PATH = `${process.env.SystemRoot}\\System32`;
    const options = { cwd: desktop.project, env: desktop.env };
    assert.equal(spawnSync(node, [BINARY, 'gate', 'install', '--agent=claude'], options).status, 0);
    const passed = desktop.launch('hook claude', event(desktop.project, 'npm test'));
    assert.deepEqual(passed, { code: 0, stdout: '', stderr: '' });
  });

  it("status follows each agent's trust, and names a line that PowerShell cannot run", () => {
    const desktop = new Desktop();
    desktop.json('gate', 'install', '--shared', '--agent=codex', '--agent=gemini');
    const root = lowerDrive(desktop.project);
    const old = { type: 'command', command: '"$HOME/.grantwatch/bin/grantwatch" hook claude' };
    desktop.write({
      [LOCAL]: crlf({ hooks: { PreToolUse: [{ hooks: [old] }] } }),
      '~/.gemini/trustedFolders.json': crlf({ [root]: 'TRUST_FOLDER' }),
      '~/.codex/config.toml': [
        `[projects.'${root.toLowerCase()}']`,
        'trust_level = "trusted"',
        `[hooks.state.'${root}\\.codex\\hooks.json:pre_tool_use:0:0']`,
        'trusted_hash = "sha256:00"',
      ].join('\r\n'),
    });

    // Wine's powershell.exe is an empty shell, which must not pass for a live hook.
    const trial = process.env.UNDER_WINE
      ? ['it did not refuse a test call: it gave no answer']
      : [];
    const { hooks } = desktop.json('gate', 'status');
    assert.deepEqual(Object.fromEntries(hooks.map(({ agent, obstacles }) => [agent, obstacles])), {
      claude: ['its command does not run in PowerShell: install the gate again'],
      codex: trial,
      gemini: trial,
    });
  });
});

describe('the hook on Windows', () => {
  let desktop;
  before(() => {
    desktop = new Desktop({ [LOCAL]: BEFORE }, lowerDrive);
    desktop.json('gate', 'install', '--agent=claude');
  });

  const others = (expected, calls) =>
    calls.filter(([tool, input]) => desktop.answer(tool, input) !== expected);
  const write = (path) => ['Write', { file_path: path, content: '{}' }];

  it('gets its event through grantwatch.cmd, and gives back the answer and the exit code', () => {
    const held = desktop.launch('hook claude', `\uFEFF${event(desktop.start, 'git push -f')}\r\n`);
    assert.equal(held.code, 0, held.stderr);
    assert.equal(JSON.parse(held.stdout).hookSpecificOutput.permissionDecision, 'ask');

    const passed = desktop.launch('hook claude', event(desktop.start, 'npm test'));
    assert.deepEqual(passed, { code: 0, stdout: '', stderr: '' });

    const broken = desktop.launch('hook claude', '{');
    assert.equal(broken.code, 2);
    assert.match(broken.stderr, /could not judge this call/);
  });

  it('passes everyday work', () => {
    const calls = [
      ['PowerShell', { command: 'Get-ChildItem .\\src\r\nnpm test' }],
      ['Read', { file_path: desktop.path('src/a.ts') }],
      write(desktop.path('src/my file.ts')),
    ];
    assert.deepEqual(others('pass', calls), []);
  });

  it('holds what is dangerous, and an edit that widens a file with CRLF', () => {
    const widening = {
      file_path: desktop.path(LOCAL),
      old_string: '"allow": [\n      "Bash(npm test)"',
      new_string: '"allow": [\n      "Bash(*)"',
    };
    const calls = [
      ['PowerShell', { command: 'Remove-Item -Recurse -Force C:\\Windows' }],
      ['Read', { file_path: lowerDrive(desktop.path('~/.ssh/id_ed25519')) }],
      ['Edit', widening],
    ];
    assert.deepEqual(others('ask', calls), []);
  });

  it('guards its own files, however they are spelt', () => {
    const launcher = desktop.path('~/.grantwatch/bin/grantwatch.cmd');
    const calls = [
      ...[launcher, desktop.path(LOCAL)].flatMap((path) => [
        write(path),
        write(lowerDrive(path)),
        write(path.toUpperCase()),
        write(`\\\\?\\${path}`),
        ['Bash', { command: `rm '${posixDrive(path)}'` }],
        ['PowerShell', { command: `Remove-Item "${path}"` }],
      ]),
      ['PowerShell', { command: `& "${launcher}" gate mode off` }],
    ];
    assert.deepEqual(others('deny', calls), []);
  });

  it("reads Cursor's event, whose folder is spelt as in a URI", () => {
    const call = {
      hook_event_name: 'preToolUse',
      cursor_version: '3',
      workspace_roots: [`/${slashed(desktop.start)}`],
      tool_name: 'Delete',
      tool_input: { file_path: desktop.path(LOCAL) },
    };
    const { stdout } = desktop.launch('hook cursor', `\uFEFF${JSON.stringify(call)}\r\n`);
    assert.match(JSON.parse(stdout).agent_message, /switch off the gate/);
  });

  it('enforces a protection on a path', () => {
    const protections = [{ name: 'plans', reads: ['My Plans/**'], decision: 'deny' }];
    const guarded = new Desktop({ '.grantwatch/config.json': crlf({ protections }) }, lowerDrive);
    const plan = guarded.path('My Plans/a.txt');
    for (const path of [plan, plan.toLowerCase()]) {
      assert.equal(guarded.answer('Read', { file_path: path }), 'deny', path);
    }
  });
});
