// The everyday uses of common programs. A word in braces stands for any, and ends the fixed part.
import { wordList } from '../base/collections.ts';
import type { ProjectFacts } from '../witness/project-facts.ts';

export interface EverydayTool {
  program: string;
  /** Whether the project uses it. That matters only under a grant that names no program. */
  isUsed(project: ProjectFacts): boolean;
  /** What follows the program. */
  uses(project: ProjectFacts): string[];
}

/** The names of scripts and targets that build, check or serve, and so `test:unit` too. */
const ORDINARY_TASK = /^(test|build|lint|check|type-?check|format|fmt|dev|start|e2e|coverage)\b/;
/** A word that sets such a task apart, as in `build:deploy`. */
const REACHES_OUT = /deploy|publish|release|prod|upload|push/;
const USUAL_TASKS = ['test', 'build', 'lint'];
const MOST_TASKS = 12;

/** Each package, with the command that it brings. */
const NODE_TOOLS = Object.entries({
  typescript: 'tsc',
  eslint: 'eslint',
  prettier: 'prettier',
  '@biomejs/biome': 'biome',
  vitest: 'vitest',
  jest: 'jest',
  mocha: 'mocha',
  '@playwright/test': 'playwright test',
  prisma: 'prisma generate',
});
const PYTHON_TOOLS = wordList('pytest ruff mypy pyright black flake8');

const list = (text: string): string[] => text.split(',').map((use) => use.trim());
const after = (lead: string, uses: string[]): string[] => uses.map((use) => `${lead} ${use}`);

/** The plainest names come first, so that they are the ones kept. */
function ordinaryTasks(names: string[]): string[] {
  const ordinary = names.filter((name) => ORDINARY_TASK.test(name) && !REACHES_OUT.test(name));
  return ordinary.sort((a, b) => a.length - b.length).slice(0, MOST_TASKS);
}

function scriptsOf({ scripts }: ProjectFacts): string[] {
  if (!scripts) return USUAL_TASKS;
  const staysHere = scripts.filter(([, command]) => !/\b(deploy|publish)\b/.test(command));
  return ordinaryTasks(staysHere.map(([name]) => name));
}

const nodeTools = (project: ProjectFacts): string[] =>
  NODE_TOOLS.filter(([name]) => project.hasPackage(name)).map(([, command]) => command);

const pythonTools = (project: ProjectFacts): string[] =>
  PYTHON_TOOLS.filter((name) => project.hasPythonPackage(name));

const always = (): boolean => true;
const never = (): boolean => false;
const having =
  (...files: string[]) =>
  (project: ProjectFacts): boolean =>
    project.has(...files);

const fixed = (program: string, isUsed: EverydayTool['isUsed'], uses: string): EverydayTool => ({
  program,
  isUsed,
  uses: () => list(uses),
});

const runningTasks = (program: string, ...files: string[]): EverydayTool => ({
  program,
  isUsed: having(...files),
  uses: (project) =>
    project.has(...files) ? ordinaryTasks(project.targetsOf(...files)) : USUAL_TASKS,
});

const python = (program: string): EverydayTool => ({
  program,
  isUsed: (project) => project.isPython,
  uses: (project) => after('-m', pythonTools(project)),
});

const usesBun = having('bun.lock', 'bun.lockb');
const usesNpm = (project: ProjectFacts): boolean =>
  project.has('package.json') && !project.has('pnpm-lock.yaml', 'yarn.lock') && !usesBun(project);
const COMPOSE_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
const COMPOSE_USES = 'ps, logs, build, up -d';

