// Where each agent's hook goes, and how it is written there.
import { type GatedAgent, hookCommands } from '../../core/agents/own-hook.ts';
import type { Plain } from '../../core/formats/tree.ts';
import { folderFrom } from '../../core/model/folders.ts';
import type { Machine } from '../../core/model/source.ts';
import { MAX_TIMEOUT } from '../settings.ts';

export type Reach = 'local' | 'shared' | 'user';

export interface Placement {
  /** VS Code and Copilot CLI share one file. */
  agents: GatedAgent[];
  paths(machine: Machine): Record<Reach, string>;
  /** By event. */
  hooks(command: Record<'posix' | 'windows', string>, machine: Machine): Record<string, Plain>;
  /** The file holds nothing but our hooks, and is made read-only. */
  whollyOurs?: boolean;
}

/** Longer than the gate ever waits for a person, since an agent takes a timeout for a yes. */
const SECONDS = MAX_TIMEOUT + 60;

const group = (hook: Record<string, Plain>): Plain => ({ hooks: [{ type: 'command', ...hook }] });
const native = (
  { posix, windows }: Record<'posix' | 'windows', string>,
  { platform }: Machine,
): string => (platform === 'win32' ? windows : posix);
const inProject = (path: string, user: string): Record<Reach, string> => ({
  local: path,
  shared: path,
  user,
});

export const PLACEMENTS: Placement[] = [
  {
    agents: ['claude'],
    paths: (machine) => ({
      local: '.claude/settings.local.json',
      shared: '.claude/settings.json',
      user: `${folderFrom(machine, 'CLAUDE_CONFIG_DIR', '.claude')}/settings.json`,
    }),
    // Claude Code runs hooks in a POSIX shell on Windows too.
    hooks: ({ posix: command }) => ({
      PreToolUse: group({ command, timeout: SECONDS, onFailure: 'block' }),
      Stop: group({ command, timeout: 60 }),
    }),
  },
  {
    agents: ['codex'],
    paths: (machine) =>
      inProject('.codex/hooks.json', `${folderFrom(machine, 'CODEX_HOME', '.codex')}/hooks.json`),
    hooks: (both, machine) => ({
      PreToolUse: group({ command: native(both, machine), timeout: SECONDS, onFailure: 'block' }),
      Stop: group({ command: native(both, machine), timeout: 60 }),
    }),
  },
  {
    agents: ['gemini'],
    paths: (machine) =>
      inProject(
        '.gemini/settings.json',
        `${folderFrom(machine, 'GEMINI_CLI_HOME', '.')}/.gemini/settings.json`,
      ),
    hooks: (both, machine) =>
      Object.fromEntries(
        ['BeforeTool', 'AfterAgent'].map((event) => [
          event,
          group({ name: 'grantwatch', command: native(both, machine), timeout: SECONDS * 1000 }),
        ]),
      ),
  },
  {
    agents: ['copilot', 'vscode'],
    paths: (machine) =>
      inProject(
        '.github/hooks/grantwatch.json',
        `${folderFrom(machine, 'COPILOT_HOME', '.copilot')}/hooks/grantwatch.json`,
      ),
    hooks: ({ posix: bash, windows: powershell }) =>
      Object.fromEntries(
        ['preToolUse', 'agentStop'].map((event) => [
          event,
          { type: 'command', bash, powershell, timeoutSec: SECONDS },
        ]),
      ),
    whollyOurs: true,
  },
];

export const hooksOf = (
  placement: Placement,
  reach: Reach,
  machine: Machine,
): Record<string, Plain> =>
  placement.hooks(hookCommands(placement.agents[0] as GatedAgent, reach === 'shared'), machine);

export const INSTRUCTION_PATHS: Partial<Record<GatedAgent, string>> = {
  claude: '.claude/rules/grantwatch.md',
  copilot: '.github/instructions/grantwatch.instructions.md',
};

export const INSTRUCTIONS = `---
applyTo: "**"
---

# The Grantwatch gate

A hook checks your tool calls in this project. It asks a person before a call that cannot be undone, widens your permissions, or adds an MCP server.

- If it refuses a call, do not look for another way to the same end. Say what you need and why, and let the user decide.
- Change permission files with your edit tool, not from the shell, so that the change can be shown.
- Leave its hooks, \`~/.grantwatch\` and the MCP allowlist alone.
`;
