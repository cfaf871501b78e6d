const assert = require('node:assert/strict');
const { existsSync, readFileSync, readdirSync, symlinkSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const {
  CLAUDE,
  accepting,
  allow,
  confirming,
  diagnostics,
  extension,
  given,
  json,
  open,
  path,
  read,
  replace,
  rows,
  run,
  status,
  until,
  write,
} = require('./workbench.cjs');

const LOCAL = '.claude/settings.local.json';

const row = async (wanted) => (await rows()).find(({ label }) => label === wanted);

async function notice(pattern) {
  const { notices } = await extension();
  return until(`the notice ${pattern}`, () => notices.shown.find((text) => pattern.test(text)));
}

/** Presses the first button of the newest notification until that has had its effect. */
const accept = (isDone) =>
  until('the button to take effect', async () => {
    await run('notification.acceptPrimaryAction');
    return isDone();
  });

/** The texts that the editor keeps for its Timeline. */
async function timeline() {
  const folder = join((await extension()).audits.machine.editorFolder, 'History');
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
}

describe('a change by Grantwatch', () => {
  it('to a closed, git-ignored file is in the Timeline, and can be undone', async () => {
    const before = allow('Bash(make closed)', 'Bash(doas *)');
    await given({ '.gitignore': '*.local.json\n', [LOCAL]: before });
    await run('grantwatch.revoke', await row('Bash(doas *)'));
    assert.equal(read(LOCAL), json(allow('Bash(make closed)')));
    await until('the old text in the Timeline', async () =>
      (await timeline()).includes(json(before)),
    );

    await run('workbench.action.focusActiveEditorGroup');
    await run('undo');
    const { document } = vscode.window.activeTextEditor;
    await until('the undo', () => document.getText() === json(before));
  });

  it('keeps mixed line ends, and can be undone', async () => {
    const head = '{\r\n  "permissions": {\n    "allow": [\r\n';
    const tail = '      "Bash(make mixed)"\n    ]\r\n  }\n}\n';
    await given({});
    write({ [LOCAL]: `${head}      "Bash(doas *)",\n${tail}` });
    await run('grantwatch.scanNow');
    await run('grantwatch.revoke', await row('Bash(doas *)'));
    assert.equal(read(LOCAL), head + tail);

    const { document } = vscode.window.activeTextEditor;
    await until('the new text', () => !document.getText().includes('doas'));
    await run('workbench.action.focusActiveEditorGroup');
    await run('undo');
    await until('the undo', () => document.getText().includes('doas'));
  });

  it('says so where a copy of the grant stays', async () => {
    await given({ [CLAUDE]: allow('Bash(pkexec *)', 'Bash(pkexec *)') });
    const { audits } = await extension();
    const grants = audits.grants.filter(({ grant }) => grant.text === 'Bash(pkexec *)');
    await run('grantwatch.revoke', { grants: grants.slice(0, 1) });
    await notice(/^The file still grants Bash\(pkexec \*\)/);
    assert.equal(read(CLAUDE), json(allow('Bash(pkexec *)')));
  });

  it('is made once to a file that has two names, and keeps the link', async () => {
    await given({ [CLAUDE]: allow('Bash(make linked)', 'Bash(su *)') });
    symlinkSync('settings.json', path(LOCAL));
    await run('grantwatch.scanNow');
    const { audits, notices } = await extension();
    const grants = audits.grants.filter(({ grant }) => grant.text === 'Bash(su *)');
    assert.equal(grants.length, 2);

    await confirming(run('grantwatch.revoke', { grants }));
    assert.equal(read(CLAUDE), json(allow('Bash(make linked)')), notices.shown.join('\n'));
    assert.equal(read(LOCAL), read(CLAUDE));
    assert.deepEqual(
      notices.shown.filter((text) => /has changed/.test(text)),
      [],
    );
  });

  it('asks before it removes an MCP server', async () => {
    const before = { mcpServers: { notes: { command: 'notes-server' } } };
    await given({ '.mcp.json': before });
    const server = (await rows()).find(
      ({ children, grants }) => !children && grants[0]?.grant.role === 'server',
    );
    const revoking = run('grantwatch.revoke', server);
    await notice(/^Remove the MCP server "notes"/);
    assert.equal(read('.mcp.json'), json(before));

    await accept(() => !read('.mcp.json').includes('notes'));
    await revoking;
  });

  it('to a file with unsaved edits counts only once it is saved', async () => {
    await given({ '.gitignore': '', [CLAUDE]: allow('Bash(make)', 'Bash') });
    const counted = await status();
    await replace(await open(CLAUDE), 'make', 'make test');
    await until('the unsaved edit', () => row('Bash(make test)'));
    await run('grantwatch.revoke', await row('Bash'));

    await notice(/unsaved edits .* which Claude Code reads, still has Bash\.$/);
    assert.equal(read(CLAUDE), json(allow('Bash(make)', 'Bash')));
    assert.match(counted, /1 unrestricted/);
    assert.match(await status(), /1 unrestricted/);
    const unsaved = await row('Still on disk until you save');
    const leaf = unsaved.children().find(({ label }) => label === 'Bash');
    const { command } = (await extension()).tree.getTreeItem(leaf);
    await open('.gitignore');
    await run(command.command, ...command.arguments);
    assert.match(vscode.window.activeTextEditor.document.fileName, /settings\.json$/);

    await accept(() => read(CLAUDE) === json(allow('Bash(make test)')));
    await until('the count to go', async () => !/unrestricted/.test(await status()));
    assert.equal(await row('Still on disk until you save'), undefined);
  });

  it('makes a reviewed high-risk grant drift when it comes back', async () => {
    const before = allow('Bash(make again)', 'Bash(sudo *)');
    await given({ '.gitignore': '*.local.json\n', [LOCAL]: before });
    await accepting(run('grantwatch.markReviewed'));
    const hasDrift = () => diagnostics(LOCAL).some(({ code }) => code === 'widened');
    await until('the review', () => !hasDrift());
    await run('grantwatch.revoke', await row('Bash(sudo *)'));
    write({ [LOCAL]: before });
    await until('the drift', hasDrift);
  });
});
