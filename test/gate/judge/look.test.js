// The look that the gate takes before it asks. The commands are judged, never run.
import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { gatedProfiles } from '../../../src/core/agents/profiles.ts';
import { callOf } from '../../../src/core/agents/tool-calls.ts';
import { Inspection } from '../../../src/gate/judge/inspect.ts';
import { readDemands } from '../../../src/gate/judge/demands/read.ts';
import { judge } from '../../../src/gate/judge/judge.ts';
import { thisMachine, toCorePath } from '../../../src/workspace/machine.ts';
import { bashEvent, ruling } from '../../support/gate.js';
import { Scratch } from '../../support/scratch.js';
import { itOnPosix } from '../../support/systems.js';

const claude = gatedProfiles.find(({ id }) => id === 'claude');

/** On a work branch, with uncommitted work in `src/` and none in `docs/`. */
function project(files = {}) {
  const scratch = new Scratch({
    '.gitignore': 'test-results/\nplaywright-report\n.env\ndata/\n*.log\n',
    'src/app.ts': '1',
    'docs/guide.md': 'one\ntwo\n',
    ...files,
  }).commit();
  scratch.git('checkout', '-q', '-b', 'topic');
  return scratch.write({ 'src/app.ts': '2' });
}

/** One inspection serves all the commands. */
async function check(scratch, { passes = [], holds = [], mode = 'risky' }) {
  const folder = toCorePath(scratch.project);
  const site = { ...thisMachine(), home: toCorePath(scratch.home), folder };
  const judging = {
    mode,
    demands: await readDemands(site),
    programFolder: '/program',
    inspection: new Inspection(folder, site),
  };
  const held = [];
  for (const command of [...passes, ...holds]) {
    const call = callOf(bashEvent(scratch, command), claude, folder);
    if (await judge(call, site, judging)) held.push(command);
  }
  assert.deepEqual(held, holds);
}

