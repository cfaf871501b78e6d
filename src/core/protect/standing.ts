// How one protection stands in one agent: what its guards lack, and what gets past them even so.
import { type Place, below } from '../base/paths.ts';
import type { Steps } from '../base/steps.ts';
import { withSource } from '../fixes/fix.ts';
import { Refusal } from '../fixes/splice.ts';
import { type Action, describeAction, shell } from '../model/action.ts';
import { type Grant, isGuardRule } from '../model/grant.ts';
import { shownPath } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import { type CommandUse, type Use, commandsAmong, exampleOf } from '../model/protector.ts';
import { type Source, isUnknown } from '../model/source.ts';
import { Ground } from './ground.ts';
import { type Guarding, guardFile, guarding } from './guards.ts';
import { type Loading, loadingOf } from './loading.ts';
import { spellingsToTry } from './spellings.ts';
import { usesFor } from './uses.ts';

/** An action of the protection that runs unasked. */
export interface Gap {
  witness: Action;
  /** What lets it run. */
  cause: string;
  /** The file of the grant that does, as reports show it. */
  path?: string;
  /** Why the agent's guards do not stop it. */
  limit: string;
}

export interface Standing {
  ground: Ground;
  uses: Use[];
  /** The file with the guards that are missing, if any are. */
  guarding?: Guarding;
  /** The edit without which the agent would not load its guards. */
  loading?: Loading;
  /** Why the missing guards cannot be written. */
  refusal?: string;
  /** The agent's rules with those guards. */
  guarded: Policy;
  /** It runs unasked now, and a guard would stop it. */
  failure?: Gap;
  /** They run unasked even with the guards. With none, the agent's own rules hold. */
  gaps: Gap[];
}

/** The search ends once it has this many. */
const MOST_GAPS = 3;
const TRIES_PER_STEP = 20;

export function* standingOf(ground: Ground, place: Place): Steps<Standing> {
  const standing: Standing = { ground, uses: usesFor(ground), guarded: ground.policy, gaps: [] };
  try {
    yield* planGuards(standing);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    standing.refusal = `${shownPath(guardFile(ground) as Source, place)} gets no guards. ${error.message}`;
  }

  yield* search(standing, place);
  return standing;
}

function* planGuards(standing: Standing): Steps<void> {
  const { protection, policy, scope, isNested } = standing.ground;
  const loading = loadingOf(policy, scope);
  const ground = loading
    ? new Ground(protection, withSource(policy, loading.after), scope, isNested)
    : standing.ground;

  standing.guarding = yield* guarding(ground, standing.uses);
  const guards = standing.guarding?.after;
  const guarded = guards ? withSource(ground.policy, guards) : ground.policy;
  if (loading && !guarded.sources.some(({ path }) => path === loading.guards)) return;
  standing.loading = loading;
  standing.guarded = guarded;
}

function* search(standing: Standing, place: Place): Steps<void> {
  const { ground, uses, guarded, gaps } = standing;
  let tries = 0;
  for (const witness of spellingsToTry(ground, uses)) {
    if (++tries % TRIES_PER_STEP === 0) yield;
    if (!ground.runsUnasked(witness) || !ground.covers(witness)) continue;

    const remains = ground.runsUnasked(witness, guarded);
    if (!remains || standing.refusal) {
      standing.failure ??= {
        witness,
        ...causeOf(witness, ground.policy, place),
        limit: 'a guard is missing',
      };
    }
    if (remains) addGap(standing, witness, place);

    const mayFindFailure = guarded !== ground.policy && !standing.failure;
    if (gaps.length >= MOST_GAPS && !mayFindFailure) return;
  }
}

function addGap({ ground, guarded, gaps, refusal }: Standing, witness: Action, place: Place): void {
  const text = describeAction(witness);
  if (gaps.length >= MOST_GAPS || gaps.some((gap) => describeAction(gap.witness) === text)) return;

  const limit = refusal
    ? 'its guards cannot be written'
    : ground.protector.limit(witness, ground.scope);
  gaps.push({ witness, ...causeOf(witness, guarded, place), limit });
}

/** What lets the action run. */
function causeOf(action: Action, policy: Policy, place: Place): Pick<Gap, 'cause' | 'path'> {
  const { because, byModel } = policy.decide(action);
  const subfolder = below(place.folder, policy.context.folder);
  const where = subfolder ? `started in ${subfolder}, ` : '';
  if (byModel) return { cause: `${where}a model answers in place of a person` };

  const grant = because.findLast((each) => !isGuardRule(each));
  if (!grant) return { cause: `${where}allowed by default` };
  return { cause: `${where}allowed by ${grant.text}`, path: shownPath(grant.source, place) };
}

export const causeInFull = ({ cause, path }: Pick<Gap, 'cause' | 'path'>): string =>
  path === undefined ? cause : `${cause} in ${path}`;

/** With a file that cannot be read or take its guards, the rules cannot be said to hold. */
export const isInDoubt = ({ ground, refusal }: Standing): boolean =>
  refusal !== undefined || ground.policy.sources.some(isUnknown);

/** The guards that have a part in holding the protection. */
export function guardsAtWork({ ground, uses }: Standing): Grant[] {
  const actions = [...uses.map(exampleOf), ...commandsAmong(uses).flatMap(withMarkFirst)];
  return actions.flatMap((action) => ground.policy.decide(action).because.filter(isGuardRule));
}

/** The one place where a prefix can find a mark. */
function withMarkFirst({ program, subcommand, mark }: CommandUse): Action[] {
  return mark === undefined ? [] : [shell(`${program} ${subcommand} ${mark}`)];
}
