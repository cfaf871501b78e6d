import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Scratch } from '../support/scratch.js';
import { CLAUDE, allow } from '../support/story.js';
import { itOnPosix } from '../support/systems.js';

/** A home folder with a repository in `~/code` for each entry. */
function homeWith(repositories) {
  const scratch = new Scratch({}, { git: false });
  for (const [name, files] of Object.entries(repositories)) {
    scratch.git('init', '-q', scratch.path(`~/code/${name}`));
    for (const [path, content] of Object.entries(files)) {
      scratch.write({ [`~/code/${name}/${path}`]: content });
    }
  }
  return scratch;
}
const ofCode = (scratch, ...flags) => scratch.json('overview', scratch.path('~/code'), ...flags);
const ranking = ({ projects }) => projects.map(({ path, risk }) => `${risk} ${path}`);

describe('overview', () => {
  it('ranks every checkout once, the nested ones too, with totals', () => {
    const scratch = homeWith({
      clean: allow('Bash(npm test)'),
      'clean/vendor/inner': allow('Bash(npm publish)'),
      'org/one': allow('Bash(python3 *)'),
      'org/two': allow('Bash(python3 *)', 'Bash(node *)'),
      plain: {},
    });
    const report = ofCode(scratch, scratch.path('~/code/org'));
    assert.deepEqual(ranking(report), [
      'high ~/code/org/two',
      'high ~/code/org/one',
      'medium ~/code/clean/vendor/inner',
      'safe ~/code/clean',
      'safe ~/code/plain',
    ]);
    assert.deepEqual(report.totals, {
      projects: 5,
      high: 2,
      medium: 1,
      low: 0,
      safe: 2,
      incomplete: 0,
    });

    const { code, stdout } = scratch.run(['overview', scratch.path('~/code')]);
    assert.equal(code, 0);
    assert.match(stdout, /^high +~\/code\/org\/two +2 high\n/);
    assert.match(
      stdout,
      /\n5 projects: 2 high, 1 medium, 2 safe\. 4 findings in them: 3 high, 1 medium\.\n$/,
    );
    assert.equal(scratch.run(['overview', scratch.path('~/code'), '--fail-on=high']).code, 1);
  });

  it("lists the user's files once, and a section of them with its project", () => {
    const scratch = homeWith({ a: allow('Bash(npm test)'), b: {} });
    const server = { mcpServers: { docs: { command: 'npx', args: ['-y', 'docs-mcp'] } } };
    scratch.write({
      [`~/${CLAUDE}`]: allow('Bash(python3 *)')[CLAUDE],
      '~/.claude.json': { projects: { [scratch.path('~/code/b')]: server } },
    });
    const { projects, user } = ofCode(scratch);
    const paths = ({ findings }) => findings.map(({ path }) => path);
    assert.deepEqual([user, ...projects].map(paths), [[`~/${CLAUDE}`], ['~/.claude.json'], []]);
    assert.doesNotMatch(JSON.stringify(ofCode(scratch, '--scope=project')), /python3|docs-mcp/);
  });

  it('keeps in sight what a project has accepted, which fails no run', () => {
    const scratch = homeWith({ a: allow('Bash(npm test)'), b: allow('Bash(python3 *)') });
    scratch.run(['accept', `${CLAUDE}:4`, '--reason=We <i>need</i> it'], {
      cwd: scratch.path('~/code/b'),
    });
    assert.deepEqual(
      ofCode(scratch).projects.map(({ path, accepted, acceptedRisk }) => [
        path,
        accepted,
        acceptedRisk,
      ]),
      [
        ['~/code/b', 1, 'high'],
        ['~/code/a', undefined, undefined],
      ],
    );

    const run = (...flags) => scratch.run(['overview', scratch.path('~/code'), ...flags]);
    assert.match(run().stdout, /1 accepted \(worst: high\).*Accepted, and still there: 1 high/s);
    assert.match(run('--all').stdout, /python3.*accepted: We <i>need/s);
    assert.match(run('--format=html').stdout, /python3.*accepted:<\/b> We &#60;i&#62;need/s);
    assert.equal(run('--fail-on=high').code, 0);
  });

  it('tells how each protection stands in each project', () => {
    const scratch = homeWith({
      guarded: allow('Bash(npm test)'),
      none: allow(),
      stripped: allow(),
    });
    for (const name of ['guarded', 'stripped']) {
      const cwd = scratch.path(`~/code/${name}`);
      assert.equal(scratch.run(['protect', 'history', '--yes'], { cwd }).code, 0);
    }
    scratch.write({ [`~/code/stripped/${CLAUDE}`]: allow('Bash(git *)')[CLAUDE] });

    const standings = ofCode(scratch).projects.map(({ path, protections }) => [path, protections]);
    const history = (held) => [{ name: 'history', held, agents: { claude: held } }];
    assert.deepEqual(Object.fromEntries(standings), {
      '~/code/guarded': history('rules'),
      '~/code/none': [],
      '~/code/stripped': history('no'),
    });
    assert.match(
      scratch.run(['overview', scratch.path('~/code')]).stdout,
      /stripped .* broken: history\n.*Protection history: broken in 1, holds in 1, not in force in 1\./s,
    );
  });

  it('goes on past a broken repository, and never shows it as clean', () => {
    const scratch = homeWith({
      config: { '.grantwatch/config.json': { version: 1, exclude: 7 } },
      fine: allow('Bash(npm test)'),
      head: { '.git/HEAD': 'rubbish' },
      syntax: { [CLAUDE]: '{ ,' },
    }).write({ '~/code/pruned/.git': 'gitdir: ../gone/.git/worktrees/pruned\n' });
    const { projects, totals } = ofCode(scratch);
    assert.deepEqual(
      projects.map(({ path, risk, findings }) => [path.slice(7), risk, findings[0]?.rule]).sort(),
      [
        ['config', 'medium', 'unreadable'],
        ['fine', 'safe', undefined],
        ['head', 'medium', 'unreadable'],
        ['pruned', 'medium', 'unreadable'],
        ['syntax', 'medium', 'unreadable'],
      ],
    );
    assert.equal(totals.incomplete, 3);
  });

  itOnPosix(
    'modes',
    'names a folder that it may not search, and follows a link to a checkout',
    () => {
      const scratch = homeWith({ closed: allow('Bash'), '../elsewhere': allow('Bash') });
      symlinkSync('../elsewhere', scratch.path('~/code/linked'));
      symlinkSync('.', scratch.path('~/code/loop'));
      const report = scratch.unprivileged().withMode('~/code/closed', 0, () => ofCode(scratch));
      assert.deepEqual(ranking(report), ['high ~/code/linked', 'medium ~/code/closed']);
    },
  );

  it('takes the projects that the agents know, where no folder is named', () => {
    const names = ['claude', 'codex', 'copilot', 'gemini', 'vscode'];
    const scratch = homeWith(Object.fromEntries([...names, 'unknown'].map((name) => [name, {}])));
    const at = (name) => scratch.path(`~/code/${name}`);
    mkdirSync(at('claude/packages'));
    const editor = {
      linux: '.config',
      darwin: 'Library/Application Support',
      win32: 'AppData/Roaming',
    };
    scratch.write({
      '~/.claude.json': {
        projects: { [at('claude/packages')]: {}, [at('gone')]: {}, [scratch.home]: {} },
      },
      '~/.codex/config.toml': `[projects.'${at('codex')}']\ntrust_level = "trusted"\n`,
      '~/.copilot/config.json': { trustedFolders: [at('copilot'), at('claude')] },
      '~/.gemini/projects.json': { projects: { [at('gemini')]: 'gemini' } },
      '~/.gemini/trustedFolders.json': '{ ,',
      [`~/${editor[process.platform]}/Code/User/workspaceStorage/1/workspace.json`]: {
        folder: pathToFileURL(at('vscode')).href,
      },
    });
    const { stdout, stderr } = scratch.run(['overview', '--format=json']);
    assert.deepEqual(
      JSON.parse(stdout)
        .projects.map(({ path }) => path)
        .sort(),
      names.map((name) => `~/code/${name}`),
    );
    assert.match(
      stderr,
      /Projects may be missing, since ~\/\.gemini\/trustedFolders\.json is unreadable/,
    );
  });

  it('makes a page in which text stays text, and that refers to nothing', () => {
    const mcpServers = { '</code><img src=x>': { command: 'npx', args: ['-y', 'docs-mcp'] } };
    const scratch = homeWith({ "a&b's": { '.mcp.json': { mcpServers } } });
    const { stdout } = scratch.run(['overview', scratch.path('~/code'), '--format=html']);
    assert.match(stdout, /a&#38;b&#39;s.*&#60;\/code&#62;&#60;img src=x&#62;/s);
    assert.doesNotMatch(stdout, /<(img|script|link|a)\b|url\(|@import/);
  });

  it('refuses a folder that is not there', () => {
    const { code, stderr } = homeWith({}).run(['overview', 'nowhere']);
    assert.deepEqual([code, /nowhere is not a folder/.test(stderr)], [2, true]);
  });
});
