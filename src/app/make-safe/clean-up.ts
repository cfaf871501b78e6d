// Narrows and tidies a draft until neither finds more to do.
import type { Steps } from '../../core/base/steps.ts';
import type { Fix } from '../../core/fixes/fix.ts';
import { isDatabase } from '../../core/model/source.ts';
import type { RatedGrant } from '../../core/rules/results.ts';
import type { Masked } from '../../core/secrets/mask.ts';
import type { Past } from '../../core/usage/tally.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Loss } from '../narrow-price.ts';
import { type Change, planNarrow } from '../narrow.ts';
import { flaggedGrants } from '../next-step.ts';
import { planRevoke } from '../revoke.ts';
import { planTidy } from '../tidy.ts';
import type { Draft } from './draft.ts';

/** Two do for real files: one that changes them, and one that finds nothing more. */
const MOST_ROUNDS = 20;

/** What becomes of one grant. One that is `guarded` stays, and its harmful uses ask. */
export interface RuleChange {
  fate: 'replaced' | 'guarded' | 'removed' | 'tidied';
  rated: RatedGrant;
  allows: Masked[];
  guards: Masked[];
  /** For a removed one: the setting that stays, and allows its worst use too. */
  leftover?: string;
}

export interface CleanUp {
  draft: Draft;
  changes: RuleChange[];
  /** The everyday uses that no longer run unasked, in the files with no history to go by. */
  everydayLosses: Loss[];
}

/** Each step can uncover work for the other, which a second run would otherwise find. */
export function* cleanedUp(start: CleanUp, past: Past | undefined): Steps<CleanUp> {
  let state = start;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const next = yield* tidied(yield* narrowed(state, past));
    if (next.draft === state.draft) return next;
    state = next;
  }
  throw new UserError('The rules do not settle, so nothing was written. Try grantwatch narrow.');
}

const onlyTightens = ({ loosens }: Pick<Fix, 'loosens'>): boolean => loosens.length === 0;

function* narrowed(state: CleanUp, past: Past | undefined): Steps<CleanUp> {
  // A first run should not cost the usual work that a short history happens to lack.
  const plan = yield* planNarrow(flaggedGrants(state.draft.audit), { past, everyday: true });
  const files = plan.files.filter(({ fix }) => onlyTightens(fix));
  const losses = files.flatMap(({ history, price }) => (history ? [] : price.losses));
  return {
    draft: yield* state.draft.with(files.map(({ fix }) => fix)),
    changes: [...state.changes, ...files.flatMap(({ changes }) => changes.map(changeOf))],
    everydayLosses: [...state.everydayLosses, ...losses],
  };
}

function changeOf({ rated, stays, allowTexts: allows, guardTexts: guards }: Change): RuleChange {
  if (stays) return { fate: 'guarded', rated, allows, guards };
  return { fate: allows.length > 0 ? 'replaced' : 'removed', rated, allows, guards };
}

/** A broken file is the user's to repair first, as it is for narrowing. */
const isInSoundFile = ({ source }: RatedGrant): boolean =>
  !isDatabase(source) && source.problems.length === 0;

function* tidied(state: CleanUp): Steps<CleanUp> {
  const { draft } = state;
  const needless = planTidy(draft.audit.grants).remove.filter(isInSoundFile);
  yield;
  const fixes = planRevoke(needless).fixes.filter(onlyTightens);
  const going = needless.filter(({ source }) => fixes.some((fix) => fix.source === source));

  let { changes } = state;
  for (const rated of going) changes = withTidied(changes, rated);
  return { ...state, draft: yield* draft.with(fixes), changes };
}

/** A rule that narrowing brought and tidying takes is never seen by the user. */
function withTidied(changes: readonly RuleChange[], rated: RatedGrant): RuleChange[] {
  const { text } = rated.grant;
  const origin = changes.find(
    (change) => change.rated.source.path === rated.source.path && change.allows.includes(text),
  );
  if (!origin) return [...changes, { fate: 'tidied', rated, allows: [], guards: [] }];

  const allows = origin.allows.filter((allow) => allow !== text);
  const amended: RuleChange = {
    ...origin,
    allows,
    fate: allows.length > 0 ? 'replaced' : 'removed',
  };
  return changes.map((change) => (change === origin ? amended : change));
}
