import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { Scratch, itOnPosix } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const allow = (...rules) => ({ permissions: { allow: rules } });

describe('grantwatch scan', () => {
  it('reports on so many files that it tunes V8, and V8 takes the settings without a word', () => {
    const files = Array.from({ length: 1201 }, (_, n) => [`p${n}/${CLAUDE}`, allow('Bash(ls)')]);
    const scratch = new Scratch(Object.fromEntries(files));
    const { code, stdout, stderr } = scratch.run(['scan']);
    assert.deepEqual([code, stderr], [0, '']);
    assert.match(stdout, /Read 1,?201 grants in 1,?201 files/);
  });

  it('leads with what to fix, ends with a count, and exits 1', () => {
    const { code, stdout, stderr } = new Scratch({
      [CLAUDE]: allow('Bash(git status)', 'Bash(git push *)'),
    }).run(['scan']);
    assert.deepEqual(
      [code, stderr, stdout.split('\n')],
      [
        1,
        '',
        [
          '.claude/settings.json:5  high  dangerous-grant  Bash(git push *)',
          '  runs without asking: git push --force origin main (overwrites history on the remote)',
          '  safer: keep it, and make it ask for Bash(git push* --force*), Bash(git push* --m*) and 17 more: run grantwatch narrow',
          '',
          '1 finding: 1 high. Read 2 grants in 1 file (Claude Code).',
          'Next, to take back the risky rules after a preview: grantwatch make-safe',
          '',
        ],
      ],
    );
  });

  it('honours --fail-on and --scope', () => {
    const scratch = new Scratch(
      { [CLAUDE]: allow('Bash(cargo *)'), [`~/${CLAUDE}`]: allow('Bash') },
      { git: false },
    );
    assert.deepEqual(
      [['--fail-on', 'high'], ['--fail-on=high', '--scope=project'], ['--scope=project']].map(
        (flags) => scratch.run(['scan', ...flags]).code,
      ),
      [1, 0, 1],
    );
  });

  it('prints the JSON of the contract', () => {
    const {
      version,
      files,
      grants: [{ id, reason, ...grant }],
    } = new Scratch({ [`~/${CLAUDE}`]: allow('Bash(npm *)') }).json('scan');
    assert.deepEqual(
      [version, files],
      [1, [{ path: `~/${CLAUDE}`, agent: 'claude', scope: 'user' }]],
    );
    assert.deepEqual(grant, {
      path: `~/${CLAUDE}`,
      line: 4,
      column: 7,
      agent: 'claude',
      scope: 'user',
      effect: 'allow',
      kind: 'terminal',
      text: 'Bash(npm *)',
      risk: 'high',
    });
    assert.match(`${id} ${reason}`, /^[\da-f]{12} Publishes/);
  });

  it('finds git-ignored files in a monorepo, and none in node_modules', () => {
    const scratch = new Scratch({
      '.gitignore': '.claude/\n',
      'my café/.claude/settings.local.json': allow('Bash(make)'),
      [`node_modules/a/${CLAUDE}`]: allow('Bash'),
    });
    assert.deepEqual(scratch.findings('scan'), [
      'local-widens my café/.claude/settings.local.json:4',
    ]);
  });

  itOnPosix('a link', "follows a link to an agent's folder", () => {
    const scratch = new Scratch({ 'shared/settings.json': allow('Bash(make)') });
    symlinkSync('shared', scratch.path('.claude'));
    scratch.commit().write({ 'shared/settings.json': allow('Bash(make)', 'Bash(cargo *)') });
    assert.deepEqual(scratch.findings('diff'), [`widened ${CLAUDE}:5`]);
  });
});

describe('grantwatch explain', () => {
  it('gives the risk, the decision and the line behind it', () => {
    const { risk, agents } = new Scratch({
      [CLAUDE]: { permissions: { deny: ['Bash(git push *)'] } },
    }).json('explain', '--shell=make && git push -f');
    assert.deepEqual(
      [risk, agents],
      [
        'high',
        {
          claude: {
            decision: 'deny',
            sandboxed: false,
            part: 'git push -f',
            because: [{ path: CLAUDE, line: 4, text: 'Bash(git push *)' }],
          },
        },
      ],
    );
  });
});
