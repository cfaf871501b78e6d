// Runs the scripts of action.yml as a runner would. The build and the upload need a network.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { Scratch } from '../support/scratch.js';
import { describeOnPosix } from '../support/systems.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const yamlIn = (name) => parse(readFileSync(join(ROOT, name), 'utf8'));
const action = yamlIn('action.yml');
const CLAUDE = '.claude/settings.json';
const allow = (...rules) => ({ [CLAUDE]: { permissions: { allow: rules } } });

/** `context` holds the values of the expressions, such as `inputs.path`. */
function runStep(id, scratch, { context = {}, baseRef = '', cwd = scratch.project } = {}) {
  const { run, env } = action.runs.steps.find((step) => step.id === id);
  const valueOf = (name) => context[name] ?? action.inputs[name.replace('inputs.', '')]?.default;
  const fill = (expression) =>
    expression
      .match(/[\w.-]+/g)
      .map(valueOf)
      .find(Boolean) ?? '';

  const summary = join(scratch.base, 'summary.md');
  const { status, stdout, stderr } = spawnSync('bash', ['-e', '-o', 'pipefail', '-c', run], {
    cwd,
    encoding: 'utf8',
    env: {
      ...scratch.env,
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_BASE_REF: baseRef,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_OUTPUT: join(scratch.base, 'output'),
      RUNNER_TEMP: scratch.base,
    },
  });
  return { status, stdout, stderr, summary: existsSync(summary) && readFileSync(summary, 'utf8') };
}

/** A branch that made `change`, while main took a grant back. */
function branchBehindMain(change) {
  const scratch = new Scratch(allow('Bash(git push *)')).commit();
  scratch.git('branch', 'topic');
  scratch.write(allow()).commit().git('update-ref', 'refs/remotes/origin/main', 'main');
  scratch.git('checkout', '-q', 'topic');
  return scratch.write(change).commit();
}
const widening = () => branchBehindMain(allow('Bash(git push *)', 'Bash(npm publish)'));

describeOnPosix('bash', 'the GitHub action', () => {
  it('fails a pull request that widens, with a summary and an annotation', () => {
    const { status, stdout, summary } = runStep('diff', widening(), { baseRef: 'main' });
    assert.equal(status, 1);
    assert.match(stdout, /^::warning file=\.claude\/settings\.json,line=5,.*\n1 finding/);
    assert.match(summary, /Widened \(1\).*npm publish/s);
  });

  it('passes a branch that is only behind, which scan-fail-on does not', () => {
    const scratch = branchBehindMain({ 'README.md': 'x' });
    assert.equal(runStep('diff', scratch, { baseRef: 'main' }).status, 0);
    assert.equal(
      runStep('scan', scratch, { context: { 'inputs.scan-fail-on': 'high' } }).status,
      1,
    );
  });

  it('compares a push with the commit before it, and a new branch with the default one', () => {
    const scratch = widening().commit();
    const pushedOnto = (before) =>
      runStep('diff', scratch, {
        context: {
          'github.event.before': before,
          'github.event.repository.default_branch': 'main',
        },
      }).status;
    assert.equal(pushedOnto(scratch.git('rev-parse', 'HEAD~1').trim()), 0);
    assert.equal(pushedOnto('0'.repeat(40)), 1);
  });

  it('says what a shallow checkout lacks', () => {
    const scratch = widening();
    const cwd = join(scratch.base, 'shallow');
    scratch.git('clone', '-q', '--depth=1', pathToFileURL(scratch.project).href, cwd);
    const { status, stdout } = runStep('diff', scratch, { baseRef: 'main', cwd });
    assert.equal(status, 2);
    assert.match(stdout, /fetch-depth: 0/);
  });

  it('writes SARIF, and does not fail over the findings in it', () => {
    const scratch = widening();
    assert.equal(runStep('sarif', scratch).status, 0);
    const log = JSON.parse(readFileSync(join(scratch.base, 'grantwatch.sarif'), 'utf8'));
    assert.equal(log.runs[0].results.length, 2);
  });

  it('splices nothing into a script', () => {
    for (const { run = '' } of action.runs.steps) assert.doesNotMatch(run, /\$\{\{/);
    const context = { 'inputs.base': '$(touch ran)' };
    const { status, stderr } = runStep('diff', widening(), { context });
    assert.equal(status, 2);
    assert.match(stderr, /\$\(touch ran\)/);
  });
});

describe('the hook for pre-commit', () => {
  it('stops a commit that only deletes a file of deny rules', () => {
    const [{ entry, always_run: alwaysRuns }] = yamlIn('.pre-commit-hooks.yaml');
    const scratch = new Scratch({ [CLAUDE]: { permissions: { deny: ['Read(.env)'] } } }).commit();
    scratch.git('rm', '-q', CLAUDE);
    assert.deepEqual([alwaysRuns, scratch.run(entry.split(' ').slice(1)).code], [true, 1]);
  });
});
