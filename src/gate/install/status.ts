// Whether each installed hook is live.
import { execFile } from 'node:child_process';
import { isSwitchedOn, turnsHooksOff } from '../../core/agents/own-hook.ts';
import { type GatedAgent, type GatedProfile, gatedProfiles } from '../../core/agents/profiles.ts';
import { shorten } from '../../core/base/paths.ts';
import { isPlugin } from '../../core/calls/hook.ts';
import { jsonc } from '../../core/formats/index.ts';
import type { Node } from '../../core/formats/tree.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import { type Source, type Spot, inProject } from '../../core/model/source.ts';
import { mask } from '../../core/secrets/mask.ts';
import type { Project } from '../../workspace/project.ts';
import { readText } from '../../workspace/text-file.ts';
import { SELF_TEST } from '../hook.ts';
import { commandIn, hookIn, shellFor, wrongShell } from './hook-command.ts';
import { hasLauncher } from './launcher.ts';
import { agentsOf } from './placements.ts';

export interface HookState {
  agent: GatedAgent;
  path: string;
  /** What would stop it. With none, it is live. */
  obstacles: string[];
  caveat?: string;
}

/** Our hook in one source, for one agent that loads it. */
interface Installed {
  profile: GatedProfile;
  source: Source;
  entry: Node;
}

const TEST_COMMAND = 'grantwatch gate mode off';
const TEST_MS = 20_000;

/** The hooks that apply in the project, and what is seen to stop them without running anything. */
export function installedHooks(project: Project, all: readonly Source[]): HookState[] {
  const sources = applying(all, project);
  return sources.flatMap(hooksIn).map((installed) => stateOf(installed, sources, project));
}

/** Also sends each hook, by the command in its file, a call that the gate must refuse. */
export function provenHooks(project: Project, all: readonly Source[]): Promise<HookState[]> {
  const sources = applying(all, project);
  const prove = async (installed: Installed): Promise<HookState> => {
    const state = stateOf(installed, sources, project);
    const canRun = hasLauncher(project.machine) && !wrongShell(installed.entry, project.machine);
    const failure = canRun ? await failureOf(installed, project) : undefined;
    if (failure !== undefined) {
      state.obstacles.push(`it did not refuse a test call: ${mask(failure)}`);
    }
    return state;
  };
  return Promise.all(sources.flatMap(hooksIn).map(prove));
}

const applying = (sources: readonly Source[], { root }: Project): Source[] =>
  sources.filter((source) => !source.optional && (!inProject(source) || source.folder === root));

function hooksIn(source: Source): Installed[] {
  const placement = gatedProfiles.find(({ id }) => id === source.agent.id)?.hook.placement;
  if (placement?.owner !== source.agent.id) return [];

  const isBeforeTool = ({ parent }: Node): boolean =>
    isPlugin(placement) || parent?.key?.toLowerCase() === placement.beforeTool.toLowerCase();
  const entry = source.ownHooks.find(isBeforeTool);
  return entry ? agentsOf(placement).map((profile) => ({ profile, source, entry })) : [];
}

function stateOf(installed: Installed, all: readonly Source[], project: Project): HookState {
  const { profile, source, entry } = installed;
  const { root, context, machine } = project;
  const sources = all.filter(({ agent }) => agent.id === profile.id);
  const at = (spot: Spot): string => whereOf(locate(spot, context));
  const obstacles: string[] = [];

  if (!hasLauncher(machine)) obstacles.push('the program is missing: run grantwatch gate install');

  const misfit = wrongShell(entry, machine);
  if (misfit) obstacles.push(misfit);

  const [problem] = source.problems;
  if (problem) obstacles.push(`${at({ source, span: problem.span })}: ${problem.message}`);

  for (const grant of sources.flatMap(({ grants }) => grants).filter(turnsHooksOff)) {
    const are = grant.ignored ? 'may be' : 'are';
    obstacles.push(`hooks ${are} switched off by ${grant.text} at ${at(grant)}`);
  }
  for (const name of profile.hook.offVariables.filter((each) => isSwitchedOn(machine.env[each]))) {
    obstacles.push(`hooks are switched off by ${name} in the environment`);
  }
  for (const { key } of hookIn(entry).children.filter(weakensHook)) {
    obstacles.push(`its "${key}" keeps it from judging every call`);
  }
  obstacles.push(...profile.hook.obstacles({ source, entry, sources, root, machine, readJson }));

  return {
    agent: profile.id,
    path: shorten(source.path, context),
    obstacles,
    caveat: profile.hook.caveat,
  };
}

/** With a condition it sees only some calls, and in the background it stops none. */
const weakensHook = ({ key = '', value }: Node): boolean =>
  key === 'if' || (key.startsWith('async') && value === true);

const readJson = (path: string): Node | undefined => jsonc.parse(readText(path)?.text ?? '').root;

/** A program that puts the test call to the hook, and what it is given on stdin. */
interface Trial {
  program: string;
  args: string[];
  input: string;
}

function trialOf({ profile, source, entry }: Installed, { root, machine }: Project): Trial {
  const { placement } = profile.hook;
  if (isPlugin(placement)) {
    const args = ['--input-type=module', '-e', placement.trial(TEST_COMMAND, SELF_TEST)];
    return { program: process.execPath, args, input: source.text };
  }

  const { program, flags } = shellFor(machine);
  const args = [...flags, commandIn(entry, machine) ?? ''];
  const event = profile.hook.dialect.shellEvent(TEST_COMMAND, root, SELF_TEST);
  return { program, args, input: JSON.stringify(event) };
}

/** Why the hook did not refuse the test call, if it did not. What runs is known to be our own. */
function failureOf(installed: Installed, project: Project): Promise<string | undefined> {
  const { program, args, input } = trialOf(installed, project);
  return new Promise((settle) => {
    // In the editor, our own runtime is Electron.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const options = { cwd: project.root, env, timeout: TEST_MS };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error && stdout.includes('"deny"')) settle(undefined);
      else settle(stderr.trim().split('\n')[0] || 'it gave no answer');
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}
