import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Origins } from '../../src/app/log/origin.ts';
import { toCorePath } from '../../src/workspace/machine.ts';
import { openProject } from '../../src/workspace/project.ts';
import { CLAUDE, Story, allow } from '../support/story.js';

/** For each grant, the subject of the commit that added it, or why there is none. */
async function origins(story, folder = story.project) {
  const machine = { platform: process.platform, home: toCorePath(story.home), env: {} };
  const project = openProject(toCorePath(folder), machine, false);
  const finder = new Origins(project);
  const grants = project.read().flatMap((source) => source.grants);
  const found = await Promise.all(
    grants.filter(({ role }) => role === 'rule').map((grant) => finder.of(grant)),
  );
  return found.map(({ kind, subject }) => (kind === 'added' ? subject : kind));
}

describe('who added a grant', () => {
  const [A, B, C] = ['Bash(make a)', 'Bash(make b)', 'Bash(make c)'];

  it('is found through reformatting, a broken version and a move', async () => {
    const story = new Story()
      .step('First', { '.claude/settings.local.json': allow(A)[CLAUDE] })
      .step('Move', { '.claude/settings.local.json': null, ...allow(A) })
      .step('Second', allow(B, A))
      .step('Break', { [CLAUDE]: '{ ,' })
      .step('Reformat', { [CLAUDE]: JSON.stringify(allow(A, B)[CLAUDE]) })
      .write(allow(A, B, C));
    assert.deepEqual(await origins(story), ['First', 'Second', 'uncommitted']);
  });

  it('is whoever put it back, once it was gone', async () => {
    const story = new Story().step('First', allow(A)).step('Gone', allow()).step('Back', allow(A));
    assert.deepEqual(await origins(story), ['Back']);
  });

  it('is on the side of a merge that brought it', async () => {
    const story = new Story().step('Start', allow());
    story.git('checkout', '-qb', 'topic');
    story.step('Topic', allow(B)).git('checkout', '-q', 'main');
    story.step('Main', allow(A)).merge('topic', allow(A, B, C));
    assert.deepEqual(await origins(story), ['Main', 'Topic', 'Merge']);
  });

  it('is nobody where a shallow clone ends', async () => {
    const story = new Story().step('First', allow(A)).step('Other', {}).step('Second', allow(A, B));
    const clone = join(story.base, 'clone');
    story.git('clone', '-q', '--depth=2', pathToFileURL(story.project).href, clone);
    assert.deepEqual(await origins(story, clone), ['cut-off', 'Second']);
  });
});
