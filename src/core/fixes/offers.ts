// The fixes that can be offered for a finding. Each is worked out only when it is chosen, but for a guard, whose spelling has to be tried.
import { CONFIG_PATH, CONFIG_VERSION } from '../agents/grantwatch/config.ts';
import type { Steps } from '../base/steps.ts';
import { inProject, isDropped } from '../model/source.ts';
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

export function* offersFor(problem: Problem, open: Opener): Steps<Offer[]> {
  const [{ policy, source }] = problem;
  const grant = problem.find((finding) => finding.grant)?.grant;
  const widening = problem.find(({ rule }) => rule === 'widened')?.widening;
  const witness = problem.find(
    ({ rule, witness: own }) => own && rule !== 'expectation-failed',
  )?.witness;
  const offers: Offer[] = [];
  const offer = (title: string, make: () => Fix): void => void offers.push({ title, make });

  if (isRepairable(source)) {
    offer('Repair the file: remove its comments and trailing commas', () =>
      checked(policy, source, repaired(source)),
    );
  }
  const before = isDropped(source) ? undefined : widening?.before;
  if (widening && before) {
    const title = !policy.sources.includes(source)
      ? 'Restore the file'
      : before.effect === 'allow'
        ? `Narrow it back to ${before.text}`
        : before.effect === 'setting'
          ? `Revert to ${before.text}`
          : `Restore the ${before.effect} rule ${before.text}`;
    offer(title, () => undoing(policy, [widening]));
  }
  if (
    grant &&
    (isRevocable(grant) ||
      (grant.role === 'switch' && widening && !before && grant.row.unset !== 'auto'))
  ) {
    offer(`Remove ${grant.text}`, () => revocation(policy, [grant]));
  }
  if (grant?.role === 'switch' && grant.row.unset === 'auto' && grant.value !== 'default') {
    offer('Set the mode to default, which asks', () =>
      checked(policy, source, withAddition(source, { keys: grant.node.path, value: 'default' })),
    );
  }
  try {
    const guard =
      witness && grant?.effect === 'allow'
        ? yield* guarding(policy, source, witness, open)
        : undefined;
    if (guard) offer(`Add the guard ${guard.rule}`, () => guard);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return offers;
}

/** Lists a problem under `ignore`, in the project's settings or, for the user's own files, in the user's. */
export function ignoring(problem: Problem, reason: string, root: string, open: Opener): Fix {
  const [{ source: about, policy }] = problem;
  const source = open(
    `${inProject(about) && !about.personal ? root : policy.context.home}/${CONFIG_PATH}`,
  );
  if (!source) throw new Refusal('There is no place for the settings of Grantwatch here.');
  let current = source.root
    ? source
    : edited(source, withAddition(source, { keys: ['version'], value: CONFIG_VERSION }));
  for (const { rule, path, grant, title } of problem) {
    current = edited(
      source,
      withAddition(current, {
        keys: ['ignore'],
        appends: true,
        value: { rule, path, text: grant?.text ?? title, reason },
      }),
    );
  }
  return { source, text: current.text, loosens: [] };
}
