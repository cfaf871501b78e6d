import type { Place } from '../base/paths.ts';
import type { Machine } from './source.ts';

/** Something that an agent may try. */
export type Action =
  | { kind: 'shell'; command: string }
  | { kind: 'read' | 'edit'; path: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'mcp'; server: string; tool: string };

/** A place, with what can move agents' folders from where they usually are. */
export type Site = Place & Partial<Pick<Machine, 'env' | 'editorFolder'>>;

const NO_VARIABLES = {};

export function machineOf({ platform, home, env = NO_VARIABLES, editorFolder }: Site): Machine {
  return { platform, home, env, editorFolder };
}

/** What the risk of an action depends on. */
export interface Surroundings extends Site {
  /** The user's own dangerous commands. */
  extraDangerousCommands: readonly string[];
}

export const shell = (command: string): Action => ({ kind: 'shell', command });

/** The action in a few words. Not masked. */
export function describeAction(action: Action): string {
  switch (action.kind) {
    case 'shell':
      return action.command;
    case 'fetch':
      return `fetch ${action.url}`;
    case 'mcp':
      return `${action.tool} of the MCP server ${action.server}`;
    default:
      return `${action.kind} ${action.path}`;
  }
}
