// A change is never rated below what `scan` says of the grant that it brings.
import { type Concern, atLeast } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import type { Grant } from '../model/grant.ts';
import type { Comparison, Widening } from './comparison.ts';

const HOLDS_SECRET: Concern = { risk: 'medium', reason: 'It holds a literal credential' };

export function atLeastItsGrant(widening: Widening, comparison: Comparison): Widening {
  const { after: grant } = widening;
  if (!grant) return widening;

  let raised = widening;
  for (const { risk, reason } of concernsOf(grant, comparison)) {
    if (atLeast(raised.risk, risk)) continue;
    const phrase = lowerFirst(reason);
    const isSaid = raised.detail.includes(phrase);
    const detail = isSaid ? raised.detail : `${raised.detail}; it is ${risk} risk: ${phrase}`;
    raised = { ...raised, risk, detail };
  }
  return raised;
}

function concernsOf(grant: Grant, { after, rater }: Comparison): Concern[] {
  const rating = rater.rate(grant);
  // What only other versions of the agent obey is medium at most.
  const isObeyed = !grant.ignored && !after.skipped.has(grant.source);
  const own: Concern = isObeyed || rating.risk !== 'high' ? rating : { ...rating, risk: 'medium' };
  return holdsSecret(grant) ? [own, HOLDS_SECRET] : [own];
}

function holdsSecret({ source, node }: Grant): boolean {
  const { start, end } = node.extent;
  return source.secrets.some(
    ({ span, isStandIn }) => !isStandIn && span.start >= start && span.end <= end,
  );
}
