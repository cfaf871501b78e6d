import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';
import { itOnPosix } from '../support/systems.js';

const SHARED = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const USERS = `~/${SHARED}`;
const RULES = ['Bash(tox)', 'Bash(ls *)', 'Bash(ls docs)'];

function linked(link, file) {
  const scratch = new Scratch({ [file]: { permissions: { allow: RULES } } });
  mkdirSync(scratch.path('.claude'), { recursive: true });
  symlinkSync(scratch.path(file), scratch.path(link));
  return { scratch, allowed: () => JSON.parse(scratch.read(file)).permissions.allow };
}

describe('one file under two names', () => {
  for (const [link, file] of [
    [LOCAL, SHARED],
    [SHARED, LOCAL],
    [LOCAL, USERS],
    [SHARED, USERS],
  ]) {
    itOnPosix('a link', `loses no rule for covering itself, as ${link} and ${file}`, () => {
      const { scratch, allowed } = linked(link, file);
      assert.match(scratch.run(['tidy', '--yes']).stdout, /Removed 1 rule\./);
      assert.deepEqual(allowed(), ['Bash(tox)', 'Bash(ls *)']);
    });
  }

  itOnPosix('a link', 'takes the same change under both', () => {
    const { scratch, allowed } = linked(SHARED, USERS);
    assert.equal(scratch.run(['revoke', `${SHARED}:4`, `${USERS}:4`]).code, 0);
    assert.deepEqual(allowed(), RULES.slice(1));
  });

  itOnPosix('a link', 'refuses two changes, of which one would be lost', () => {
    const { scratch, allowed } = linked(SHARED, USERS);
    const { code, stderr } = scratch.run(['revoke', `${SHARED}:4`, `${USERS}:5`]);
    assert.equal(code, 2);
    assert.match(stderr, /are the same file, so nothing was written/);
    assert.deepEqual(allowed(), RULES);
  });
});
