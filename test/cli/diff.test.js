import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Scratch } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const allow = (...rules) => ({ permissions: { allow: rules } });
const [narrow, wide] = [
  { [CLAUDE]: allow('Bash(npm test)') },
  { [CLAUDE]: allow('Bash(npm test)', 'Bash(make)') },
];
const WIDENED = [`widened ${CLAUDE}:5`];

describe('grantwatch diff', () => {
  it('compares with HEAD, with --base, or with the index', () => {
    const scratch = new Scratch(narrow).commit().write(wide);
    assert.deepEqual(
      [scratch.findings('diff'), scratch.findings('diff', '--staged'), scratch.run(['diff']).code],
      [WIDENED, [], 1],
    );
    scratch.git('add', '-A');
    scratch.write(narrow);
    assert.deepEqual(
      [scratch.findings('diff'), scratch.findings('diff', '--staged')],
      [[], WIDENED],
    );
    scratch.write(wide).commit();
    assert.deepEqual(
      [scratch.run(['diff']).stdout.split('.')[0], scratch.findings('diff', '--base', 'HEAD~1')],
      ['Nothing got wider', WIDENED],
    );
  });

  it('refuses a base that is no commit, and takes none for a flag', () => {
    const scratch = new Scratch(narrow).commit();
    for (const base of ['nowhere', '--output=written']) {
      assert.match(scratch.run(['diff', `--base=${base}`]).stderr, /names no commit/);
    }
    assert.ok(!existsSync(scratch.path('written')));
  });

  it('reports each file as new where there is no commit, or no repository', () => {
    for (const git of [true, false]) {
      assert.deepEqual(new Scratch(wide, { git }).findings('diff'), [`widened ${CLAUDE}:4`]);
    }
  });

  it('reports a deleted file that held a guard', () => {
    assert.deepEqual(
      new Scratch({ [CLAUDE]: { permissions: { deny: ['Read(.env)'] } } })
        .commit()
        .write({ [CLAUDE]: null })
        .findings('diff'),
      [`widened ${CLAUDE}:1`],
    );
  });

  it('works from a subfolder, in a worktree and in a submodule', () => {
    const scratch = new Scratch({ ...narrow, [`api/${CLAUDE}`]: narrow[CLAUDE] }).commit();
    scratch.git('worktree', 'add', '-q', '../tree');
    scratch.git('submodule', '-q', 'add', new Scratch(narrow).commit().project, 'sub');
    scratch
      .commit()
      .write(
        Object.fromEntries(
          ['api', '../tree', 'sub'].map((folder) => [`${folder}/${CLAUDE}`, wide[CLAUDE]]),
        ),
      );
    assert.deepEqual(
      [scratch.findings('diff', 'api'), scratch.findings('diff', '../tree')],
      [WIDENED, WIDENED],
    );
    assert.deepEqual(scratch.findings('diff'), [
      `widened api/${CLAUDE}:5`,
      `widened sub/${CLAUDE}:5`,
    ]);
    scratch.git('-C', 'sub', 'commit', '-qam', 'wider');
    assert.ok(
      scratch.commit().findings('diff', '--base=HEAD~1').includes(`widened sub/${CLAUDE}:5`),
    );
  });

  it('is not misled by a sparse checkout, or by what a pruned worktree left', () => {
    const scratch = new Scratch({
      [`api/${CLAUDE}`]: { permissions: { deny: ['Read(.env)'] } },
      'web/a.txt': '',
    }).commit();
    scratch.git('sparse-checkout', 'set', 'web');
    assert.deepEqual(scratch.findings('diff'), []);
    assert.deepEqual(
      scratch
        .write({ 'web/old/.git': 'gitdir: /nowhere\n', [`web/old/${CLAUDE}`]: wide[CLAUDE] })
        .findings('diff'),
      [`widened web/old/${CLAUDE}:4`],
    );
  });

  it('holds an ignored local file against the committed one', () => {
    const scratch = new Scratch({
      '.gitignore': '*.local.json',
      [CLAUDE]: allow('Bash(npm *)'),
    }).commit();
    assert.deepEqual(scratch.write({ [LOCAL]: allow('Bash(npm run dev)') }).findings('diff'), []);
    assert.deepEqual(
      scratch.write({ [LOCAL]: allow('Bash(make)', 'Bash(git push *)') }).findings('diff'),
      [`local-widens ${LOCAL}:5`],
    );
  });

  it('reports an unreadable file only if it changed', () => {
    const scratch = new Scratch({ '.mcp.json': '{', ...narrow }).commit();
    assert.deepEqual(
      [scratch.findings('diff'), scratch.write({ [CLAUDE]: '{' }).findings('diff')],
      [[], [`unreadable ${CLAUDE}:1`]],
    );
  });

  it('starts no program that the repository names, and writes nothing', () => {
    const scratch = new Scratch({ ...narrow, '.gitattributes': '*.json diff=x filter=x\n' })
      .commit()
      .write({ ...wide, [LOCAL]: allow() });
    const marker = join(scratch.base, 'ran');
    for (const key of [
      'core.fsmonitor',
      'core.pager',
      'diff.external',
      'diff.x.textconv',
      'filter.x.clean',
      'filter.x.smudge',
    ]) {
      scratch.git('config', key, `touch '${marker.replaceAll('\\', '/')}'; cat`);
    }
    assert.deepEqual(
      [['diff'], ['diff', '--staged'], ['scan']].map((args) => scratch.run(args).code),
      [1, 0, 0],
    );
    assert.deepEqual(
      [existsSync(marker), existsSync(scratch.path('~/.grantwatch'))],
      [false, false],
    );
  });

  it('does not look clean when git is missing', () => {
    const scratch = new Scratch(narrow).commit();
    for (const command of ['diff', 'diff --staged', 'review', 'mcp check --staged']) {
      assert.deepEqual(scratch.run(command.split(' '), { env: { PATH: '/nowhere' } }), {
        code: 2,
        stdout: '',
        stderr: 'grantwatch: git is not installed, or not on PATH.\n',
      });
    }
  });

  const objectOf = (scratch, name) =>
    `.git/objects/${scratch.git('rev-parse', name).trim().replace(/^../, '$&/')}`;
  const damages = {
    'a branch that holds junk': () => ({ '.git/refs/heads/main': 'junk\n' }),
    'a HEAD that holds junk': () => ({ '.git/HEAD': 'junk\n' }),
    'a lost commit': (scratch) => ({ [objectOf(scratch, 'HEAD')]: null }),
    'a lost folder': (scratch) => ({ [objectOf(scratch, 'HEAD:.claude')]: null }),
    'a lost file': (scratch) => ({ [objectOf(scratch, `HEAD:${CLAUDE}`)]: null }),
  };
  for (const [name, damage] of Object.entries(damages)) {
    it(`does not hide a removed guard behind ${name}`, () => {
      const scratch = new Scratch({ [CLAUDE]: { permissions: { deny: ['Read(.env)'] } } })
        .commit()
        .write({ [CLAUDE]: {} });
      const { code, stdout, stderr } = scratch.write(damage(scratch)).run(['diff']);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, /is damaged|git failed in .*(fatal|error): /);
    });
  }
});
