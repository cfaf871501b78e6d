// Each change's share in the price of a file's narrowing, for a door that offers them one by one.
import { append, groupBy } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import { type Action, describeAction } from '../core/model/action.ts';
import type { Grant } from '../core/model/grant.ts';
import { maskAction } from '../core/rules/results.ts';
import { allowFinder } from '../core/usage/uses.ts';
import type { Loss, Price } from './narrow-price.ts';
import type { Change, PricedFile } from './narrow.ts';

export type PricedChange = Change & { price: Pick<Price, 'calls' | 'losses'> };

interface Served {
  times: number;
  loss?: Loss;
}

/** A call that several grants allow counts for each, and is lost once they are all narrowed. */
export function* pricedChanges(file: PricedFile): Steps<PricedChange[]> {
  const served = yield* servedByGrant(file);
  return file.changes.map((change) => {
    const own = served.get(change.grant) ?? [];
    const losses = file.price.losses.filter((loss) => own.some((each) => each.loss === loss));
    const total = timesOf(own);
    const kept = timesOf(own.filter(({ loss }) => !loss));
    const calls = file.history && { total, kept, days: file.history.days };
    return { ...change, price: { calls, losses } };
  });
}

const timesOf = (served: readonly Served[]): number =>
  served.reduce((sum, { times }) => sum + times, 0);

function* servedByGrant(file: PricedFile): Steps<Map<Grant, Served[]>> {
  const { policy, history, changes, price } = file;
  const tried: Action[] = history?.calls ?? changes.flatMap(({ unserved }) => unserved);
  const losses = new Map(price.losses.map((loss) => [describeAction(loss.action), loss]));
  const allowsOf = allowFinder(policy, policy.context);

  const served = new Map<Grant, Served[]>();
  for (const alike of groupBy(tried, describeAction).values()) {
    yield;
    const [action] = alike;
    if (!action) continue;
    const { verdict, because } = policy.decide(action);
    if (verdict !== 'allow') continue;

    const loss = losses.get(describeAction(maskAction(action)));
    for (const grant of new Set([...because, ...allowsOf(action)])) {
      append(served, grant, { times: alike.length, loss });
    }
  }
  return served;
}
