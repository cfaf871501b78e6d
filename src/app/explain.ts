// Tells an action's risk, and what each agent would decide.
import { contextOf } from '../core/audit/configs.ts';
import { type Explanation, explain as askAgents } from '../core/audit/explain.ts';
import type { AuditInput } from '../core/audit/input.ts';
import type { Action } from '../core/model/action.ts';
import type { Agent } from '../core/model/agent.ts';
import { type Source, readSource } from '../core/model/source.ts';

/** With no agent, every one in use answers. */
export function explain(input: AuditInput, action: Action, ...agents: Agent[]): Explanation {
  return askAgents(action, input.sources, contextOf(input), ...agents);
}

/** A workspace file counts only while it is open, and then for each of its folders. */
export function withOpenWorkspace(input: AuditInput, file: Source | undefined): AuditInput {
  if (!file) return input;
  const inForce = readSource({ ...file, optional: false, folder: input.context.folder });
  return { ...input, sources: [...input.sources, inForce] };
}
