import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLAUDE, Story, allow } from '../support/story.js';
import { Scratch } from '../support/scratch.js';
import { itOnPosix } from '../support/systems.js';

/** The subject of each commit that is listed, with what it widened. */
const told = (story, ...args) =>
  story
    .json('log', ...args)
    .commits.map(({ subject, findings }) => [
      subject,
      ...findings.map(({ rule, before, after }) => after ?? before ?? rule),
    ]);

describe('log', () => {
  it('names who widened what and when, newest first, the first commit too', () => {
    const story = new Story()
      .step('Start', allow('Bash(npm test *)'))
      .step('Unrelated', { 'README.md': 'x' })
      .step(
        'Let npm run',
        allow('Bash(npm *)'),
        '--author=Dev <dev@example.invalid>',
        '--date=2026-01-31T23:30:00-08:00',
      );
    const { code, stdout } = story.run(['log']);
    assert.equal(code, 0);
    assert.deepEqual(stdout.split('\n').slice(0, 3), [
      `${story.head().slice(0, 8)}  2026-01-31  Dev  Let npm run`,
      '  .claude/settings.json:4  high  Bash(npm test *) -> Bash(npm *)',
      '    now runs without asking: npm publish (publishes a package; npm exec runs any code)',
    ]);
    assert.match(stdout, / Start\n.*\n2 of 3 commits widened/s);
    assert.deepEqual(told(story, '--limit=1'), [['Let npm run', 'Bash(npm *)']]);
  });

  it('passes over reformatting, reordering, narrowing, moving and renaming', () => {
    const rules = ['Bash(npm *)', 'Bash(make docs)'];
    const skill = (prose) => `---\nallowed-tools: Bash(git push *)\n---\n${prose}\n`;
    const story = new Story()
      .step('Start', {
        [`a/${CLAUDE}`]: allow(...rules)[CLAUDE],
        '.claude/commands/a.md': skill('x'),
      })
      .step('Reorder', { [`a/${CLAUDE}`]: allow(...rules.reverse())[CLAUDE] })
      .step('Move', {
        [`a/${CLAUDE}`]: null,
        [`b/${CLAUDE}`]: JSON.stringify(allow(...rules)[CLAUDE]),
      })
      .step('Rename', { '.claude/commands/a.md': null, '.claude/commands/b.md': skill('y') })
      .step('Narrow', { [`b/${CLAUDE}`]: allow('Bash(npm test)')[CLAUDE] });
    assert.deepEqual(
      told(story).map(([subject]) => subject),
      ['Start'],
    );
  });

  it('sees a file of guards that is deleted, and keeps to the folder that is named', () => {
    const story = new Story()
      .step('Start', { [`a/${CLAUDE}`]: { permissions: { deny: ['Read(.env)'] } } })
      .step('Delete', { [`a/${CLAUDE}`]: null, 'a/README.md': 'x' })
      .step('Elsewhere', allow('Bash'));
    assert.deepEqual(told(story, 'a'), [['Delete', 'Read(.env)']]);
  });

  it('names the commit that broke a file, and blames its repair only for what is new', () => {
    const story = new Story()
      .step('Start', allow('Bash(npm *)'))
      .step('Break', { [CLAUDE]: '{ "permissions": ' })
      .step('Repair', allow('Bash(npm *)', 'Bash(sudo *)'));
    assert.deepEqual(told(story).slice(0, 2), [
      ['Repair', 'Bash(sudo *)'],
      ['Break', 'unreadable'],
    ]);
  });

  describe('of a merge', () => {
    const diverged = (onMain, onTopic) => {
      const story = new Story().step('Start', allow('Bash(npm publish)'));
      story.git('checkout', '-qb', 'topic');
      story.step('Topic', onTopic).git('checkout', '-q', 'main');
      return story.step('Main', onMain);
    };
    const subjects = (story) =>
      told(story)
        .map(([subject]) => subject)
        .sort();

    it('names the commits on the sides, and not the merge', () => {
      const added = allow('Bash(npm publish)', 'Bash(sudo *)');
      assert.deepEqual(subjects(diverged({ 'a.txt': '' }, added).merge('topic', added)), [
        'Start',
        'Topic',
      ]);

      const both = allow('Bash(npm publish)', 'Bash(sudo *)', 'Bash(ssh *)');
      const story = diverged(allow('Bash(npm publish)', 'Bash(ssh *)'), added).merge('topic', both);
      assert.deepEqual(subjects(story), ['Main', 'Start', 'Topic']);
    });

    it('names what was added in resolving it', () => {
      const story = diverged({ 'a.txt': '' }, allow('Bash(npm publish)', 'Bash(sudo *)'));
      story.merge('topic', allow('Bash(npm publish)', 'Bash(sudo *)', 'Bash(ssh *)'));
      assert.deepEqual(told(story)[0], ['Merge', 'Bash(ssh *)']);
    });

    it('names a grant that one side took back, and that it put in again', () => {
      const story = diverged(allow(), { 'a.txt': '' }).merge('topic', allow('Bash(npm publish)'));
      assert.deepEqual(told(story)[0], ['Merge', 'Bash(npm publish)']);
    });
  });

  it('blames nobody for what a shallow clone starts with', () => {
    const story = new Story()
      .step('Start', allow('Bash(npm *)'))
      .step('Unrelated', { 'a.txt': '' })
      .step('More', allow('Bash(npm *)', 'Bash(sudo *)'));
    const clone = join(story.base, 'clone');
    story.git('clone', '-q', '--depth=2', pathToFileURL(story.project).href, clone);
    assert.deepEqual(told(story, clone), [['More', 'Bash(sudo *)']]);
    assert.match(story.run(['log', clone]).stderr, /shallow.*--unshallow/);
  });

  it('looks no further back than --since', () => {
    const story = new Story();
    story.env.GIT_COMMITTER_DATE = '2020-01-01T12:00:00Z';
    story.step('Old', allow('Bash(npm *)'));
    delete story.env.GIT_COMMITTER_DATE;
    story.step('New', allow('Bash(npm *)', 'Bash(sudo *)'));
    assert.deepEqual(told(story, '--since=30d'), [['New', 'Bash(sudo *)']]);
  });

  itOnPosix('links', 'follows a link to a shared folder', () => {
    const story = new Story();
    symlinkSync('shared', story.path('.claude'));
    story
      .step('Start', { 'shared/settings.json': allow()[CLAUDE] })
      .step('More', allow('Bash(sudo *)'));
    assert.deepEqual(told(story), [['More', 'Bash(sudo *)']]);
  });

  it("keeps a commit's subject as text, and without a secret", () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const { stdout } = new Story().step(`Use ${token} \u001b[2J`, allow('Bash')).run(['log']);
    assert.ok(stdout.includes('Use ') && !stdout.includes(token) && !stdout.includes('\u001b'));
  });

  it('has nothing to say before the first commit, and names what it cannot work with', () => {
    assert.equal(new Story().run(['log']).stdout, 'There is no commit to judge.\n');
    const failures = [
      new Scratch({}, { git: false }).run(['log']),
      new Story().run(['log', '--limit=0']),
    ];
    assert.deepEqual(
      failures.map(({ code }) => code),
      [2, 2],
    );
    assert.match(failures[0].stderr, /is in no git repository/);
  });
});