describe('before it holds a discard, the gate', () => {
  it('looks for uncommitted work in those paths', () =>
    check(project(), {
      passes: [
        'git checkout -- docs/',
        'git checkout main -- docs/guide.md',
        'git checkout docs/guide.md',
        'git restore --staged --worktree docs',
        'git checkout -- docs/*.md',
        'git rm -rf docs',
        'cd docs && git checkout .',
        'git -C docs restore .',
        'git status --short && git restore docs && git checkout -- docs',
      ],
      holds: [
        'git checkout -- src/ docs/',
        'git checkout .',
        'git checkout -qf main',
        'git switch --discard-changes main',
        'git restore "*.ts"',
        'git rm -rf src',
        'cd docs && git checkout -- ../src',
        'cd docs && git checkout -f',
        'git checkout -- docs > ~/.bashrc',
      ],
    }));

  it('tells a folder from a branch', async () => {
    const scratch = project();
    scratch.git('branch', 'docs');
    scratch.git('branch', 'next.js');
    await check(scratch, {
      passes: ['git checkout docs', 'git checkout next.js', 'git --no-pager restore -s main docs'],
      holds: [
        'git checkout src',
        'git checkout -f docs',
        'git diff --name-only | xargs git checkout --',
        'git diff --output=docs/guide.md; git restore docs',
      ],
    });
  });

  it('names the work that it finds', () => {
    assert.match(ruling(project(), 'git checkout .').reason, /changes: src\/app\.ts \(high risk\)/);
  });

  it('holds what it cannot check, and what the line may change first', () =>
    check(project(), {
      holds: [
        'git checkout -- $FILES',
        'git checkout -- no-such-file',
        'git checkout -- :/src',
        'git restore --pathspec-from-file=list docs',
        'git --work-tree=../other checkout -- docs',
        'GIT_WORK_TREE=../other git checkout -- docs',
        'ssh host git checkout -- docs',
        '(cd docs && ls); git checkout .',
        'test -d x && cd docs; git checkout .',
        'git stash pop && git checkout -- docs',
        'echo x >> docs/guide.md; git checkout -- docs',
        'for n in 1 2; do git checkout -- docs; git stash pop; done',
      ],
    }));

  it('passes a forced switch in a clean tree, but never `git reset --hard` or `rm -rf`', () =>
    check(project().commit(), {
      passes: ['git checkout -f main', 'git clean -fdx'],
      holds: ['git reset --hard', 'git push --force origin topic', 'rm -rf docs'],
    }));

  it('counts staged work, and a file that the revision would replace', async () => {
    const scratch = project({ 'docs/old.md': 'old' });
    scratch.git('rm', '-q', 'docs/old.md');
    scratch.commit().write({ 'docs/old.md': 'new', 'src/app.ts': '3' }).git('add', 'src');
    await check(scratch, {
      passes: ['git checkout -- src', 'git checkout HEAD -- docs'],
      holds: ['git checkout HEAD -- src', 'git restore -SW src', 'git checkout main -- docs'],
    });
  });

  it('takes other line ends for no work, and sees what git is told to overlook', async () => {
    const scratch = project().write({ 'docs/guide.md': 'one\r\ntwo\r\n' });
    scratch.git('update-index', '--assume-unchanged', 'src/app.ts');
    await check(scratch, { passes: ['git restore docs'], holds: ['git restore src'] });
  });

  it('lets `git clean` take output, but no new file, `.env` or data', () =>
    check(project().write({ 'src/new.ts': '', 'docs/a.log': '', '.env': '', 'data/a/b.db': '' }), {
      passes: ['git clean -fd docs', 'git clean -fdx docs', 'cd docs && git clean -fdx'],
      holds: ['git clean -fd', 'git clean -fX', 'git clean -fdx data/a', 'git clean -fd -e x docs'],
    }));

  it('looks into a worktree', async () => {
    const scratch = project();
    for (const name of ['clean', 'edited', 'secret']) scratch.git('worktree', 'add', `../${name}`);
    scratch.write({ '../clean/a.log': '', '../edited/src/app.ts': '3', '../secret/.env': 'A=1' });
    const remove = (path) => `git worktree remove --force ${path}`;
    await check(scratch, {
      passes: [remove('../clean'), `w=$(mktemp -d); git worktree add "$w"; ${remove('"$w"')}`],
      holds: ['../edited', '../secret', 'clean', '"$w"'].map(remove),
    });
  });

  it('looks whether a branch has commits that are nowhere else', async () => {
    const scratch = project().commit();
    scratch.git('branch', 'pushed');
    scratch.git('update-ref', 'refs/remotes/origin/pushed', 'HEAD');
    scratch.write({ 'src/app.ts': '3' }).commit().git('branch', 'twin');
    await check(scratch, {
      passes: ['git switch main && git pull && git branch -D pushed', 'git branch -D twin'],
      holds: [
        'git branch -D topic twin',
        'git branch -D $NAME',
        'git branch | xargs git branch -D pushed',
        'git switch pushed && git commit -am x && git switch - && git branch -D pushed',
      ],
    });
  });

  itOnPosix('a shell script', 'runs no filter and no fsmonitor that the repository names', () => {
    const scratch = project({ '.gitattributes': '* filter=spy\n' });
    const mark = scratch.path('~/ran');
    scratch.git('config', 'filter.spy.clean', `touch '${mark}'; cat`);
    scratch.git('config', 'core.fsmonitor', `touch '${mark}'; false`);
    scratch.write({ 'docs/guide.md': 'one\ntwo\n' });

    const commands = [
      'git checkout HEAD -- docs',
      'git checkout -- src',
      'git clean -fdx',
      'rm -rf test-results',
      'git push --force-with-lease',
    ];
    const answers = commands.map((command) => ruling(scratch, command).answer);
    assert.deepEqual(answers, ['none', 'ask', 'none', 'none', 'none']);
    assert.equal(existsSync(mark), false);

    scratch.git('status');
    assert.equal(existsSync(mark), true, 'git itself does run them');
  });

  it('does not look for `explain`', () => {
    assert.equal(project().json('explain', '--shell=git checkout -- docs').risk, 'high');
  });
});

