import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { openDatabase } from '../../src/workspace/sqlite.ts';
import { itOnPosix } from '../support/scratch.js';
import { USER_FOLDER, fillDatabase, withState } from '../support/state.js';

describe('state.vscdb', () => {
  const samples = {
    'always-allow-tools': [
      'allow call github: create_issue',
      'allow call github: merge_pull_request',
    ],
    'workspace-tools-cut-prefix': [
      'allow call microsoft/playwright-mcp: browser_click',
      'allow call mcp_io_github_ups_get-library-docs (server not found)',
    ],
    'colliding-prefix': [
      'allow call postgres-database-prod: query (ambiguous: or postgres-database-dev)',
    ],
    'cut-and-dotted-tool-names': [
      'allow call My Files: a_very_long_tool_name_that_goes_on_and_on_past_the_…',
      'allow call My Files: files_write',
    ],
    'server-pre-and-post-call': [
      'allow call microsoft/playwright-mcp: every tool',
      'allow result microsoft/playwright-mcp: every tool (results)',
    ],
    'older-array-shape': [
      'allow call github: create_issue',
      'allow call mcp_memory_create_entities (server not found)',
      'allow call fetch: every tool',
    ],
    'false-still-approves': ['allow call github: create_issue'],
    'later-object-shape': [
      'allow call copilot_runVscodeCommand: Allow running command `workbench.action.files.saveAll` without arguments',
    ],
    'selected-tools-set-off': [
      'setting disabled: tools of github',
      'setting disabled: github: create_issue',
      'setting enabled: github: get_issue',
    ],
    'server-disabled': ['setting disabled: server postgres-database-prod'],
    'after-reset': [],
  };
  for (const [name, expected] of Object.entries(samples)) {
    it(`reads ${name}`, () =>
      assert.deepEqual(
        withState(name)
          .grants()
          .map(({ effect, phase, text }) => [effect, phase, text].filter(Boolean).join(' ')),
        expected,
      ));
  }

  it('feeds decisions and findings', () => {
    const { scratch, path } = withState('terminal-tool-approved');
    assert.deepEqual(scratch.findings('scan'), [`unrestricted ${path}:1`]);
    assert.equal(
      withState('always-allow-tools').scratch.json(
        'explain',
        '--agent=vscode',
        '--mcp=github',
        '--tool=create_issue',
      ).agents.vscode.decision,
      'allow',
    );
  });

  itOnPosix(
    'copying a locked file',
    'is read while the editor holds its lock, and is left as it was',
    () => {
      const { scratch, path, grants } = withState('always-allow-tools');
      const onDisk = () => [
        readFileSync(scratch.path(path)),
        readdirSync(dirname(scratch.path(path))),
      ];
      const before = onDisk();
      const editor = openDatabase(scratch.path(path));
      editor.exec('BEGIN EXCLUSIVE');
      assert.equal(grants().length, 2);
      editor.close();
      assert.deepEqual(onDisk(), before);
    },
  );

  it('is read with what is still in its write-ahead log', () => {
    const { scratch, path } = withState('after-reset');
    const editor = openDatabase(scratch.path(path));
    editor.exec(
      `PRAGMA journal_mode = WAL; INSERT INTO ItemTable VALUES ('chat/autoconfirm', '{"run_in_terminal":true}')`,
    );
    const findings = scratch.findings('scan');
    editor.close();
    assert.deepEqual(findings, [`unrestricted ${path}:1`]);
  });

  it('keeps its approval, and says so, when another program has locked it', () => {
    const { scratch, path, grants } = withState('always-allow-tools');
    const [{ id }] = grants();
    const other = openDatabase(scratch.path(path));
    other.exec('BEGIN IMMEDIATE');
    const { code, stderr } = scratch.run(['revoke', id]);
    other.close();
    assert.deepEqual(
      [code, /state\.vscdb was not changed: database is locked/.test(stderr), grants().length],
      [2, true, 2],
    );
  });

  it('is a finding when it is corrupt or cut short', () => {
    const { scratch, path } = withState('always-allow-tools');
    const whole = readFileSync(scratch.path(path));
    for (const bytes of [
      'not a database'.repeat(100),
      whole.subarray(0, 50),
      whole.subarray(0, 5000),
    ]) {
      assert.deepEqual(scratch.write({ [path]: bytes }).findings('scan'), [`unreadable ${path}:1`]);
    }
  });

  it('is a finding when there is no room for its copy', () => {
    const { scratch } = withState('always-allow-tools');
    const { code, stdout } = scratch.run(['scan'], {
      env: { TMPDIR: scratch.path('nowhere'), TEMP: scratch.path('nowhere') },
    });
    assert.deepEqual(
      [code, /unreadable {2}the database cannot be read: no copy can be made/.test(stdout)],
      [1, true],
    );
  });

  it('takes URIs of any folder', () => {
    const { scratch, path, grants } = withState('after-reset');
    fillDatabase(scratch.path(path), {
      'chat.externalPath.workspaceAllowlist': JSON.stringify([
        'file:///caf%E9',
        'file:///a%20%23b',
        'file:///c%3A/lib',
        'file://nas/share',
      ]),
    });
    scratch.write({
      [`${USER_FOLDER}/workspaceStorage/a/workspace.json`]: { folder: 'file:///caf%E9' },
    });
    assert.deepEqual(
      grants().map(({ text }) => text.replace('readable folder: ', '')),
      ['/caf\uFFFD', '/a #b', 'c:/lib', '//nas/share'],
    );
  });
});
