// What test/windows has found, in a form that runs on every system.
import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { shortHash } from '../../src/core/base/hash.ts';
import { toCorePath } from '../../src/workspace/machine.ts';
import { Reviews } from '../../src/workspace/reviews.ts';
import { onWindowsPath } from '../../src/workspace/windows-path.ts';
import { WINDOWS, claude, load } from '../support/memory.js';
import { Scratch } from '../support/scratch.js';

describe('a program on Windows', () => {
  it('is found on PATH, in quotes too, and never by a relative folder', () => {
    const scratch = new Scratch({ 'My Tools/package.json': '' }, { git: false });
    const tools = toCorePath(scratch.path('My Tools'));
    // The current folder holds a file of this name too.
    const find = (PATH) => onWindowsPath('package.json', { PATH });
    assert.equal(find(`.;;${scratch.home};"${tools}"`), `${tools}/package.json`);
    assert.equal(find('.;'), undefined);
  });
});

describe("a Windows folder's review", () => {
  function reviewed(folder) {
    const machine = { ...WINDOWS, home: toCorePath(new Scratch({}, { git: false }).home) };
    const { sources } = load(claude({ allow: ['Bash(ls)'] }), { ...WINDOWS, folder });
    const reviews = new Reviews(machine, folder);
    reviews.save(sources, []);
    return { machine, path: reviews.path };
  }

  it('holds in whichever case the folder is opened', () => {
    const { machine } = reviewed('C:/Code/App');
    assert.deepEqual(new Reviews(machine, 'C:/code/APP').paths, [
      'C:/code/APP/.claude/settings.json',
    ]);
  });

  it('is found under the name that 0.2.0 gave it', () => {
    const { machine, path } = reviewed('C:/Code/App');
    renameSync(path, path.replace(/\w+\.json$/, `${shortHash('C:/Code/App')}.json`));
    assert.ok(new Reviews(machine, 'C:/Code/App').isReviewed('C:/Code/App/.claude/settings.json'));
  });
});
