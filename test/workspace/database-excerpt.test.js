import assert from 'node:assert/strict';
import { readFileSync, readdirSync, truncateSync } from 'node:fs';
import { excerpt } from '../../src/core/agents/cursor/state.ts';
import { Locations } from '../../src/core/agents/locations.ts';
import { readExcerpt } from '../../src/workspace/database-excerpt.ts';
import { openDatabase } from '../../src/workspace/sqlite.ts';
import { LINUX } from '../support/memory.js';
import { Scratch } from '../support/scratch.js';
import { USER_FOLDER, fillDatabase } from '../support/state.js';

const DATABASE = `${USER_FOLDER.replace('Code', 'Cursor')}/globalStorage/state.vscdb`;
const PRIVATE = 'nobody-may-see-this';

const settings = (composerState) => JSON.stringify({ openAIKey: PRIVATE, composerState });
const RUNS_EVERYTHING = settings({
  modes4: [{ id: 'chat' }, { id: 'agent', autoRun: true, fullAutoRun: true, name: PRIVATE }],
  yoloCommandAllowlist: ['rm', { note: PRIVATE }],
  draft: PRIVATE,
});

function withDatabase(value) {
  const scratch = new Scratch().commit();
  fillDatabase(scratch.path(DATABASE), { [excerpt.row]: value, 'cursorAuth/accessToken': PRIVATE });
  return scratch;
}

describe("Cursor's database", () => {
  it('gives its run mode and lists, with no copy, no change and nothing else of the row', () => {
    const scratch = withDatabase(RUNS_EVERYTHING);
    const before = readFileSync(scratch.path(DATABASE));
    const env = { TMPDIR: scratch.path('no-such-folder') };
    const { stdout } = scratch.run(['scan', '--format=json'], { env });
    const { files, findings } = JSON.parse(stdout);
    assert.deepEqual(
      files.map(({ agent }) => agent),
      ['cursor'],
    );
    assert.deepEqual(
      findings.map(({ rule }) => rule),
      ['safety-off', 'dangerous-grant'],
    );

    scratch.run(['review']);
    const baselines = readdirSync(scratch.path('~/.grantwatch/baselines'));
    const stored = baselines.map((name) => scratch.read(`~/.grantwatch/baselines/${name}`)).join();
    assert.match(stored, /run-everything/);
    assert.doesNotMatch(stdout + stored, new RegExp(PRIVATE));

    const rule = scratch.json('scan').grants.find(({ text }) => text === 'rm');
    for (const command of ['revoke', 'narrow']) {
      assert.match(scratch.run([command, rule.id]).stderr, /Change it in the settings of Cursor/);
    }
    assert.deepEqual(readFileSync(scratch.path(DATABASE)), before);
  });

  it('is read at any size, and while Cursor has it open', () => {
    const path = withDatabase(settings({})).path(DATABASE);
    truncateSync(path, 2 ** 30 + 4096);
    assert.equal(readExcerpt(path, excerpt).text, '{}\n');

    const cursor = openDatabase(path);
    cursor.exec('PRAGMA journal_mode = WAL');
    cursor.prepare('INSERT INTO ItemTable VALUES (?, ?)').run(excerpt.row, RUNS_EVERYTHING);
    cursor.exec('BEGIN IMMEDIATE');
    const { text } = readExcerpt(path, excerpt);
    cursor.close();
    assert.deepEqual(JSON.parse(text), { runMode: 'run-everything', yoloCommandAllowlist: ['rm'] });
  });

  it('is unreadable when damaged, and is not quoted', () => {
    const scratch = withDatabase(`{"key": ${PRIVATE}`);
    const troubleIn = () => readExcerpt(scratch.path(DATABASE), excerpt).trouble.message;
    assert.equal(troubleIn(), 'the row with its settings is not valid JSON');
    scratch.write({ [DATABASE]: 'x'.repeat(5000) });
    assert.match(troubleIn(), /not a database/);
  });

  it('is told by the name of the editor, in a folder of any name', () => {
    const editorFolder = '/srv/data/User';
    const ownerIn = (editorName) =>
      new Locations({ ...LINUX, editorFolder, editorName }).onMachine(
        `${editorFolder}/globalStorage/state.vscdb`,
      ).agent.id;
    assert.deepEqual(['Cursor', 'Visual Studio Code'].map(ownerIn), ['cursor', 'vscode']);
  });

  it("is not VS Code's, even when we run in Cursor", () => {
    const editorFolder = '/srv/home/.config/Cursor Nightly/User';
    const locations = new Locations({ ...LINUX, editorFolder });
    const ownerOf = (path) => locations.onMachine(`${editorFolder}/${path}/state.vscdb`)?.agent.id;
    assert.deepEqual(['globalStorage', 'profiles/a/globalStorage'].map(ownerOf), [
      'cursor',
      undefined,
    ]);
  });
});
