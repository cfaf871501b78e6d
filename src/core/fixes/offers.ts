// The fixes that can be offered for a finding. Each is worked out only when it is chosen, but for
// a guard, whose spelling has to be tried.
import { CONFIG_VERSION } from '../agents/grantwatch/config.ts';
import { CONFIG_PATH } from '../agents/grantwatch/profile.ts';
import type { Steps } from '../base/steps.ts';
import type { Widening } from '../drift/index.ts';
import type { Grant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, inProject, isCode, isDropped } from '../model/source.ts';
import type { Problem } from '../rules/results.ts';
import { type Fix, checked, edited } from './fix.ts';
import { type Opener, guarding } from './guard.ts';
import { withAddition } from './insertion.ts';
import { isRepairable, repaired } from './repair.ts';
import { isRevocable, revocation } from './revoke.ts';
import { Refusal } from './splice.ts';
import { undoing } from './undo.ts';

export interface Offer {
  title: string;
  make(): Fix;
}

/** What the findings of one problem are about. */
interface Subject {
  policy: Policy;
  source: Source;
  grant?: Grant;
  widening?: Widening;
  /** The grant of the baseline that the problem's grant replaced, or that is gone. */
  before?: Grant;
}

export function* offersFor(problem: Problem, open: Opener): Steps<Offer[]> {
  const [{ policy, source }] = problem;
  if (source.launch) return [];
  const grant = problem.find((finding) => finding.grant)?.grant;
  const widening = problem.find(({ rule }) => rule === 'widened')?.widening;
  const before = isDropped(source) ? undefined : widening?.before;
  const subject = { policy, source, grant, widening, before };

  const offers = [
    offerRepair(subject),
    offerUndo(subject),
    offerRemoval(subject),
    offerDefaultMode(subject),
    yield* offerGuard(subject, problem, open),
  ];
  return offers.filter((offer) => offer !== undefined);
}

function offerRepair({ policy, source }: Subject): Offer | undefined {
  if (!isRepairable(source)) return undefined;
  return {
    title: 'Repair the file: remove its comments and trailing commas',
    make: () => checked(policy, source, repaired(source)),
  };
}

function offerUndo({ policy, source, widening, before }: Subject): Offer | undefined {
  if (!widening || !before) return undefined;
  const isDeleted = !policy.sources.includes(source);
  if (isCode(source) && !isDeleted) return undefined;
  return {
    title: isDeleted ? 'Restore the file' : titleOfUndo(before),
    make: () => undoing(policy, [widening]),
  };
}

function titleOfUndo({ effect, text }: Grant): string {
  if (effect === 'allow') return `Narrow it back to ${text}`;
  if (effect === 'setting') return `Revert to ${text}`;
  return `Restore the ${effect} rule ${text}`;
}

function offerRemoval({ policy, grant, widening, before }: Subject): Offer | undefined {
  if (!grant) return undefined;
  const isNew = widening !== undefined && !before;
  // A mode that is `auto` when unset gets no tighter by its removal.
  const isNewSwitch = isNew && grant.role === 'switch' && grant.row.unset !== 'auto';
  if (!isRevocable(grant) && !isNewSwitch) return undefined;
  return { title: `Remove ${grant.text}`, make: () => revocation(policy, [grant]) };
}

function offerDefaultMode({ policy, source, grant }: Subject): Offer | undefined {
  if (grant?.role !== 'switch' || grant.row.unset !== 'auto') return undefined;
  if (grant.value === 'default') return undefined;

  const setting = { keys: grant.node.path, value: 'default' };
  return {
    title: 'Set the mode to default, which asks',
    make: () => checked(policy, source, withAddition(source, setting)),
  };
}

function* offerGuard(subject: Subject, problem: Problem, open: Opener): Steps<Offer | undefined> {
  const shown = problem.find(({ rule, witness }) => witness && rule !== 'expectation-failed');
  if (!shown?.witness || subject.grant?.effect !== 'allow') return undefined;
  try {
    const guard = yield* guarding(subject.policy, subject.source, shown.witness, open);
    return guard && { title: `Add the guard ${guard.rule}`, make: () => guard };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Lists a problem under `ignore`: in the project's settings, or for the user's files in theirs. */
export function ignoring(problem: Problem, reason: string, root: string, open: Opener): Fix {
  const [{ source: about, policy }] = problem;
  const folder = inProject(about) && !about.personal ? root : policy.context.home;
  const source = open(`${folder}/${CONFIG_PATH}`);
  if (!source) throw new Refusal('There is no place for the settings of Grantwatch here.');

  let current = source;
  if (!source.root) {
    current = edited(source, withAddition(source, { keys: ['version'], value: CONFIG_VERSION }));
  }
  for (const { rule, path, grant, widening, title } of problem) {
    const named = grant ?? widening?.after;
    const value = { rule, path, text: named?.text ?? title, reason };
    current = edited(source, withAddition(current, { keys: ['ignore'], appends: true, value }));
  }
  return { source, text: current.text, loosens: [] };
}
