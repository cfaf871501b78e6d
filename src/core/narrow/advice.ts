// The concrete replacement that a finding advises. It reads no history.
import { memoize } from '../base/memo.ts';
import { atLeast, type Risk } from '../base/risk.ts';
import { finish } from '../base/steps.ts';
import { count, listSome } from '../base/wording.ts';
import type { Context } from '../model/agent.ts';
import { type RuleGrant, agentOf, isAllow, isExact } from '../model/grant.ts';
import { everydayNeeds } from './everyday.ts';
import { type Narrowing, narrowings } from './plan.ts';

export const RUN_NARROW = 'run grantwatch narrow';
const REMOVE = 'remove it, and approve each use when it comes up';
const ASK = 'set it to ask, since what no rule names is allowed';
const BY_HISTORY = 'grantwatch narrow keeps the uses that your history shows';

/** A slot for each rule and set of needs, since many files repeat the same rule. */
const slotFor = memoize<{ advice?: string }>(() => ({}));

export function saferThan(grant: RuleGrant, risk: Risk, context: Context): string {
  const agent = agentOf(grant);
  const { kind, launch } = grant.source;
  if (launch) return 'allow only what the task needs';
  const { writer } = agent;
  const own = writer?.advice?.(grant);
  if (own) return own;

  const isBroad = atLeast(risk, 'medium') && grant.targets.length > 0 && !isExact(grant);
  if (!isBroad || !writer || writer.whyKept?.(grant)) return grant.toAsk ? ASK : REMOVE;

  const needs = everydayNeeds(grant, context);
  const { extraDangerousCommands } = context;
  const sameFor = [
    agent.id,
    kind.format.id,
    grant.identity,
    grant.toAsk,
    needs,
    extraDangerousCommands,
  ];
  const slot = slotFor(JSON.stringify(sameFor));
  if (slot.advice === undefined) {
    const alone = { agent, context, grants: [{ ...grant, ignored: undefined }] };
    const [narrowing] = finish(narrowings(alone, alone.grants, needs, writer));
    slot.advice = narrowing ? describe(narrowing) : REMOVE;
  }
  return slot.advice;
}

function describe({ grant, stays, allowTexts, guardTexts }: Narrowing): string {
  if (stays) {
    return `keep it, and make it ask for ${listSome(guardTexts, 2)}: ${RUN_NARROW}`;
  }
  if (allowTexts.length === 0) {
    return `${isAllow(grant) && grant.toAsk ? 'set it to ask' : 'remove it'}; ${BY_HISTORY}`;
  }

  const guards = guardTexts.length > 0 ? `, with ${count(guardTexts.length, 'guard')}` : '';
  return `replace it with ${listSome(allowTexts, 4)}${guards}: ${RUN_NARROW}`;
}
