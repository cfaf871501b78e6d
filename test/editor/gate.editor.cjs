const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const vscode = require('vscode');
const { diagnostics, extension, given, path, read, run, until, write } = require('./workbench.cjs');

describe('the gate in the editor', () => {
  const text = async () => (await extension()).gate.item.text;

  function startHook(command) {
    const env = {
      HOME: path('~/'),
      USERPROFILE: path('~/'),
      SystemRoot: process.env.SystemRoot,
      PATH: process.env.PATH,
    };
    const hook = spawn(
      'sh',
      [path('~/.grantwatch/bin/grantwatch').replaceAll('\\', '/'), 'hook', 'codex'],
      { env },
    );
    hook.stdin.end(JSON.stringify({ cwd: path('.'), tool_name: 'Bash', tool_input: { command } }));
    return hook;
  }

  it('is installed by a command, and shows its state and mode', async () => {
    await given({ '.codex/config.toml': '' });
    await run('grantwatch.gateInstall', 'local');
    assert.match(
      (await extension()).notices.shown.at(-1),
      /^The gate is live for Claude Code, Copilot CLI, VS Code Copilot\..* Not live for Codex: .* run \/hooks in Codex/,
    );
    await run('grantwatch.gateMode', 'all');
    assert.equal(await text(), '$(warning) Gate: all · 1 not live');
    await run('grantwatch.gateMode', 'risky');
  });

  it('asks for Codex, lets the call pass on Allow, and logs it', async () => {
    const { notices } = await extension();
    await run('notifications.clearAll');
    const hook = startHook('git push --force');
    const output = hook.stdout.toArray();
    const question =
      'Codex wants to run: git push --force · high risk: Overwrites history on the remote';
    await until('the question', () => notices.shown.some((text) => text.startsWith(question)));
    await until('the answer', async () => {
      await run('notification.acceptPrimaryAction');
      return hook.exitCode !== null;
    });
    assert.deepEqual([hook.exitCode, await output], [0, []]);
    await run('grantwatch.gateLog');
    assert.match(
      vscode.window.activeTextEditor.document.getText(),
      /codex {2}allowed in the editor {2}git push --force/,
    );
  });

  it('is uninstalled by a command', async () => {
    await run('grantwatch.gateUninstall');
    assert.deepEqual(
      [read('.codex/hooks.json'), read('.github/hooks/grantwatch.json')],
      [undefined, undefined],
    );
  });

  it('marks a server that is off the allowlist', async () => {
    await given({
      '.grantwatch/mcp-allowlist.json': { version: 1, servers: [] },
      '.mcp.json': { mcpServers: { a: { command: 'a' } } },
    });
    assert.deepEqual(
      diagnostics('.mcp.json').map(({ code }) => code),
      ['mcp-not-allowed'],
    );
    write({
      '.grantwatch/mcp-allowlist.json': { version: 1, servers: [{ name: 'a', launcher: 'a' }] },
    });
    await until('the diagnostic to go', () => diagnostics('.mcp.json').length === 0);
  });
});
