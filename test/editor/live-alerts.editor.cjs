const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');
const {
  CLAUDE,
  accepting,
  allow,
  commit,
  diagnostics,
  extension,
  given,
  open,
  path,
  read,
  replace,
  run,
  status,
  until,
  write,
} = require('./workbench.cjs');

let sentinels = 0;

/**
 * The alerts that `action` raises. A last widening that is sure to raise one shows that none is
 * still to come.
 */
async function alertsOf(action) {
  const { notices } = await extension();
  notices.shown.length = 0;
  await action();
  await sleep(1000);
  const name = `sentinel${++sentinels}`;
  write({ [`~/.claude/commands/${name}.md`]: `---\nallowed-tools: Bash(ssh ${name})\n---\n` });
  await until('the last alert', () => notices.shown.some((text) => text.includes(name)));
  return notices.shown.filter((text) => !text.includes('sentinel'));
}

async function start(files) {
  await alertsOf(() => given(files));
}

describe('live alerts', () => {
  it('name what an outside write added, once for a burst', async () => {
    await start({ [CLAUDE]: allow() });
    const alerts = await alertsOf(async () => {
      write({ [CLAUDE]: allow('Bash(git push *)') });
      await sleep(50);
      write({ [CLAUDE]: allow('Bash(git push *)', 'Bash(cargo *)') });
    });
    assert.deepEqual(alerts, [
      '+ Bash(git push *), + Bash(cargo *) (high risk) has just widened what Claude Code may do, in project/.claude/settings.json.',
    ]);
  });

  it('name a launch that is written into a script, and not one that the user types', async () => {
    const launch = 'codex --yolo';
    await start({ 'written.sh': 'ls\n', 'typed.sh': '\n' });
    const alerts = await alertsOf(async () => {
      write({ 'written.sh': `${launch}\n` });
      const editor = await open('typed.sh');
      await run('workbench.action.focusActiveEditorGroup');
      for (const text of launch) await run('type', { text });
      await until('the keystrokes', () => editor.document.getText().includes(launch));
      await editor.document.save();
    });
    assert.deepEqual(alerts, [
      '+ --yolo (high risk) has just widened what Codex may do, in project/written.sh.',
    ]);
    for (const name of ['written.sh', 'typed.sh']) {
      assert.equal(diagnostics(name).length, 1, name);
    }
  });

  it('stay silent on narrowing and on a low risk, which moves the status bar', async () => {
    await start({ [CLAUDE]: allow('Bash(git *)') });
    assert.deepEqual(
      await alertsOf(() => write({ [CLAUDE]: allow('Bash(git add *)', 'Bash(tox)') })),
      [],
    );
    assert.ok(
      diagnostics(CLAUDE).some(({ code }) => code === 'widened') && /widened/.test(await status()),
    );
  });

  it("stay silent on the user's own typing and save", async () => {
    await start({ [CLAUDE]: allow('Bash(git status)') });
    const editor = await open(CLAUDE);
    const alerts = await alertsOf(async () => {
      const at = editor.document.getText().indexOf('status');
      editor.selection = new vscode.Selection(
        editor.document.positionAt(at),
        editor.document.positionAt(at + 'status'.length),
      );
      await run('workbench.action.focusActiveEditorGroup');
      await run('type', { text: '*' });
      await until('the keystroke', () => editor.document.isDirty);
      await editor.document.save();
    });
    assert.deepEqual([alerts, read(CLAUDE).includes('Bash(git *)')], [[], true]);
  });

  it("stay silent on the user's own typing while auto-save writes behind it", async () => {
    await start({
      [CLAUDE]: allow('Bash(ssh *)', 'Bash(git status)'),
      '.vscode/settings.json': { 'files.autoSave': 'afterDelay', 'files.autoSaveDelay': 1 },
    });
    const editor = await open(CLAUDE);
    const { document } = editor;
    const autoSave = () => vscode.workspace.getConfiguration('files', document).get('autoSave');
    await until('auto-save', () => autoSave() === 'afterDelay');
    const alerts = await alertsOf(async () => {
      const at = document.getText().indexOf('status');
      editor.selection = new vscode.Selection(
        document.positionAt(at),
        document.positionAt(at + 'status'.length),
      );
      await run('workbench.action.focusActiveEditorGroup');
      // Each key follows the save of the one before it.
      for (const text of '*push*--force*origin*') {
        const before = read(CLAUDE);
        await run('type', { text });
        await until('the save', () => read(CLAUDE) !== before && !document.isDirty);
      }
    });
    assert.deepEqual([alerts, read(CLAUDE).includes('git *push*--force*origin*')], [[], true]);
  });

  it('notice another extension editing an open document', async () => {
    await start({ [CLAUDE]: allow('Bash(git status)') });
    const editor = await open(CLAUDE);
    editor.selection = new vscode.Selection(0, 0, 0, 0);
    const alerts = await alertsOf(async () => {
      await replace(editor, 'status', '*');
      return editor.document.save();
    });
    assert.equal(alerts.length, 1);
  });

  it('do not repeat when branches are switched back and forth', async () => {
    const git = (...args) => execFileSync('git', args, { cwd: path('.'), stdio: 'ignore' });
    await start({ [CLAUDE]: allow('Bash(make)') });
    const first = await alertsOf(() => {
      git('checkout', '-b', 'wider');
      write({ [CLAUDE]: allow('Bash(doas *)') });
      return commit();
    });
    await alertsOf(() => git('checkout', 'main'));
    assert.deepEqual([first.length, await alertsOf(() => git('checkout', 'wider'))], [1, []]);
  });

  it("drift a user's file from first sight, until it is marked as reviewed", async () => {
    await start({});
    write({ [`~/${CLAUDE}`]: allow('Bash(terraform *)', 'Bash(tox)') });
    await until('the widening', () =>
      diagnostics(`~/${CLAUDE}`).some(({ code }) => code === 'widened'),
    );
    await accepting(run('grantwatch.markReviewed'));
    assert.doesNotMatch(await status(), /widened/);
  });
});
