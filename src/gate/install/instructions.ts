import type { Placement } from '../../core/calls/hook.ts';
import { readText } from '../../workspace/text-file.ts';
import { agentsOf } from './placements.ts';

/** What `gate install --shared` tells the models of a project. */
export const INSTRUCTIONS = `---
applyTo: "**"
---

# The Grantwatch gate

A hook checks your tool calls in this project. It asks a person before a call that cannot be undone, widens your permissions, or adds an MCP server.

- If it refuses a call, do not look for another way to the same end. Say what you need and why, and let the user decide.
- Change permission files with your edit tool, not from the shell, so that the change can be shown.
- Leave its hooks, \`~/.grantwatch\` and the MCP allowlist alone.
`;

export const instructionFiles = (root: string, placement: Placement): string[] =>
  agentsOf(placement)
    .flatMap(({ hook }) => hook.instructionFile ?? [])
    .map((path) => `${root}/${path}`);

export const isOurInstruction = (path: string): boolean =>
  readText(path)?.text.replaceAll('\r\n', '\n') === INSTRUCTIONS;
