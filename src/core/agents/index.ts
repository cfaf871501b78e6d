import type { Agent } from '../model/agent.ts';
import { claude } from './claude/index.ts';
import { clients } from './clients/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { vscode } from './vscode/index.ts';

export const agents: readonly Agent[] = [claude, codex, gemini, vscode, copilot, ...clients];

export const agentById = (id: string): Agent | undefined => agents.find((agent) => agent.id === id);
