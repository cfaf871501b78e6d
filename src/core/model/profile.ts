// The plain facts about an agent. The hazards, the gate and `mcp check` derive their lists from
// these, so a fact stands once. Every part is required: an agent that has none says so.
import type { Location, Machine } from './source.ts';

/** Where the files of one kind can be. */
export type Whereabouts = (machine: Machine) => Location[];

export interface Profile {
  id: string;
  name: string;
  /** The commands that start it. */
  programs: readonly string[];
  /** The arguments that start it with its prompts off, as `usesArguments` reads them. */
  promptsOff: readonly string[];
  /** One such launch, which is tried against every grant. */
  promptsOffExample: string | undefined;
  /** The arguments before a plugin or extension that it installs, as `usesArguments` reads them. */
  installsPlugin: readonly string[];
  /** The arguments that start it without its hooks, as `usesArguments` reads them. */
  hooksOff: readonly string[];
  /** The user's folder for it, where having one shows that it is in use. */
  home: ((machine: Machine) => string) | undefined;
  /** Its sources, by kind. */
  files: Readonly<Record<string, Whereabouts>>;
  /** The folders in which any file can steer it, as a hook's script does. */
  guardedFolders: readonly string[];
  /** The files that hold its login. */
  logins: (machine: Machine) => string[];
  servers: ServerFacts;
}

/** How an agent comes by MCP servers, besides the `mcp add` command that most have. */
export interface ServerFacts {
  /** The keys under which its files list them. */
  keys: readonly string[];
  /** The switch that starts all of a project's servers unasked. */
  approveAllKey?: string;
  /** The list of a project's servers that start unasked. */
  approveListKey?: string;
  /** The flag that takes a whole config, as JSON or as a file. */
  configFlag?: string;
  /** The flag that takes one server as JSON, with its `name`. */
  serverFlag?: string;
  /** An argument that sets a server's settings for one run. */
  override?: RegExp;
  /** Its `mcp add` takes `--scope` even after the server's own arguments. */
  takesScopeLast?: boolean;
}
