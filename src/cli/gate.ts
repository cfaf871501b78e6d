import { GATED_AGENTS, type GatedAgent } from '../core/agents/own-hook.ts';
import { agentsInUse, installGate, uninstallGate } from '../gate/install/install.ts';
import { isLauncherOld } from '../gate/install/launcher.ts';
import { provenHooks } from '../gate/install/status.ts';
import { describeEntry, readLog } from '../gate/log.ts';
import { MAX_TIMEOUT, MODES, changeGateSettings, gateSettings } from '../gate/settings.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine } from '../workspace/machine.ts';
import { type Command, type Flag, type Input, TEXT_OR_JSON, checkChoice } from './command.ts';
import { programFolder } from './program-folder.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

const WHERE: Record<string, Flag> = {
  agent: { value: 'ID', choices: GATED_AGENTS, help: `One of ${GATED_AGENTS.join(', ')}` },
  user: { help: 'For all your projects, not just this one' },
  ...TEXT_OR_JSON,
};
const SHOWN = 50;

const chosenAgent = (input: Input): GatedAgent[] | undefined =>
  input.has('agent') ? [input.value('agent') as GatedAgent] : undefined;

export const gateCommands: Command[] = [
  {
    name: 'hook',
    operands: 'AGENT',
    summary: 'The gate. An agent starts it, with its hook event on stdin',
    flags: {},
    // `bin.ts` hands every real call to the hook's own bundle.
    run: ({ operands: [agent = ''] }) => (checkChoice('The agent', agent, GATED_AGENTS), 2),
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
      if (input.has('user') && input.has('shared')) {
        throw new UserError('--shared is for a project, and does not go with --user.');
      }
      const project = projectFor(input);
      const agents = chosenAgent(input) ?? agentsInUse(project);
      if (agents.length === 0) {
        throw new UserError('No agent seems to be in use here. Name one with --agent.');
      }
      const reach = input.has('user') ? 'user' : input.has('shared') ? 'shared' : 'local';
      const files = await installGate(project, agents, reach, programFolder());
      const advice = {
        user: [],
        shared: ['Commit these files to share the gate.'],
        local: [
          'Do not commit these hooks: they refuse every call where Grantwatch is missing. For a team, use --shared.',
        ],
      }[reach];
      return printResult(input, { files }, [
        ...files.map((path) => `Installed ${path}`),
        ...advice,
        'Restart your agents, then check with: grantwatch gate status',
      ]);
    },
  },
  {
    name: 'gate uninstall',
    summary: 'Take the gate out again',
    flags: WHERE,
    run(input: Input): number {
      const files = uninstallGate(
        projectFor(input),
        chosenAgent(input) ?? GATED_AGENTS,
        input.has('user'),
      );
      return printResult(
        input,
        { files },
        files.length > 0
          ? files.map((path) => `Removed the gate from ${path}`)
          : [
              `The gate is not installed ${input.has('user') ? 'for the user' : 'in this project'}.`,
            ],
      );
    },
  },
  {
    name: 'gate status',
    summary: 'Prove that each installed hook is live; exits 1 if one is not, or none is there',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const project = projectFor(input);
      const { mode, timeout } = gateSettings(project.machine.home);
      const hooks = (await provenHooks(project, project.read())).map((hook) => ({
        ...hook,
        live: hook.obstacles.length === 0,
      }));
      const lines = hooks.flatMap(({ agent, path, live, obstacles }) => [
        `${agent.padEnd(9)}${live ? 'live    ' : 'not live'}  ${path}`,
        ...obstacles.map((text) => `  ${text}`),
      ]);
      printResult(
        input,
        { mode, timeout, hooks },
        hooks.length > 0
          ? [...lines, `Mode: ${mode}. A call waits ${timeout} s for a person.`]
          : ['The gate is not installed here. Run: grantwatch gate install'],
      );
      if (hooks.length > 0 && isLauncherOld(project.machine)) {
        tell(
          'The hooks run a copy of an earlier Grantwatch. To update it, run gate install again.',
        );
      }
      return hooks.length > 0 && hooks.every(({ live }) => live) ? 0 : 1;
    },
  },
  {
    name: 'gate log',
    summary: 'Show the calls that were held or denied',
    flags: { all: { help: `Not just the last ${SHOWN}` }, ...TEXT_OR_JSON },
    run(input: Input): number {
      const entries = readLog(thisMachine().home).slice(input.has('all') ? 0 : -SHOWN);
      return printResult(
        input,
        { entries },
        entries.length > 0 ? entries.flatMap(describeEntry) : ['No call has been held or denied.'],
      );
    },
  },
  {
    name: 'gate mode',
    operands: MODES.join('|'),
    summary: 'Choose which calls need a person',
    flags: TEXT_OR_JSON,
    run(input: Input): number {
      const mode = checkChoice('The mode', input.operands[0] ?? '', MODES);
      changeGateSettings(thisMachine().home, { mode });
      return printResult(input, { mode }, [`The gate's mode is ${mode}.`]);
    },
  },
  {
    name: 'gate timeout',
    operands: 'SECONDS',
    summary: 'Choose how long a call waits for a person',
    flags: TEXT_OR_JSON,
    run(input: Input): number {
      const timeout = Number(input.operands[0]);
      if (!Number.isInteger(timeout) || timeout < 1 || timeout > MAX_TIMEOUT) {
        throw new UserError(
          `The timeout must be a whole number of seconds from 1 to ${MAX_TIMEOUT}.`,
        );
      }
      changeGateSettings(thisMachine().home, { timeout });
      return printResult(input, { timeout }, [`A call waits ${timeout} s for a person.`]);
    },
  },
];