export const everydayTools = (): EverydayTool[] => [
  fixed(
    'git',
    always,
    `status, diff, log, show, add {.}, commit -m {message}, fetch, pull, push, push -u origin {topic},
     branch, checkout -b {topic}, checkout main, switch main, switch -c {topic}, merge {main},
     rebase {main}, revert {HEAD}, cherry-pick {topic}, restore --staged {.}, stash, stash pop,
     checkout {topic}, worktree add {../topic}, worktree list`,
  ),
  fixed(
    'gh',
    always,
    `pr view, pr list, pr diff, pr checks, pr create, issue view {1}, issue list, run list, run view`,
  ),
  {
    program: 'npm',
    isUsed: usesNpm,
    uses: (project) => [...list('install, ci, test'), ...after('run', scriptsOf(project))],
  },
  { program: 'npx', isUsed: usesNpm, uses: nodeTools },
  {
    program: 'pnpm',
    isUsed: having('pnpm-lock.yaml'),
    uses: (project) => [
      'install',
      ...scriptsOf(project),
      ...after('run', scriptsOf(project)),
      ...after('exec', nodeTools(project)),
    ],
  },
  {
    program: 'yarn',
    isUsed: having('yarn.lock'),
    uses: (project) => ['install', ...scriptsOf(project), ...after('run', scriptsOf(project))],
  },
  {
    program: 'bun',
    isUsed: usesBun,
    uses: (project) => [...list('install, test'), ...after('run', scriptsOf(project))],
  },
  { program: 'bunx', isUsed: usesBun, uses: nodeTools },
  fixed('node', never, '--test, --check {index.js}'),
  fixed('deno', having('deno.json', 'deno.jsonc'), 'test, lint, fmt, check'),
  python('python'),
  python('python3'),
  {
    program: 'uv',
    isUsed: having('uv.lock'),
    uses: (project) => [...list('sync, lock'), ...after('run', pythonTools(project))],
  },
  {
    program: 'poetry',
    isUsed: having('poetry.lock'),
    uses: (project) => [...list('install, lock'), ...after('run', pythonTools(project))],
  },
  fixed('pytest', (project) => project.hasPythonPackage('pytest'), '{tests}'),
  fixed('ruff', (project) => project.hasPythonPackage('ruff'), 'check, format'),
  fixed('pip', never, 'list, show {pip}, freeze'),
  fixed('cargo', having('Cargo.toml'), 'build, check, test, clippy, fmt'),
  fixed('go', having('go.mod'), 'build, test, vet, fmt, mod tidy'),
  fixed('dotnet', having('global.json'), 'build, test, restore, format'),
  fixed('mvn', having('pom.xml'), 'compile, test, package, verify'),
  fixed('gradle', never, 'build, test, check'),
  fixed('./gradlew', having('gradlew'), 'build, test, check'),
  fixed('swift', having('Package.swift'), 'build, test'),
  fixed('bundle', having('Gemfile'), 'install, exec rspec, exec rubocop'),
  fixed('composer', having('composer.json'), 'install, validate'),
  runningTasks('make', 'Makefile'),
  runningTasks('just', 'justfile', 'Justfile'),
  {
    program: 'docker',
    isUsed: having('Dockerfile', ...COMPOSE_FILES),
    uses: () => [
      ...list('ps, images, logs {app}, build {.}'),
      ...after('compose', list(COMPOSE_USES)),
    ],
  },
  fixed('docker-compose', never, COMPOSE_USES),
  fixed('kubectl', never, 'get pods, describe pod {app}, logs {app}'),
  fixed('helm', never, 'list, lint, template {.}'),
  fixed('terraform', never, 'init, fmt, validate, plan'),
  fixed('mkdir', always, '-p {docs}'),
  fixed('chmod', always, '+x {run.sh}'),
];

/** Everyday work for whoever granted that very subcommand, but not for all who use the program. */
export const subcommandUses = (): string[] =>
  list(`git branch {topic}, git switch {topic}, git reset --soft {HEAD~1}, git rm {notes.md},
        gh api {user}`);

/** The sites whose pages the work on such a project reads. */
export function everydayHosts(project: ProjectFacts): string[] {
  const hosts = ['github.com', 'raw.githubusercontent.com'];
  if (project.has('package.json')) hosts.push('www.npmjs.com', 'developer.mozilla.org');
  if (project.isPython) hosts.push('pypi.org', 'docs.python.org');
  if (project.has('Cargo.toml')) hosts.push('docs.rs', 'doc.rust-lang.org');
  if (project.has('go.mod')) hosts.push('pkg.go.dev');
  return hosts;
}
