// What a narrowing costs in prompts.
import { type Risk, worstFirst } from '../core/base/risk.ts';
import type { Steps } from '../core/base/steps.ts';
import { count } from '../core/base/wording.ts';
import { edited } from '../core/fixes/fix.ts';
import { assess } from '../core/hazards/assess.ts';
import { type Decision, looseness } from '../core/model/agent.ts';
import type { Policy } from '../core/model/policy.ts';
import { counted } from '../core/narrow/needs.ts';
import { type MaskedAction, maskAction } from '../core/rules/results.ts';
import type { FileNarrowing, PricedFile } from './narrow.ts';

/** An action that no longer runs as freely. */
export interface Loss {
  action: MaskedAction;
  risk: Risk;
  /** How many of the calls it stands for. */
  times: number;
  now: Pick<Decision, 'verdict' | 'sandboxed'>;
}

export interface Price {
  /** Of the past calls that the file let run unasked. Absent with no history. */
  calls?: { total: number; kept: number; days: number };
  /** With a history, its calls, the most frequent first. With none, the everyday uses. */
  losses: Loss[];
  /** No rule takes the place of any of the grants. */
  onlyRemoves: boolean;
}

/** Each file's price is the one that it has once all of them are written. */
export function* withPrices(files: readonly FileNarrowing[]): Steps<PricedFile[]> {
  const written = new Map(files.map(({ fix }) => [fix.source.path, edited(fix.source, fix.text)]));
  const priced: PricedFile[] = [];
  for (const file of files) {
    const { policy } = file;
    const after = policy.with(policy.sources.map((source) => written.get(source.path) ?? source));
    priced.push({ ...file, price: yield* priceOf(file, after) });
  }
  return priced;
}

function* priceOf({ policy, history, changes, fix }: FileNarrowing, after: Policy): Steps<Price> {
  const tried = history?.calls ?? changes.flatMap(({ unserved }) => unserved);
  const losses: Loss[] = [];
  let total = 0;
  for (const { action, times } of counted(tried)) {
    yield;
    const before = policy.decide(action);
    const isFiles = before.because.some(({ source }) => source === fix.source);
    if (before.verdict !== 'allow' || !isFiles) continue;
    total += times;

    const { verdict, sandboxed } = after.decide(action);
    const now = { verdict, sandboxed };
    if (looseness(now) >= looseness(before)) continue;
    const { risk } = assess(action, policy.context);
    losses.push({ action: maskAction(action), risk, times: history ? times : 1, now });
  }

  losses.sort((a, b) => b.times - a.times || worstFirst(a, b));
  const lost = losses.reduce((sum, { times }) => sum + times, 0);
  return {
    calls: history && { total, kept: total - lost, days: history.days },
    losses,
    onlyRemoves: changes.every(({ stays, entries }) => !stays && entries.length === 0),
  };
}

/** One sentence, which ends in a colon where the losses should follow it. */
export function describePrice(price: Price): string {
  const { calls } = price;
  if (!calls) return describeWithoutHistory(price);

  const { total, kept, days } = calls;
  const window = days === 1 ? "the last day's" : `the last ${days} days'`;
  if (total === 0) return `None of ${window} calls needed these grants.`;
  if (kept === total) return `Keeps all of ${window} ${count(total, 'call')}.`;
  const lost = total - kept === 1 ? 'this one' : `these ${total - kept}`;
  return `Keeps ${kept} of ${window} ${count(total, 'call')}; ${lost} would have asked:`;
}

function describeWithoutHistory({ losses, onlyRemoves }: Price): string {
  if (onlyRemoves) {
    const lead = 'With no history to go by, no rule takes the place of what goes';
    return losses.length > 0 ? `${lead}, not even for these:` : `${lead}.`;
  }
  const lead = 'With no history to go by, it keeps the everyday uses';
  return losses.length > 0 ? `${lead}, but for these:` : `${lead}. Anything else will ask.`;
}

/** What becomes of a lost action, where that is not a question. */
export function remarkOn({ now }: Loss): string | undefined {
  if (now.verdict === 'deny') return 'refused, not asked about';
  return now.verdict === 'allow' ? 'runs in the sandbox' : undefined;
}
