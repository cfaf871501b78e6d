import assert from 'node:assert/strict';
import { OwnSaves } from '../../src/app/own-saves.ts';

function save(saves, text) {
  saves.noteEdit(text);
  saves.noteSaveBegun();
  saves.noteSaveEnded(text);
}

describe("telling the user's own saves", () => {
  it('claims each save, however far the typing is ahead', () => {
    const saves = new OwnSaves();
    save(saves, 'a');
    save(saves, 'ab');
    saves.noteEdit('abc');
    assert.deepEqual([saves.claims('a'), saves.claims('ab')], [true, true]);
  });

  it('claims a save that is seen before the editor tells of its end', () => {
    const saves = new OwnSaves();
    saves.noteEdit('a');
    saves.noteSaveBegun();
    saves.noteEdit('ab');
    saves.noteEdit('abc');
    assert.equal(saves.claims('ab'), true);
  });

  it('does not claim a text that was typed and never saved', () => {
    const saves = new OwnSaves();
    saves.noteEdit('wide');
    save(saves, 'narrow');
    assert.equal(saves.claims('wide'), false);
  });

  it('does not claim an older save that comes back', () => {
    const saves = new OwnSaves();
    save(saves, 'wide');
    save(saves, 'narrow');
    assert.deepEqual([saves.claims('narrow'), saves.claims('wide')], [true, false]);
  });
});
