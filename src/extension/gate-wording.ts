// How the editor words the gate's state.
import { agentById } from '../core/agents/index.ts';
import { unique } from '../core/base/collections.ts';
import type { HookState } from '../gate/install/status.ts';
import type { GateSettings } from '../gate/settings.ts';

export const MEANINGS: Record<GateSettings['mode'], string> = {
  risky: 'High-risk calls need a person',
  careful: 'Calls of medium or high risk need a person',
  all: 'Every call needs a person',
  off: 'Only protections, self-widening and new MCP servers are held',
};

const nameOf = ({ agent }: HookState): string => agentById(agent)?.name ?? agent;

export const isStopped = ({ obstacles }: HookState): boolean => obstacles.length > 0;

export function obstaclesOf(hooks: readonly HookState[]): string[] {
  const describe = (hook: HookState): string =>
    `Not live for ${nameOf(hook)}: ${hook.obstacles.join('; ')}.`;
  return unique(hooks.filter(isStopped).map(describe));
}

export function statusMessage(hooks: readonly HookState[]): string {
  if (hooks.length === 0) return 'The gate is not installed.';
  const sentences = obstaclesOf(hooks);
  const live = unique(hooks.filter((hook) => !isStopped(hook)).map(nameOf)).join(', ');
  if (live) {
    sentences.unshift(`The gate is live for ${live}. Agents that are running need a restart.`);
  }
  return sentences.join(' ');
}

export function statusBarText(hooks: readonly HookState[], mode = 'unknown'): string {
  const stopped = unique(hooks.filter(isStopped).map(nameOf));
  return stopped.length > 0 ? `Gate: ${mode} · ${stopped.length} not live` : `Gate: ${mode}`;
}
