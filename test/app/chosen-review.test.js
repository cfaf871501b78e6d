import assert from 'node:assert/strict';
import { listAcceptable, planReview, storeReview } from '../../src/app/chosen-review.ts';
import { describeChange } from '../../src/core/drift/index.ts';
import { audited } from '../support/folders.js';
import { Scratch } from '../support/scratch.js';

const USER = '~/.claude/settings.json';
const titleOf = ({ widening }) => describeChange(widening);
const listOf = (folder) => listAcceptable(folder.audit.findings, [folder]);

/** Changes the user's file, accepts the widenings with these titles, and returns those left. */
async function leftAfter(before, after, titles, meanwhile = {}) {
  const scratch = new Scratch({ [USER]: { permissions: before } }).commit();
  await audited(scratch);
  const folder = await audited(scratch.write({ [USER]: after && { permissions: after } }));
  const listed = listOf(folder);
  const chosen = listed.filter((each) => titles.includes(titleOf(each)));
  assert.equal(chosen.length, titles.length);

  const plan = planReview(listed, new Set(chosen), folder.audit.sources);
  storeReview(plan, [await audited(scratch.write(meanwhile))]);
  return listOf(await audited(scratch))
    .map(titleOf)
    .sort();
}

describe('a review of chosen widenings', () => {
  it('leaves the other widenings of the file, of every kind', async () => {
    assert.deepEqual(
      await leftAfter(
        { allow: ['Bash(npm test *)'], deny: ['Read(./.env)'] },
        { allow: ['Bash(npm *)', 'Bash(tox)', 'Bash(make)'] },
        ['+ Bash(tox)'],
      ),
      ['+ Bash(make)', '- deny Read(./.env)', 'Bash(npm test *) -> Bash(npm *)'],
    );
  });

  it('does not accept what is written while it asks', async () => {
    const meanwhile = { [USER]: { permissions: { allow: ['Bash(tox)', 'Bash(sudo *)'] } } };
    assert.deepEqual(await leftAfter({}, { allow: ['Bash(tox)'] }, ['+ Bash(tox)'], meanwhile), [
      '+ Bash(sudo *)',
    ]);
  });

  it('accepts that a file is deleted', async () => {
    assert.deepEqual(
      await leftAfter({ deny: ['Read(./.env)'] }, null, ['- deny Read(./.env)']),
      [],
    );
  });
});
