// From an agent's event to the call that it tells of.
import { type Call, type Fields, fieldsOf } from '../calls/call.ts';
import { type Effects, type ToolReader, appliesPatch } from '../calls/tools.ts';
import type { Action } from '../model/action.ts';
import { type GatedProfile, gatedProfiles } from './profiles.ts';

/** The two usual names of an MCP tool: `mcp__SERVER__TOOL` and `mcp_SERVER_TOOL`. */
const MCP_NAMES = [/^mcp__(.+?)__(.+)$/, /^mcp_([^_]+)_(.+)$/];

/** Where agents load the same hook file, only the event tells which of them calls. */
export function senderOf(event: Fields, named: GatedProfile): GatedProfile {
  const sharing = gatedProfiles.filter(
    ({ hook }) => hook.placement === named.hook.placement || hook.runsHooksOf === named.id,
  );
  return sharing.find(({ hook }) => hook.dialect.isOwnEvent?.(event)) ?? named;
}

export function callOf(event: Fields, sender: GatedProfile, cwd: string): Call {
  const { tool, input, session, server, isMcp } = sender.hook.dialect.toolUse(event);
  const effects = isMcp
    ? { actions: mcpActions(tool, server), writes: [] }
    : effectsOf(tool, input, server, sender);
  const typesUnseen = !sender.hook.firesOnTyping;
  return { agent: sender, tool, input, session, cwd, typesUnseen, ...effects };
}

export function effectsOf(
  tool: string,
  input: unknown,
  server?: string,
  sender?: GatedProfile,
): Effects {
  // Copilot passes a patch as bare text, and under Claude Code's name for the tool.
  if (typeof input === 'string' && input.includes('*** Begin Patch')) {
    return effectsBy(appliesPatch, { input });
  }
  const reader = readerOf(tool, sender);
  if (reader) return effectsBy(reader, fieldsOf(input, 'the input of the tool'));
  return { actions: mcpActions(tool, server), writes: [] };
}

/** Every agent's tools count, since agents run each other's hook files under their own names. */
function readerOf(tool: string, sender: GatedProfile | undefined): ToolReader | undefined {
  const candidates = sender ? [sender, ...gatedProfiles] : gatedProfiles;
  return candidates.find(({ hook }) => Object.hasOwn(hook.tools, tool))?.hook.tools[tool];
}

function effectsBy(reader: ToolReader, input: Fields): Effects {
  const { actions = [], writes = [], ...rest } = reader(input);
  const edits = writes.map(({ path }): Action => ({ kind: 'edit', path }));
  return { actions: [...actions, ...edits], writes, ...rest };
}

function mcpActions(name: string, server: string | undefined): Action[] {
  for (const form of MCP_NAMES) {
    const [, named, tool] = form.exec(name) ?? [];
    if (named && tool) return [{ kind: 'mcp', server: named, tool }];
  }
  return server === undefined ? [] : [{ kind: 'mcp', server, tool: name }];
}
