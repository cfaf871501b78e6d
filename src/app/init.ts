// Sets a repository up for a team. Each step can be taken alone, and again.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { allowlistAmong } from '../core/agents/grantwatch/allowlist.ts';
import { ALLOWLIST_PATHS, CONFIG_PATH } from '../core/agents/grantwatch/profile.ts';
import { unique } from '../core/base/collections.ts';
import { below, contains } from '../core/base/paths.ts';
import { finish } from '../core/base/steps.ts';
import type { Finding } from '../core/rules/results.ts';
import { CHECKS, hookPath, installCommitHook } from '../gate/install/commit-hook.ts';
import { installLauncher } from '../gate/install/launcher.ts';
import { UserError, isForUser } from '../workspace/errors.ts';
import { Git } from '../workspace/git.ts';
import { type Project, openProject } from '../workspace/project.ts';
import { acceptToday, findingsToday } from './accept-today.ts';
import { allowMcp, unlistedServers } from './mcp-allow.ts';
import { checkMcp } from './mcp-check.ts';
import { type ProtectPlan, agentsToProtect, applyProtect, planProtect } from './protect.ts';
import { configToChange, openTeamProject } from './team-project.ts';
import { checkAction, existingWorkflow, writeWorkflow } from './workflow.ts';

const HOOK_MANAGERS = ['.husky', 'lefthook.yml', '.lefthook.yml', '.pre-commit-config.yaml'];

export interface Steps {
  accept: boolean;
  protections: string[];
  allowlist: boolean;
  hook: boolean;
  /** The action that the workflow is to use. */
  workflow?: string;
}

export interface Outcome {
  accepted: Finding[];
  /** How many acceptances went, since they matched nothing any more. */
  dropped: number;
  /** As it was applied. */
  protectPlan?: ProtectPlan;
  listed: string[];
  hook?: {
    path: string;
    /** The settings of a tool that may replace the hook. */
    manager?: string;
    /** There is an allowlist, but its check fails today and so would stop every commit. */
    skipsServers: boolean;
  };
  workflow?: { path: string; isNew: boolean };
  /** The files that were written, relative to the project. */
  toCommit: string[];
  /** Those that were written too, but that git ignores. */
  ignored: string[];
  /** Why a step, or a part of one, was not taken. */
  failures: string[];
}

/** Refuses what can be told to fail before anything is written. */
export function checkSteps(project: Project, { hook, workflow }: Partial<Steps>): void {
  configToChange(project);
  if (workflow !== undefined) checkAction(workflow);
  if ((hook || workflow !== undefined) && !project.repository) {
    throw new UserError(
      `A hook or a workflow needs a git repository, and ${project.root} is in none.`,
    );
  }
}

/** `programFolder` holds this program, of which the hook runs a copy. */
export async function init(
  project: Project,
  steps: Steps,
  programFolder: string,
): Promise<Outcome> {
  checkSteps(project, steps);
  const setup = new Setup(project);
  const { workflow } = steps;
  if (steps.protections.length > 0) await setup.attempt(() => setup.protect(steps.protections));
  if (steps.allowlist) await setup.attempt(() => setup.listServers());
  if (steps.hook) await setup.attempt(() => setup.installHook(programFolder));
  if (workflow !== undefined) await setup.attempt(() => setup.addWorkflow(workflow));
  // Last, since guards and an allowlist change what is found.
  if (steps.accept) await setup.attempt(() => setup.acceptFindings());
  return setup.outcome();
}

class Setup {
  private readonly written: string[] = [];
  private readonly done: Omit<Outcome, 'toCommit' | 'ignored'> = {
    accepted: [],
    dropped: 0,
    listed: [],
    failures: [],
  };

  constructor(private readonly project: Project) {}

  /** A step that fails stops no other. */
  async attempt(step: () => unknown, lead = ''): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!isForUser(error)) throw error;
      this.done.failures.push(lead + error.message);
    }
  }

  protect(names: readonly string[]): void {
    // A guard may have to go into a file that git ignores, so here every file counts.
    const project = openProject(this.project.root, this.project.machine);
    const input = { context: project.context, sources: project.read() };
    const plan = finish(planProtect(input, { names, agents: agentsToProtect(project) }));
    applyProtect(plan);
    this.done.protectPlan = plan;
    this.done.failures.push(...plan.refusals);
    this.written.push(...plan.fixes.map(({ source }) => source.path));
  }

  async listServers(): Promise<void> {
    const project = await this.reopened();
    const shared = project.read();
    for (const name of unlistedServers(shared, project.root)) {
      await this.attempt(() => {
        allowMcp(project, name, ({ path }) => shared.some((source) => source.path === path));
        this.done.listed.push(name);
        this.written.push(`${project.root}/${ALLOWLIST_PATHS[0]}`);
      }, `${name} is not on the allowlist. `);
    }
  }

  async installHook(programFolder: string): Promise<void> {
    const project = await this.reopened();
    const { root, repository = root } = project;
    const path = await hookPath(project);
    const isGits = path.includes('/.git/');
    if (!isGits && !contains(repository, path)) {
      throw new UserError(
        `${path} may serve other repositories too, so it was left alone. Make it run: grantwatch ${CHECKS.widenings.command}`,
      );
    }

    await installLauncher(project.machine, programFolder);
    await installCommitHook(project, CHECKS.widenings);
    const hasAllowlist = allowlistAmong(project.read(), root) !== undefined;
    const skipsServers = hasAllowlist && !(await checkMcp(project, { staged: false })).passes;
    // This one comes to run first, so that one `accept` takes a new server with its listing.
    if (hasAllowlist && !skipsServers) {
      await installCommitHook(project, { ...CHECKS.servers, quiet: true });
    }

    const manager = HOOK_MANAGERS.find((name) => existsSync(`${repository}/${name}`));
    this.done.hook = { path, manager: isGits ? manager : undefined, skipsServers };
    if (!isGits) this.written.push(path);
  }

  addWorkflow(action: string): void {
    const existing = existingWorkflow(this.project);
    const path = existing ?? writeWorkflow(this.project, action);
    this.done.workflow = { path, isNew: existing === undefined };
    if (existing === undefined) this.written.push(path);
  }

  async acceptFindings(): Promise<void> {
    const project = await this.reopened();
    const before = configToChange(project).text;
    const today = await findingsToday(project);
    this.done.dropped = acceptToday(project, today);
    this.done.accepted = today.open;
    if (configToChange(project).text !== before) {
      this.written.push(`${project.root}/${CONFIG_PATH}`);
    }
  }

  async outcome(): Promise<Outcome> {
    const { root, repository } = this.project;
    const inRepository = unique(this.written).filter((path) => below(repository ?? root, path));
    const paths = inRepository.map((path) => relative(root, path).replaceAll('\\', '/'));
    const ignored = repository ? await new Git(root).ignored(paths) : new Set<string>();
    const toCommit = paths.filter((path) => !ignored.has(path));
    return { ...this.done, toCommit, ignored: [...ignored] };
  }

  /** With the files that the steps before have made. */
  private reopened(): Promise<Project> {
    return openTeamProject(this.project.root, this.project.machine);
  }
}
