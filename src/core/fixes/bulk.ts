import { groupBy } from '../base/collections.ts';
import type { Grant } from '../model/grant.ts';
import { isDatabase } from '../model/source.ts';
import type { RatedGrant } from '../rules/results.ts';
import type { Fix } from './fix.ts';
import { revocation } from './revoke.ts';
import { Refusal } from './splice.ts';
import { type Clutter, clutterIn } from './tidy.ts';

/** A rule that tidying could remove. Its reason says why. */
export type RatedClutter = RatedGrant & Pick<Clutter, 'cover'>;

type OfOneSource = [RatedGrant, ...RatedGrant[]];

const bySource = (grants: readonly RatedGrant[]): OfOneSource[] =>
  [...groupBy(grants, ({ source }) => source).values()] as OfOneSource[];

/** One fix for each file. */
export const revocations = (grants: readonly RatedGrant[]): Fix[] =>
  bySource(grants).map(([first, ...others]) =>
    revocation(first.policy, [first.grant, ...others.map(({ grant }) => grant)]),
  );

/** Sets aside the grants whose removal would be refused, so that they do not hold up the rest. */
export function splitRefused(grants: readonly RatedGrant[]): {
  possible: RatedGrant[];
  refused: string[];
} {
  const refusals = new Map<RatedGrant, string>();
  for (const own of bySource(grants)) {
    // Trying each grant alone is slow, and needed only where they cannot all go together.
    if (!whyRefused(own)) continue;
    for (const rated of own) {
      const reason = whyRefused([rated]);
      if (reason) refusals.set(rated, `${rated.grant.text} stays. ${reason}`);
    }
  }
  return {
    possible: grants.filter((rated) => !refusals.has(rated)),
    refused: [...refusals.values()],
  };
}

function whyRefused(grants: readonly RatedGrant[]): string | undefined {
  try {
    revocations(grants.filter(({ source }) => !isDatabase(source)));
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.message;
  }
}

/** Those of the grants that are covered, dead or one-off. */
export function clutterOf(grants: readonly RatedGrant[]): RatedClutter[] {
  // Several agents can have rules in one file.
  const byPolicy = [...groupBy(grants, ({ policy }) => policy).values()];
  return byPolicy.flatMap(bySource).flatMap((own) => {
    const [{ source, policy }] = own;
    const found = new Map<Grant, Clutter>(
      clutterIn(source, policy).map((clutter) => [clutter.grant, clutter]),
    );
    return own.flatMap((rated) => {
      const clutter = found.get(rated.grant);
      return clutter ? { ...rated, ...clutter } : [];
    });
  });
}
