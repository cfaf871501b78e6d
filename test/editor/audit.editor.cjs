const assert = require('node:assert/strict');
const { mkdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const {
  CLAUDE,
  allow,
  commit,
  diagnostics,
  extension,
  given,
  json,
  open,
  path,
  replace,
  rows,
  run,
  second,
  status,
  until,
  write,
} = require('./workbench.cjs');

const widened = () =>
  until('a diagnostic', () => diagnostics(CLAUDE).find(({ code }) => code === 'widened'));

describe('the audit in the editor', () => {
  it('warns once at start-up about a high-risk grant, and not after another scan', async () => {
    const { notices } = await extension();
    await until('the warning', () => notices.shown.length > 0);
    await run('grantwatch.scanNow');
    assert.deepEqual(notices.shown, [
      'Grantwatch found 1 high-risk grant that acts without asking you (Claude Code).',
    ]);
  });

  it('shows one diagnostic on the exact span when a file widens on disk', async () => {
    await given({ [CLAUDE]: allow('Bash(npm test *)') });
    write({ [CLAUDE]: allow('Bash(npm *)') });
    const { message, range } = await widened();
    assert.match(
      message,
      /^Bash\(npm test \*\) -> Bash\(npm \*\): now runs without asking: npm publish/,
    );
    assert.deepEqual(
      [range.start.line, range.start.character, range.end.character, diagnostics(CLAUDE).length],
      [3, 6, 19, 1],
    );
    assert.match(await status(), /^Perms: 1 widened/);
    assert.equal(
      (await extension()).statusBar.item.backgroundColor.id,
      'statusBarItem.warningBackground',
    );
  });

  it('clears the drift after a commit made outside the editor', async () => {
    commit();
    await until(
      'the drift to clear',
      () =>
        diagnostics(CLAUDE)
          .map(({ code }) => code)
          .join() === 'dangerous-grant',
    );
    assert.equal((await extension()).statusBar.item.backgroundColor, undefined);
  });

  it('follows unsaved edits, and goes back to the disk when they are dropped', async () => {
    await given({ [CLAUDE]: allow('Bash(make test)') });
    await replace(await open(CLAUDE), 'Bash(make test)', 'Bash');
    await widened();
    assert.match(await status(), /^Perms: 1 widened · 1 unrestricted/);
    await run('workbench.action.revertAndCloseActiveEditor');
    await until('the diagnostic to go', () => diagnostics(CLAUDE).length === 0);
  });

  it('audits one policy for a keystroke, and none for a scan that finds all as it was', async () => {
    const others = Object.fromEntries(
      ['a', 'b'].map((name) => [`${name}/${CLAUDE}`, allow('Bash(make)')]),
    );
    await given({
      [CLAUDE]: allow('Bash(make test)'),
      '.vscode/mcp.json': { servers: {} },
      ...others,
    });
    const audited = [];
    const { audits } = await extension();
    const counting = audits.onDidLook(() =>
      audited.push(audits.folders.reduce((sum, { auditor }) => sum + auditor.audited, 0)),
    );
    await replace(await open(CLAUDE), 'make test', 'make tests');
    await widened();
    await run('grantwatch.scanNow');
    counting.dispose();
    assert.deepEqual([audited.filter(Boolean), audited.at(-1)], [[1], 0]);
  });

  it('notices a new source deep in the tree, and its removal', async () => {
    const nested = 'packages/api/.codex/config.toml';
    write({ [nested]: 'sandbox_mode = "danger-full-access"\n' });
    await until('safety off', async () => (await status()).includes('1 safety off'));
    rmSync(path('packages'), { recursive: true });
    await until(
      'the finding to go',
      async () => !(await status()).includes('safety off') && diagnostics(nested).length === 0,
    );
  });

  it('leads the view with what is at stake and its fix, then agent, scope and kind', async () => {
    await given({
      [CLAUDE]: {
        permissions: {
          allow: ['Bash(git status)', 'Bash(sudo *)', 'WebFetch(domain:nodejs.org)'],
          deny: ['Read(./.env)'],
        },
      },
    });
    assert.deepEqual(
      (await rows()).map(({ label }) => label).filter((label) => !label.includes('out of reach')),
      [
        'Make It Safe…',
        'Can run any code',
        'Bash(sudo *)',
        'Narrow this grant…',
        'Can alter servers',
        'Bash(terraform *)',
        'Narrow this grant…',
        'Claude Code',
        'Project',
        'Terminal commands',
        'Bash(sudo *)',
        'Bash(git status)',
        'URLs',
        'WebFetch(domain:nodejs.org)',
        'Files',
        'Read(./.env)',
        'User',
        'Terminal commands',
        'Bash(terraform *)',
      ],
    );
  });

  it('opens the exact line on a click', async () => {
    await open(CLAUDE);
    const { command } = (await extension()).tree.getTreeItem(
      (await rows()).find(({ label }) => label === 'Read(./.env)'),
    );
    await run(command.command, ...command.arguments);
    const { document, selection } = vscode.window.activeTextEditor;
    assert.equal(document.getText(selection), '"Read(./.env)"');
  });

  it('folds 400 rules by program, with the risky one first', async () => {
    await given({
      [CLAUDE]: allow(
        ...Array.from(
          { length: 399 },
          (_, n) => `Bash(${['npm run', 'make', 'cargo test'][n % 3]} task${n})`,
        ),
        'Bash(curl *)',
      ),
    });
    const { children } = (await rows()).find(
      ({ label, grants }) => label === 'Terminal commands' && grants.length === 400,
    );
    assert.deepEqual(
      children().map(({ label }) => label),
      ['Bash(curl *)', 'npm', 'make', 'cargo'],
    );
  });

  it("lists a client's rules in VS Code's settings under that client", async () => {
    await given({
      '.vscode/settings.json': {
        'chat.tools.terminal.autoApprove': { 'make test': true },
        'roo-cline.allowedCommands': ['git status'],
      },
    });
    const all = await rows();
    const textsUnder = (name) =>
      all.find(({ label }) => label === name).grants.map(({ grant }) => grant.text);
    assert.deepEqual(textsUnder('Roo Code'), ['git status']);
    assert.equal(textsUnder('VS Code Copilot').length, 1);
    assert.equal(new Set(all.map(({ id }) => id)).size, all.length);
  });

  it("audits every folder of a multi-root workspace, and the user's files once", async () => {
    await given({});
    mkdirSync(join(second, '.claude'));
    writeFileSync(join(second, CLAUDE), json(allow('Bash(python *)')));
    const pressing = async () =>
      (await rows())
        .filter(({ problem }) => problem?.[0].rule === 'dangerous-grant')
        .map(({ description }) => description.split(' · ').at(-1));
    await until('the second folder', async () => (await pressing()).length === 2);
    assert.deepEqual((await pressing()).sort(), [
      'second/.claude/settings.json:4',
      '~/.claude/settings.json:4',
    ]);
  });

  it("shows what one of the user's files says about each folder", async () => {
    const servers = (name) => ({ mcpServers: { [name]: { command: 'npx', args: [name] } } });
    write({
      '~/.claude.json': {
        ...servers('everywhere'),
        projects: { [path('')]: servers('first'), [second]: servers('second') },
      },
    });
    await run('grantwatch.scanNow');
    const labels = (await rows())
      .find(({ label }) => label === 'Claude Code')
      .grants.filter(({ path: own }) => own === '~/.claude.json')
      .map(({ grant }) => grant.owner);
    const underlined = diagnostics('~/.claude.json').map(
      ({ message }) => /everywhere|first|second/.exec(message)[0],
    );
    rmSync(path('~/.claude.json'));
    assert.deepEqual(
      [labels.sort(), [...new Set(underlined)].sort()],
      Array(2).fill(['everywhere', 'first', 'second']),
    );
  });

  it('rates the commands in extraDangerousCommands high', async () => {
    await given({ [CLAUDE]: allow('Bash(acmectl *)') });
    const setting = (value) =>
      vscode.workspace.getConfiguration('grantwatch').update('extraDangerousCommands', value, true);
    assert.deepEqual(diagnostics(CLAUDE), []);
    await setting(['acmectl --prod']);
    assert.match(
      (await until('the diagnostic', () => diagnostics(CLAUDE)[0])).message,
      /acmectl --prod/,
    );
    await setting(undefined);
  });
});
