import type { GatedAgent } from '../../core/agents/own-hook.ts';
import type { Fields } from '../../core/calls/call.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import type { Dialect } from './dialect.ts';
import { gemini } from './gemini.ts';
import { vscode } from './vscode.ts';

const DIALECTS: Record<GatedAgent, Dialect> = { claude, codex, gemini, vscode, copilot };

/** VS Code and Copilot CLI read the same hook files, and only the event tells which of them calls. */
export function dialectFor(agent: GatedAgent, event: Fields): Dialect {
  if (agent !== 'vscode' && agent !== 'copilot') return DIALECTS[agent];
  return event.hook_event_name === undefined ? copilot : vscode;
}
