// What the editor tests share: the open workspace, the extension, and ways to change both.
const { execFileSync } = require('node:child_process');
const { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } = require('node:fs');
const { homedir } = require('node:os');
const { dirname, join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');
const { saveFile } = require('../support/save-file.cjs');
const { until } = require('../support/until.cjs');

const [project, second] = vscode.workspace.workspaceFolders.map(({ uri }) => uri.fsPath);
const extension = () => vscode.extensions.getExtension('grantwatch.grantwatch').activate();
const path = (name) =>
  name.startsWith('~/') ? join(homedir(), name.slice(2)) : join(project, name);
const uri = (name) => vscode.Uri.file(path(name));
const run = (command, ...args) => vscode.commands.executeCommand(command, ...args);
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    saveFile(path(name), content);
  }
}

function commit() {
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args],
      { cwd: project },
    );
  git('add', '-A');
  git('commit', '-q', '--allow-empty', '-m', 'baseline');
}

async function closeAll() {
  while (vscode.window.tabGroups.all.some(({ tabs }) => tabs.length > 0)) {
    await run('workbench.action.revertAndCloseActiveEditor');
  }
}

/** Starts a test from these committed files and nothing else. */
async function given(files) {
  await closeAll();
  for (const folder of [project, second]) {
    for (const name of readdirSync(folder).filter((each) => each !== '.git')) {
      rmSync(join(folder, name), { recursive: true });
    }
  }
  write(files);
  commit();
  await run('grantwatch.scanNow');
  // The editor keeps a closed document for a while, and may miss that its folder was made anew.
  const isStale = (name) =>
    vscode.workspace.textDocuments.some(
      (document) =>
        document.uri.toString() === uri(name).toString() &&
        document.getText() !== readFileSync(path(name), 'utf8'),
    );
  for (const name of Object.keys(files).filter(isStale)) await open(name);
  await closeAll();
  await run('notifications.clearAll');
}

const diagnostics = (name) =>
  vscode.languages.getDiagnostics(uri(name)).filter(({ source }) => source === 'Grantwatch');
const flatten = (rows) => rows.flatMap((row) => [row, ...flatten(row.children?.() ?? [])]);

/** Opens a file, and waits until the editor has what is on disk. */
async function open(name) {
  const editor = await vscode.window.showTextDocument(uri(name));
  await run('workbench.action.files.revert');
  await until(
    `the text of ${name}`,
    () => editor.document.getText() === readFileSync(path(name), 'utf8'),
  );
  return editor;
}

async function replace({ document }, from, to) {
  const start = document.getText().indexOf(from);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(start), document.positionAt(start + from.length)),
    to,
  );
  await vscode.workspace.applyEdit(edit);
}

/** Presses OK in the list that a running command shows, and waits for the command to end. */
async function accepting(command) {
  let isDone = false;
  const ended = command.finally(() => (isDone = true));
  await until('the list to be accepted', async () => {
    await run('workbench.action.acceptSelectedQuickOpenItem');
    return isDone;
  });
  return ended;
}

/** Presses OK in the list that a bulk action shows. */
async function confirming(action) {
  let finished = false;
  action.finally(() => (finished = true));
  await until('the confirmation', async () => {
    await sleep(1500);
    await run('quickInput.accept');
    return finished;
  });
}

module.exports = {
  CLAUDE: '.claude/settings.json',
  allow: (...rules) => ({ permissions: { allow: rules } }),
  read: (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined),
  rows: async () => flatten((await extension()).tree.getChildren()),
  status: async () => (await extension()).statusBar.item.text.replace('$(shield) ', ''),
  accepting,
  commit,
  confirming,
  diagnostics,
  extension,
  given,
  json,
  open,
  path,
  replace,
  run,
  second,
  until,
  uri,
  write,
};
