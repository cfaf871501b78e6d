const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { mkdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const {
  CLAUDE,
  allow,
  confirming,
  diagnostics,
  extension,
  given,
  json,
  open,
  read,
  rows,
  run,
  until,
  uri,
  write,
} = require('./workbench.cjs');

const CODEX = '.codex/config.toml';

/** Finds a quick fix of the file's first diagnostic. */
async function offer(name, title) {
  await open(name);
  await run('grantwatch.scanNow');
  const find = async () =>
    (
      await vscode.commands.executeCommand(
        'vscode.executeCodeActionProvider',
        uri(name),
        diagnostics(name)[0].range,
      )
    ).find((action) => title.test(action.title));
  return (await until(`the quick fix ${title}`, () => diagnostics(name).length > 0 && find()))
    .command;
}

const fixes =
  (name, before, after, title, expected = before) =>
  async () => {
    await given({ [name]: before });
    write({ [name]: after });
    const command = await offer(name, title);
    await run(command.command, ...command.arguments);
    assert.equal(read(name), typeof expected === 'string' ? expected : json(expected));
  };

describe('a quick fix', () => {
  it('removes an entry, and undo brings it back', async () => {
    const both = allow('Bash(make)', 'Bash(sudo *)');
    await fixes(CLAUDE, both, both, /^Remove Bash\(sudo/, allow('Bash(make)'))();
    await run('workbench.action.focusActiveEditorGroup');
    await run('undo');
    await until('the undo', () => vscode.window.activeTextEditor.document.getText() === json(both));
  });

  it(
    'reverts a mode',
    fixes(
      CODEX,
      'sandbox_mode = "read-only"\n',
      'sandbox_mode = "danger-full-access"\n',
      /^Revert to/,
    ),
  );
  it(
    'restores a lost deny rule',
    fixes(
      CLAUDE,
      { permissions: { deny: ['Bash(a)', 'Read(.env)'] } },
      { permissions: { deny: ['Bash(a)'] } },
      /^Restore the deny rule/,
    ),
  );
  it(
    'narrows a pattern back',
    fixes(CLAUDE, allow('Bash(npm test *)'), allow('Bash(npm *)'), /^Narrow it back/),
  );
  it(
    'repairs a dropped file',
    fixes(
      CLAUDE,
      '{"permissions": {"deny": ["Read(.env)"]}}',
      '// ours\n{"permissions": {"deny": ["Read(.env)",]}}',
      /^Repair/,
    ),
  );
  it(
    'adds a deny rule for the witness',
    fixes(CLAUDE, allow('Bash(cargo *)'), allow('Bash(cargo *)'), /^Add the guard/, {
      permissions: { allow: ['Bash(cargo *)'], deny: ['Bash(cargo publish *)'] },
    }),
  );

  it('ignores a finding, with a reason', async () => {
    await given({ [CLAUDE]: allow('Bash(sudo *)') });
    await offer(CLAUDE, /^Ignore/);
    // A test cannot type into an input box, so it hands the reason to the command behind the quick
    // fix.
    await run(
      'grantwatch.ignore',
      (await rows()).find(({ label }) => label === 'Bash(sudo *)'),
      'a throwaway machine',
    );
    assert.deepEqual(JSON.parse(read('.grantwatch/config.json')), {
      version: 1,
      ignore: [
        {
          rule: 'dangerous-grant',
          path: CLAUDE,
          text: 'Bash(sudo *)',
          reason: 'a throwaway machine',
        },
      ],
    });
    await until('the diagnostic to go', () => diagnostics(CLAUDE).length === 0);
  });
});

describe('revoking from the view', () => {
  const row = async (wanted) => (await rows()).find(({ label }) => label === wanted);

  it('takes one grant at once', async () => {
    await given({ [CLAUDE]: allow('Bash(make)', 'Bash(sudo *)') });
    await run('grantwatch.revoke', await row('Bash(sudo *)'));
    assert.equal(read(CLAUDE), json(allow('Bash(make)')));
  });

  it('takes a whole kind after one question, and keeps the guards', async () => {
    await given({
      [CLAUDE]: {
        permissions: { allow: ['Bash(make)', 'Edit(src/**)', 'Bash(tox)'], deny: ['Bash(curl *)'] },
      },
    });
    await confirming(run('grantwatch.revoke', await row('Terminal commands')));
    assert.equal(
      read(CLAUDE),
      json({ permissions: { allow: ['Edit(src/**)'], deny: ['Bash(curl *)'] } }),
    );
  });

  it('leaves the layout alone where the project formats on save', async () => {
    const before = '{"permissions":{"allow":["Bash(make)","Bash(curl *)"]}}\n';
    await given({
      [CLAUDE]: before,
      '.vscode/settings.json': { 'editor.formatOnSave': true, 'files.insertFinalNewline': false },
    });
    const command = await offer(CLAUDE, /^Remove/);
    await run(command.command, ...command.arguments);
    assert.equal(read(CLAUDE), before.replace(',"Bash(curl *)"', ''));
  });

  it('tidies after one question', async () => {
    await given({ [CLAUDE]: allow('Bash(make *)', 'Bash(make test)', 'Bash(done)') });
    await confirming(run('grantwatch.tidy'));
    assert.equal(read(CLAUDE), json(allow('Bash(make *)')));
  });

  it('keeps, in tidying, a harmless rule that only a dangerous one covers', async () => {
    await given({
      [CLAUDE]: allow('Bash(git *)', 'Bash(git status)', 'Bash(git push *)', 'Bash(done)'),
    });
    await confirming(run('grantwatch.tidy'));
    assert.equal(read(CLAUDE), json(allow('Bash(git *)', 'Bash(git status)')));
  });

  it('shows an approval in state.vscdb as pending until the editor has quit', async () => {
    const { audits, notices } = await extension();
    const [folder, lock] = [
      join(audits.machine.home, '.config/VSCodium/User/globalStorage'),
      join(audits.machine.home, '.config/VSCodium/code.lock'),
    ];
    const otherEditor = spawn('sleep', ['60']);
    mkdirSync(folder, { recursive: true });
    writeFileSync(lock, String(otherEditor.pid));
    const database = new (require('node:sqlite').DatabaseSync)(join(folder, 'state.vscdb'));
    database.exec(
      `CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB); INSERT INTO ItemTable VALUES ('chat/servers/autoconfirm', '{"mcp.config.usrlocal.db":true}')`,
    );
    database.close();
    await run('grantwatch.revoke', await until('the approval', () => row('db: every tool')));
    assert.match((await row('db: every tool')).description, /^pending/);
    assert.ok(notices.shown.some((text) => text.includes('until you quit VS Code')));
    otherEditor.kill();
    await until('the approval to go', async () => !(await row('db: every tool')));
    rmSync(join(folder, '../..'), { recursive: true });
  });
});

describe('the report', () => {
  it("opens as Markdown, without the user's own files", async () => {
    await given({ [CLAUDE]: allow() });
    write({ [CLAUDE]: allow('Bash(make)') });
    await run('grantwatch.scanNow');
    await run('grantwatch.report');
    const { document } = vscode.window.activeTextEditor;
    assert.deepEqual(
      [
        document.languageId,
        /Widened \(1\)/.test(document.getText()),
        document.getText().includes('terraform'),
      ],
      ['markdown', true, false],
    );
  });
});
