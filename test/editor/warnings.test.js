// A test inside the editor can neither press a warning's other buttons nor close the editor, so
// this one drives it from outside.
import assert from 'node:assert/strict';
import { root } from '../../scripts/setup.mjs';
import { Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';
import { startCodeServer } from './code-server.js';

const CLAUDE = '.claude/settings.json';
const USERS = `~/${CLAUDE}`;
const PATIENCE_MS = 90_000;

const allow = ['Bash(make)'];
const deny = ['Bash(tox)', 'Bash(sudo *)', 'Bash(sudo ls)', 'Read(.env)'];
const risky = { permissions: { allow: ['Bash(terraform *)'] } };

describe("the buttons of the editor's warnings", function () {
  this.timeout(600_000);
  let scratch;
  let editor;

  const warning = (text) => editor.page.locator('.notification-toast', { hasText: text });
  const press = (text, name) => warning(text).getByRole('button', { name, exact: true }).click();

  function openEditor() {
    const url = new URL(editor.address);
    const extension = `vscode-remote://${url.host}${root}`;
    url.searchParams.set('folder', scratch.project);
    url.searchParams.set('payload', JSON.stringify([['extensionDevelopmentPath', extension]]));
    return editor.page.goto(url.href);
  }

  before(async () => {
    scratch = new Scratch({ [CLAUDE]: { permissions: { deny, allow } }, [USERS]: risky }).commit();
    editor = await startCodeServer(scratch);
    await openEditor();
    await press('1 high-risk grant', 'Review in Panel');
  });

  after(() => editor?.close());

  it('show the diff, and then still revert a whole deny list', async () => {
    scratch.write({ [CLAUDE]: { permissions: { allow } } });
    await press('has just widened', 'Show diff');
    await editor.page.locator('.monaco-diff-editor').waitFor();
    await press('has just widened', 'Revert');
    await until('an empty git diff', () => scratch.git('diff') === '', PATIENCE_MS);
  });

  it('revert a grant that was respelled since', async () => {
    const committed = scratch.read(CLAUDE);
    const withRule = (rule) => ({ [CLAUDE]: { permissions: { deny, allow: [...allow, rule] } } });
    scratch.write(withRule('Bash(git push *)'));
    await warning('Bash(git push *)').waitFor();
    scratch.write(withRule('Bash(git push:*)'));
    await press('Bash(git push *)', 'Revert');
    await until('the old text', () => scratch.read(CLAUDE) === committed, PATIENCE_MS);
  });

  it('name a revoked grant that came back while the editor was closed', async () => {
    await editor.page.goto('about:blank');
    const { id } = scratch.json('scan').grants.find(({ risk }) => risk === 'high');
    assert.equal(scratch.run(['revoke', id]).code, 0);
    scratch.write({ [USERS]: risky });

    await openEditor();
    await warning('Bash(terraform *), which you revoked, is back').waitFor();
    await editor.page.locator('.statusbar-item', { hasText: 'Perms: 1 widened' }).waitFor();
  });
});
