// What the gate has to know about an agent. Every part is required.
import type { Node, Plain, Scalar } from '../formats/tree.ts';
import type { Profile } from '../model/profile.ts';
import type { Machine, Source } from '../model/source.ts';
import type { Dialect } from './dialect.ts';
import type { ToolReader } from './tools.ts';

export interface Hook {
  dialect: Dialect;
  /** Its tools, by the name that its events give them. */
  tools: Readonly<Record<string, ToolReader>>;
  placement: Placement;
  /** The id of another agent whose hooks it also starts, with its own events. */
  runsHooksOf?: string;
  /** What `gate status` cannot prove about it. */
  caveat?: string;
  /** The file of a project in which `gate install --shared` tells its model about the gate. */
  instructionFile: string | undefined;
  /** Its switches and lists, each with the value that keeps the gate from running. */
  offSwitches: Readonly<Record<string, Scalar>>;
  /** The variables that keep it from running any hook, in its settings or its environment. */
  offVariables: readonly string[];
  /** Whether a hook hears of what it types into a program that is running. */
  firesOnTyping: boolean;
  /** The keys that lead to settings which decide whether a hook is loaded or trusted. */
  wiring: readonly (readonly string[])[];
  /** The file that lists the folders in which it runs hooks, where that is no source. */
  trustFile: ((machine: Machine) => string) | undefined;
  /** What, in this agent alone, keeps an installed hook from running. */
  obstacles(installed: InstalledHook): string[];
}

/** A profile, with its hook if the gate can be installed in that agent. */
export interface FullProfile extends Profile {
  hook: Hook | undefined;
}

export type Reach = 'local' | 'shared' | 'user';

/** For sh, for PowerShell, and for either of them. */
export type CommandForm = 'posix' | 'windows' | 'either';

/** The command that calls the gate, in each form. */
export interface HookCommand extends Record<CommandForm, string> {
  /** It is to be committed, and so may run on any system. */
  isShared: boolean;
}

/** Where a hook goes, and how it is written there. Several agents can share one. */
export type Placement = ListPlacement | PluginPlacement;

interface Placed {
  /** The id of the agent whose source the file is, and that the hook's command names. */
  owner: string;
  paths(machine: Machine): Record<Reach, string>;
  /** The file holds nothing but our hooks, and is made read-only. */
  whollyOurs: boolean;
}

/** The gate is a file of code. */
export interface PluginPlacement extends Placed {
  plugin(isShared: boolean): string;
  /** A Node module that puts a command to the plugin on its stdin. It prints `"deny"` if so. */
  trial(command: string, session: string): string;
}

export const isPlugin = (placement: Placement): placement is PluginPlacement =>
  'plugin' in placement;

/** The gate is an entry in the lists of a settings file. */
export interface ListPlacement extends Placed {
  /** The event that comes before each tool call. */
  beforeTool: string;
  /** What to add to each event's list. */
  entries(command: HookCommand, machine: Machine): Record<string, Plain>;
  /** The file is not loaded without `"version": 1`. */
  needsVersion?: boolean;
}

export interface InstalledHook {
  source: Source;
  /** Our entry in the list of the event before a tool call. */
  entry: Node;
  /** The agent's own sources that apply in the project. */
  sources: readonly Source[];
  root: string;
  machine: Machine;
  readJson(path: string): Node | undefined;
}

/** The most seconds that the gate waits for a person. */
export const MAX_WAIT = 600;

/** The seconds that an agent must wait for the gate, since it takes a timeout for a yes. */
export const HOOK_TIMEOUT = MAX_WAIT + 60;

/** A hook in the group that most agents want around it. */
export const hookGroup = (fields: Record<string, Plain>): Plain => ({
  hooks: [{ type: 'command', ...fields }],
});

/** For an agent that takes one command. On Windows its shell may be PowerShell or Git Bash. */
export const soleCommand = (command: HookCommand, { platform }: Machine): string =>
  command.isShared || platform === 'win32' ? command.either : command.posix;

/** The entries of Claude Code, which Codex has adopted. */
export const usualEntries = (commands: Record<string, string>): Record<string, Plain> => ({
  PreToolUse: hookGroup({ ...commands, timeout: HOOK_TIMEOUT, onFailure: 'block' }),
  Stop: hookGroup({ ...commands, timeout: 60 }),
});
