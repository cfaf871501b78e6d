// Every edit is held against drift before it is written.
import { type Steps, finish } from '../base/steps.ts';
import { type Widening, describeChange, findingWidenings } from '../drift/index.ts';
import { isLax } from '../formats/json.ts';
import { type Grant, isGuardRule, leaningOf, mayGuard } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Problem, type Source, readSource } from '../model/source.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { Refusal } from './splice.ts';

/** The new text of a source. */
export interface Fix {
  source: Source;
  text: string;
  /** What it loosens as a side effect. A person has to agree to that. */
  loosens: Masked[];
  /** It puts narrower rules in the place of the grants that it takes out. */
  narrows?: boolean;
}

export function isGuard(grant: Grant): boolean {
  if (grant.role === 'switch') {
    // It is tighter than the unset mode, but whoever sets it means to grant.
    const acceptsEdits = grant.row.unset === 'auto' && grant.value === 'acceptEdits';
    return leaningOf(grant) < 0 && !grant.ignored && !acceptsEdits;
  }
  if (grant.role === 'entry') return grant.row.guards === true;
  return grant.role === 'limit' || isGuardRule(grant);
}

/** A launch's text is code, in which a flag may be shared, computed or needed by what follows. */
export const BY_HAND =
  'It is a part of a script or a workflow, which Grantwatch does not rewrite. Edit the file by hand.';

export const edited = (source: Source, text: string): Source => readSource({ ...source, text });

export const withSource = (policy: Policy, source: Source): Policy =>
  policy.with([...policy.sources.filter(({ path }) => path !== source.path), source]);

/** Only a file's first syntax error is known, so an edit can uncover one that was there before. */
const isAmong = (problem: Problem, known: readonly Problem[]): boolean =>
  known.some((old) => old.message === problem.message || (isLax(old) && isLax(problem)));

const describe = (widening: Widening): Masked =>
  mask(`${describeChange(widening)}: ${widening.detail}`);

/**
 * Refuses an edit that breaks the file, takes a guard away, or lets a mode fall back to a looser
 * one. On the way `backToBaseline`, such a mode is only named.
 */
export const checked = (
  policy: Policy,
  source: Source,
  text: string,
  backToBaseline = false,
): Fix => finish(checking(policy, source, edited(source, text), backToBaseline));

export function* checking(
  policy: Policy,
  source: Source,
  after: Source,
  backToBaseline = false,
): Steps<Fix> {
  const broken = after.problems.find((problem) => !isAmong(problem, source.problems));
  if (broken) throw new Refusal(`The edit would break the file: ${broken.message}.`);

  const found = yield* findingWidenings(policy, withSource(policy, after));
  const mustStay = (grant: Grant): boolean =>
    isGuard(grant) || (grant.role === 'switch' && !backToBaseline);
  const lost = found.find(({ before }) => before && mustStay(before));
  if (lost) {
    throw new Refusal(`That would widen what ${policy.agent.name} may do. ${describe(lost)}.`);
  }
  // A hook is only ever removed by name, so its loss is no side effect.
  const sideEffects = found.filter(
    ({ before, after: now }) => now ?? !(before && mayGuard(before)),
  );
  return { source, text: after.text, loosens: sideEffects.map(describe) };
}
