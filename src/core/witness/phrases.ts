import { atLeast } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import { ANY_TOOL } from '../hazards/tool-risk.ts';
import { type Action, describeAction } from '../model/action.ts';
import { ANY_SERVER } from './samples.ts';
import type { Witness } from './search.ts';

/** "runs without asking: npm publish". With `changed`, it starts with "now". */
export function describeWitness(
  { action, then, now }: Pick<Witness, 'action' | 'then' | 'now'>,
  changed: boolean,
): string {
  const what = nameAction(action);
  if (now.verdict === 'ask') return `was refused, and now only asks: ${what}`;

  const phrase = `${howItRuns(action, then.sandboxed).alone}: ${what}`;
  return changed ? `now ${phrase}` : phrase;
}

export function nameAction(action: Action): string {
  if (action.kind !== 'mcp' || action.tool !== ANY_TOOL) return describeAction(action);
  if (action.server === ANY_SERVER) return 'every tool of every MCP server';
  return `every tool of the MCP server ${action.server}`;
}

/** A phrase as it stands by itself, and as it goes on from "it". */
interface Forms {
  alone: string;
  afterIt: string;
}

const active = (phrase: string): Forms => ({ alone: phrase, afterIt: phrase });
const passive = (phrase: string): Forms => ({ alone: phrase, afterIt: `is ${phrase}` });

function howItRuns({ kind }: Action, wasSandboxed: boolean | undefined): Forms {
  if (wasSandboxed) return active('runs outside the sandbox without asking');
  if (kind === 'shell' || kind === 'mcp') return active('runs without asking');
  return passive('allowed without asking');
}

/** What a rule would allow if the agent asked at all. */
export function describeLatent({ action, then }: Witness): string {
  const outcome = `${howItRuns(action, then.sandboxed).afterIt}: ${nameAction(action)}`;
  return `changes nothing while prompts are off; with them on, it ${outcome}`;
}

/** What a change now lets through, and where that is harmful, why. */
export function describeWidening(witness: Witness): string {
  const phrase = describeWitness(witness, true);
  if (!atLeast(witness.risk, 'medium')) return phrase;
  return `${phrase} (${lowerFirst(witness.reason)})`;
}
