import type { Agent } from '../model/agent.ts';
import { claude } from './claude/index.ts';
import { clients } from './clients/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';
import type { AgentId } from './profiles.ts';
import { vscode } from './vscode/index.ts';

/** The compiler holds this to the list in `profiles.ts`. */
const BY_ID: Record<AgentId, Agent> = { claude, codex, gemini, vscode, copilot, cursor, opencode };

export const agents: readonly Agent[] = [...Object.values(BY_ID), ...clients];

export const agentById = (id: string): Agent | undefined => agents.find((agent) => agent.id === id);
