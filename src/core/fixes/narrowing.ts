// Writes narrowings into the text of their source, and has drift confirm that nothing widens.
import type { Steps } from '../base/steps.ts';
import { describeChange, findingWidenings } from '../drift/index.ts';
import type { Addition } from '../formats/tree.ts';
import { type Grant, isAllow } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, blankSource } from '../model/source.ts';
import { isAddition } from '../model/writer.ts';
import type { Narrowing } from '../narrow/plan.ts';
import { type Fix, checking, edited, withSource } from './fix.ts';
import { withAddition } from './insertion.ts';
import { withoutGrants } from './removal.ts';
import { replacing } from './replacement.ts';
import { Refusal, applySplices } from './splice.ts';

/** Any part of a file's narrowings can be written: each stays within its own grant. */
export function* narrowed(
  policy: Policy,
  source: Source,
  narrowings: readonly Narrowing[],
): Steps<Fix> {
  const after = yield* narrowedSource(source, narrowings);
  const fix = yield* checking(policy, source, after);
  fix.narrows = true;
  if (fix.loosens.length === 0) return fix;

  // A person can agree to a side effect, but never to a new rule that allows more.
  const found = yield* findingWidenings(policy, withSource(policy, after));
  const wider = found.find((widening) => widening.after && isAllow(widening.after));
  if (wider) throw new Refusal(`That would widen: ${describeChange(wider)}.`);
  return fix;
}

function* narrowedSource(source: Source, narrowings: readonly Narrowing[]): Steps<Source> {
  const changing = narrowings.filter(({ stays }) => !stays);
  const hasSiblings = ({ entries }: Narrowing): boolean => !entries.every(isAddition);
  const going = changing.filter((each) => !hasSiblings(each)).map(({ grant }) => grant);
  let current = edited(source, withoutGrants(source, going));

  const splices = changing.filter(hasSiblings).map(({ grant, entries }) =>
    replacing(
      twinIn(current, grant),
      entries.filter((entry) => !isAddition(entry)),
    ),
  );
  current = edited(source, applySplices(current.text, splices));

  const additions = narrowings.flatMap(({ entries, guards }) => [
    ...entries.filter(isAddition),
    ...guards,
  ]);
  for (const addition of additions) {
    if (!isThere(addition, current)) current = treeOnly(source, withAddition(current, addition));
    yield;
  }
  return additions.length > 0 ? edited(source, current.text) : current;
}

/** The text and its tree, which is all that an addition needs. Nothing in it has been read. */
const treeOnly = (source: Source, text: string): Source =>
  blankSource({ ...source, text }, source.kind.format.parse(text).root);

function twinIn({ grants }: Source, { identity, text }: Grant): Grant {
  const twin = grants.find((grant) => grant.identity === identity);
  if (!twin) throw new Refusal(`${text} cannot be replaced by itself. Edit the file by hand.`);
  return twin;
}

function isThere({ keys, value, appends }: Addition, { root }: Source): boolean {
  const node = root?.get(...keys);
  const present = appends ? (node?.items ?? []) : [node];
  return present.some((each) => JSON.stringify(each?.plain()) === JSON.stringify(value));
}
