// Adds the guards that a protection lacks to an agent's file. Each is kept only if `decide` shows
// that it stops something more, and loosens nothing.
import { Locations } from '../agents/locations.ts';
import { join } from '../base/paths.ts';
import { once } from '../base/memo.ts';
import type { Steps } from '../base/steps.ts';
import { edited, withSource } from '../fixes/fix.ts';
import { withAddition } from '../fixes/insertion.ts';
import { withoutGrants } from '../fixes/removal.ts';
import { Refusal } from '../fixes/splice.ts';
import type { Addition } from '../formats/tree.ts';
import { type Action, machineOf, shell } from '../model/action.ts';
import { type Decision, looseness } from '../model/agent.ts';
import { isGuardRule } from '../model/grant.ts';
import { linesOf } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import { type GuardRule, type Use, exampleOf } from '../model/protector.ts';
import { type Source, readSource } from '../model/source.ts';
import { freshWord, samplesOf } from '../witness/samples.ts';
import type { Ground } from './ground.ts';

export interface Guarding {
  /** The file as it was, empty if there was none. */
  before: Source;
  after: Source;
}

/** The file for the agent's guards, if it has any. */
export function guardFile({ protector, scope, policy }: Ground): Source | undefined {
  const { context } = policy;
  const file = protector.file(scope, machineOf(context), policy);
  if (file === undefined) return undefined;

  const path = join(context.folder, file);
  const existing = policy.sources.find((source) => source.path === path);
  const placed = existing ?? new Locations(machineOf(context)).identify(context.folder, path);
  return existing ?? (placed && readSource({ ...placed, text: '' }));
}

/** Nothing, if no guard is missing. Refuses where some are, and the file cannot take them. */
export function* guarding(ground: Ground, uses: readonly Use[]): Steps<Guarding | undefined> {
  const before = guardFile(ground);
  if (!before) return undefined;

  let state = new State(ground, before, ground.policy);
  const { protector, protection, scope, verdict } = ground;
  const wanted = uses.filter((use) => state.needs(use, verdict));
  const order = { name: protection.name, verdict, scope, source: before };
  const heldSoFar = once(() => samplesOfGuards(ground.policy));

  for (const rule of protector.rules(wanted, order)) {
    if (!state.lacks(rule)) continue;
    refuseIfBroken(before);

    const next = state.with(rule);
    if (next.improvesOn(state, rule) && !next.loosens(state, [...rule.samples, ...heldSoFar()])) {
      state = next;
    }
    yield;
  }
  if (state.source === before) return undefined;
  return { before, after: withoutNeedlessQuestions(before, state.source) };
}

/** A new refusal takes the place of the question that is spelled alike. */
function withoutNeedlessQuestions(before: Source, after: Source): Source {
  const refusedIn = ({ grants }: Source): string[] =>
    grants.filter(({ effect }) => effect === 'deny').map(({ text }) => text);
  const [old, now] = [refusedIn(before), refusedIn(after)];
  const needless = after.grants.filter(
    ({ effect, text }) => effect === 'ask' && now.includes(text) && !old.includes(text),
  );
  return needless.length > 0 ? edited(after, withoutGrants(after, needless)) : after;
}

function refuseIfBroken(source: Source): void {
  const [problem] = source.problems;
  if (!problem || (source.text.trim() === '' && !source.trouble)) return;
  if (source.text === '') throw new Refusal(`Repair it first: ${problem.message}.`);
  const { line } = linesOf(source).at(problem.span.start);
  throw new Refusal(`Repair line ${line} first: ${problem.message}.`);
}

/** Where rules are ranked or replace each other, a new guard can undo an old one. */
function samplesOfGuards({ agent, grants, context }: Policy): Action[] {
  if (agent.additive) return [];
  const word = freshWord(grants);
  return grants.filter(isGuardRule).flatMap((grant) => samplesOf(grant, word, context));
}

function isGuarded({ verdict, because }: Decision, wanted: GuardRule['verdict']): boolean {
  if (verdict === 'deny') return true;
  return wanted === 'ask' && verdict === 'ask' && because.some(isGuardRule);
}

/** The file with some guards, and what the agent then decides. */
class State {
  /** With only the files of the protection's own scope, which is what a teammate or CI has. */
  private readonly alone: Policy;
  private readonly policies: Policy[];

  constructor(
    private readonly ground: Ground,
    readonly source: Source,
    private readonly whole: Policy,
  ) {
    const own = whole.sources.filter(({ scope }) => scope === ground.scope);
    this.alone = own.length === whole.sources.length ? whole : whole.with(own);
    this.policies = [whole, this.alone];
  }

  with(addition: Addition): State {
    const source = edited(this.source, withAddition(this.source, addition));
    return new State(this.ground, source, withSource(this.whole, source));
  }

  needs(use: Use, verdict: GuardRule['verdict']): boolean {
    const example = exampleOf(use);
    if (this.lets(example)) return true;
    const isUsual = !use.isRare && !('option' in use && use.option) && !this.ground.isNested;
    // What only asks is still short of a refusal.
    const isAsked = verdict === 'deny' && isGuarded(this.alone.decide(example), 'ask');
    return (isUsual || isAsked) && !isGuarded(this.alone.decide(example), verdict);
  }

  lacks({ samples, verdict }: GuardRule): boolean {
    return samples.some((each) => this.lets(each) || !isGuarded(this.alone.decide(each), verdict));
  }

  improvesOn(old: State, { samples, verdict, harmless }: GuardRule): boolean {
    if (this.source.problems.length > 0) return false;

    // Where nobody can be asked, a question is a refusal, which would stop everyday work.
    const isRefused = ({ whole }: State): boolean =>
      harmless !== undefined && whole.decide(shell(harmless)).verdict === 'deny';
    if (isRefused(this) && !isRefused(old)) return false;

    const stops = (state: State, index: number, action: Action): boolean =>
      isGuarded((state.policies[index] as Policy).decide(action), verdict);
    return samples.some((action) =>
      this.policies.some((_, index) => stops(this, index, action) && !stops(old, index, action)),
    );
  }

  loosens(old: State, actions: readonly Action[]): boolean {
    return this.policies.some((policy, index) => {
      const was = old.policies[index] as Policy;
      return actions.some((each) => looseness(policy.decide(each)) > looseness(was.decide(each)));
    });
  }

  private lets(action: Action): boolean {
    return this.policies.some((policy) => this.ground.runsUnasked(action, policy));
  }
}
