import { atLeast } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import { ANY_TOOL } from '../hazards/tool-risk.ts';
import { describeAction } from '../model/action.ts';
import { type RuleGrant, isExact } from '../model/grant.ts';
import type { Witness } from './search.ts';

/** "runs without asking: npm publish", or with `changed`, "now runs without asking: npm publish". */
export function describeWitness(
  { action, then, now }: Pick<Witness, 'action' | 'then' | 'now'>,
  changed: boolean,
): string {
  const what =
    action.kind === 'mcp' && action.tool === ANY_TOOL
      ? `every tool of ${action.server.startsWith('anything') ? 'every MCP server' : `the MCP server ${action.server}`}`
      : describeAction(action);
  if (now.verdict === 'ask') return `was refused, and now only asks: ${what}`;
  const how = then.sandboxed
    ? 'runs outside the sandbox without asking'
    : action.kind === 'shell' || action.kind === 'mcp'
      ? 'runs without asking'
      : 'allowed without asking';
  return `${changed ? 'now ' : ''}${how}: ${what}`;
}

/** What a change now lets through, and where that is harmful, why. */
export const describeWidening = (witness: Witness): string =>
  describeWitness(witness, true) +
  (atLeast(witness.risk, 'medium') ? ` (${lowerFirst(witness.reason)})` : '');

export function saferThan(grant: RuleGrant): string {
  const { targets, category } = grant;
  if (isExact(grant) || targets.length === 0) {
    return 'remove it, and approve each use when it comes up';
  }
  if (category === 'terminal') return 'replace it with the few exact commands that you use';
  return `name only the ${category === 'file' ? 'files or folders' : category === 'url' ? 'sites' : 'tools'} that the work needs`;
}
