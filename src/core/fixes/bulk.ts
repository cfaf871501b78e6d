import { groupBy } from '../base/collections.ts';
import type { Grant } from '../model/grant.ts';
import { isDatabase } from '../model/source.ts';
import type { RatedGrant } from '../rules/results.ts';
import type { Fix } from './fix.ts';
import { revocation } from './revoke.ts';
import { Refusal } from './splice.ts';
import { type Clutter, clutterIn } from './tidy.ts';

/** One fix for each file. */
export const revocations = (grants: readonly RatedGrant[]): Fix[] =>
  [...groupBy(grants, ({ source }) => source).values()].map((own) =>
    revocation((own[0] as RatedGrant).policy, own.map(({ grant }) => grant) as [Grant, ...Grant[]]),
  );

/** Sets aside the grants whose removal would be refused, so that one of them does not hold up the rest. */
export function splitRefused(grants: readonly RatedGrant[]): {
  possible: RatedGrant[];
  refused: string[];
} {
  const refusalOf = (own: readonly RatedGrant[]): string | undefined => {
    try {
      return void revocations(own.filter(({ source }) => !isDatabase(source)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.message;
    }
  };
  const reasons = new Map(
    [...groupBy(grants, ({ source }) => source).values()]
      .filter(refusalOf)
      .flat()
      .map((rated) => [rated, refusalOf([rated])]),
  );
  return {
    possible: grants.filter((rated) => !reasons.get(rated)),
    refused: [...reasons].flatMap(([{ grant }, reason]) =>
      reason ? `${grant.text} stays. ${reason}` : [],
    ),
  };
}

/** Those of the grants that tidying would remove, each with the reason. */
export function clutterOf(grants: readonly RatedGrant[]): (RatedGrant & Pick<Clutter, 'cover'>)[] {
  return [...groupBy(grants, ({ source }) => source)].flatMap(([source, own]) => {
    const found = new Map<Grant, Clutter>(
      clutterIn(source, (own[0] as RatedGrant).policy).map((clutter) => [clutter.grant, clutter]),
    );
    return own.flatMap((rated) => {
      const clutter = found.get(rated.grant);
      return clutter ? { ...rated, ...clutter } : [];
    });
  });
}
