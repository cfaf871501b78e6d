import { type GatedAgent, GATED_AGENTS } from '../core/agents/profiles.ts';
import type { Reach } from '../core/calls/hook.ts';
import { mask } from '../core/secrets/mask.ts';
import { agentsInUse, installGate } from '../gate/install/install.ts';
import { type HookState, provenHooks } from '../gate/install/status.ts';
import {
  type Remaining,
  remainingInstalls,
  uninstallGate,
  uninstallNotes,
} from '../gate/install/uninstall.ts';
import { readDemands } from '../gate/judge/demands/read.ts';
import { gateSettings } from '../gate/settings.ts';
import { trustedPatterns } from '../gate/trust.ts';
import { UserError } from '../workspace/errors.ts';
import { type Command, type Flag, type Input, TEXT_OR_JSON, checkChoice } from './command.ts';
import { demandLines, demandsJson } from './gate-demands.ts';
import { warnOfOldCopy } from './gate-settings.ts';
import { phoneStatus } from './phone-standing.ts';
import { programFolder } from './program-folder.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';

const WHERE: Record<string, Flag> = {
  agent: {
    value: 'ID',
    choices: GATED_AGENTS,
    repeated: 'all',
    help: `One of ${GATED_AGENTS.join(', ')}. May be repeated`,
  },
  user: { help: 'For all your projects, not just this one' },
  ...TEXT_OR_JSON,
};
const ADVICE: Record<Reach, string[]> = {
  user: [],
  shared: ['Commit these files to share the gate.'],
  local: [
    'Do not commit these hooks: they refuse every call where Grantwatch is missing. For a team, use --shared.',
  ],
};

const chosenAgents = (input: Input): GatedAgent[] | undefined =>
  input.has('agent') ? (input.values('agent') as GatedAgent[]) : undefined;

function reachOf(input: Input): Reach {
  if (input.has('user') && input.has('shared')) {
    throw new UserError('--shared is for a project, and does not go with --user.');
  }
  if (input.has('user')) return 'user';
  return input.has('shared') ? 'shared' : 'local';
}

function nothingRemoved(input: Input, { unread }: Remaining): string {
  if (unread.length > 0) return 'Nothing was removed.';
  const whose = input.has('agent') ? ` for ${input.values('agent').join(', ')}` : '';
  const where = input.has('user') ? 'for the user' : 'in this project';
  return `The gate${whose} is not installed ${where}.`;
}

const isLive = ({ obstacles }: HookState): boolean => obstacles.length === 0;

function describeHook(hook: HookState): string[] {
  const state = isLive(hook) ? 'live' : 'not live';
  const heading = `${hook.agent.padEnd(9)}${state.padEnd(10)}${hook.path}`;
  const notes = hook.caveat ? [...hook.obstacles, hook.caveat] : hook.obstacles;
  return [heading, ...notes.map((text) => `  ${text}`)];
}

export const gateCommands: Command[] = [
  {
    name: 'hook',
    operands: 'AGENT',
    summary: 'The gate. An agent starts it, with its hook event on stdin',
    flags: {},
    // `bin.ts` hands every real call to the hook's own bundle.
    run({ operands: [agent = ''] }: Input): number {
      checkChoice('The agent', agent, GATED_AGENTS);
      return 2;
    },
  },
  {
    name: 'gate install',
    summary: 'Add the gate to the agents in use',
    flags: {
      ...WHERE,
      shared: {
        help: 'Write a version to commit, which passes for a teammate who lacks Grantwatch',
      },
    },
    async run(input: Input): Promise<number> {
      const reach = reachOf(input);
      const project = projectFor(input);
      const agents = chosenAgents(input) ?? agentsInUse(project);
      if (agents.length === 0) {
        throw new UserError('No agent seems to be in use here. Name one with --agent.');
      }

      const files = await installGate(project, agents, reach, programFolder());
      return printResult(input, { files }, [
        ...files.map((path) => `Installed ${path}`),
        ...ADVICE[reach],
        'Restart your agents, then check with: grantwatch gate status',
      ]);
    },
  },
  {
    name: 'gate uninstall',
    summary: 'Take the gate out again',
    flags: WHERE,
    run(input: Input): number {
      const project = projectFor(input);
      const agents = chosenAgents(input) ?? GATED_AGENTS;
      const { files, leftEmpty, alsoLost } = uninstallGate(project, agents, input.has('user'));
      const remaining = remainingInstalls(project);

      const lines = files.map((path) => `Removed the gate from ${path}`);
      lines.push(...alsoLost.map((name) => `${name} shares these hooks, and lost them too.`));
      if (files.length === 0) lines.push(nothingRemoved(input, remaining));
      const json = { files, remaining: remaining.installed, unread: remaining.unread };
      return printResult(input, json, [...lines, ...uninstallNotes(leftEmpty, remaining)]);
    },
  },
  {
    name: 'gate status',
    summary: 'Prove that each installed hook is live; exits 1 if one is not, or none is there',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const project = projectFor(input);
      const { home } = project.machine;
      const { mode, timeout } = gateSettings(home);
      const trusted = trustedPatterns({ home, folder: project.root }).map(mask);
      const demands = await readDemands({ ...project.machine, folder: project.root });
      const trustLines = trusted.map((pattern) => `Trusted here: ${pattern}`);
      const phones = await phoneStatus(home);
      const settingLines = [...phones.lines, ...trustLines, ...demandLines(demands)];
      const hooks = await provenHooks(project, project.read());
      const json = {
        mode,
        timeout,
        trusted,
        enforced: demandsJson(demands),
        phones: phones.json,
        hooks: hooks.map((hook) => ({ ...hook, live: isLive(hook) })),
      };
      if (hooks.length === 0) {
        printResult(input, json, [
          'The gate is not installed here. Run: grantwatch gate install',
          ...settingLines,
        ]);
        return 1;
      }

      const footer = `Mode: ${mode}. A call waits ${timeout} s for a person.`;
      printResult(input, json, [...hooks.flatMap(describeHook), footer, ...settingLines]);
      warnOfOldCopy();
      return hooks.every(isLive) ? 0 : 1;
    },
  },
];