describe('before it holds a lease push, the gate', () => {
  const LEASE = 'git push --force-with-lease';

  it('passes one of a work branch', () =>
    check(project(), {
      passes: [
        LEASE,
        `${LEASE} origin topic`,
        `${LEASE} -u origin HEAD`,
        `${LEASE} origin "$(git branch --show-current)"`,
        `npm test && git commit --amend --no-edit && git rebase origin/main && ${LEASE}`,
      ],
      holds: [
        `${LEASE} origin main`,
        `${LEASE} origin HEAD:refs/heads/main`,
        `${LEASE} origin $BRANCH`,
        `${LEASE} --branches`,
        `git checkout main && ${LEASE}`,
        `git rebase topic main && ${LEASE}`,
        `cd "$OTHER" && ${LEASE}`,
      ],
    }));

  it('holds one of the branch that the remote calls its default', async () => {
    const scratch = project();
    scratch.git('update-ref', 'refs/remotes/origin/topic', 'HEAD');
    scratch.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/topic');
    await check(scratch, {
      passes: [`${LEASE} origin fix`],
      holds: [LEASE, `${LEASE} origin HEAD`, `${LEASE} origin fix:topic`],
    });
  });

  it('holds a bare one on main, or where the settings send it there', async () => {
    await check(new Scratch().commit(), { holds: [LEASE] });

    const scratch = project();
    scratch.git('config', 'branch.topic.merge', 'refs/heads/main');
    await check(scratch, { passes: [LEASE] });
    scratch.git('config', 'push.default', 'upstream');
    await check(scratch, { holds: [LEASE, `${LEASE} origin topic`] });
  });

  it('knows the branch that is being rebased', async () => {
    const scratch = project().commit();
    scratch.git('checkout', '-q', 'main');
    scratch.write({ 'src/app.ts': '3' }).commit();
    assert.throws(() => scratch.git('rebase', 'main', 'topic'), /could not apply/i);
    await check(scratch, { passes: [`git add -A && git rebase --continue && ${LEASE}`] });
  });
});

describe('before it holds a deletion, the gate', () => {
  it('passes the folder that the line made with mktemp', () =>
    check(project(), {
      passes: [
        'd=$(mktemp -d); cp -r docs "$d"; rm -rf "$d"',
        `d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cp -r docs "$d"`,
        'd="$(mktemp -d -t work.XXXX)" && ls $d && rm -rf $d',
        'd=$(mktemp -d); cd "$d"; npm pack x > name.txt; rm -rf "${d}" name.txt',
      ],
      holds: [
        'rm -rf "$d"; d=$(mktemp -d); ls',
        'd=$(mktemp -d); rm -rf "$d" src',
        'd=$(mktemp -d); rm -rf "$d"/../*',
        'd=$(mktemp -d); read d; rm -rf "$d"',
        'd=$(mktemp -d); export d=src; rm -rf "$d"',
        '[ -n "$d" ] || d=$(mktemp -d); rm -rf "$d"',
        'd=$(mktemp -d); mv src "$d"; rm -rf "$d"',
        'd=$(mktemp -d); (cd "$d"); rm -rf src',
      ],
    }));

  it('passes output that git ignores, and nothing else that it ignores', () =>
    check(project().write({ 'playwright-report/a.html': '', 'data/a.db': '', '.env': '' }), {
      passes: ['rm -rf test-results playwright-report', 'npm test; rm -rf playwright-report/*'],
      holds: [
        'rm -rf data',
        'rm -rf .env',
        'rm -rf htmlcov',
        'rm -rf test-results src',
        'mv src test-results && rm -rf test-results',
      ],
    }));

  it('holds output that is tracked, or a link to something else', async () => {
    const scratch = project().write({ 'test-results/kept.json': '{}' });
    scratch.git('add', '-f', 'test-results');
    symlinkSync(scratch.path('src'), scratch.path('playwright-report'), 'junction');
    await check(scratch, { holds: ['rm -rf test-results', 'rm -rf playwright-report/'] });
  });

  it('takes a data file in .git or beside the sources for no hook', () =>
    check(project(), {
      passes: [
        "mkdir -p .git/tool && echo '{}' > .git/tool/one.json",
        'rm .git/notes.txt',
        'rm -f .claude/try.txt .claude/settings.json.sample .codex/try.txt',
      ],
      holds: [
        'echo x > .git/hooks/pre-commit',
        'echo x > .git/hooks/list.txt',
        'echo x >> .git/config',
        'echo x > .git/tool/run.sh',
        'echo x > .git/tool/../config',
        'rm .github/hooks/guard.sh',
      ],
    }));
});

describe('in the mode careful, the gate', () => {
  it('holds medium risks too, and still looks', () =>
    check(project(), {
      mode: 'careful',
      passes: ['git push', 'git checkout -- docs', 'd=$(mktemp -d); rm -rf "$d"'],
      holds: ['npm publish', 'git push --force-with-lease', 'rm -rf test-results', 'rm -rf src'],
    }));
});
