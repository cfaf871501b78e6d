// Which allows a call uses. No history names the rule that matched, so the call is replayed.
import { unique } from '../base/collections.ts';
import { memoize, once } from '../base/memo.ts';
import { type Action, shell } from '../model/action.ts';
import type { Context, Decide } from '../model/agent.ts';
import { type Grant, isAllow } from '../model/grant.ts';
import { type Policy, masksRules } from '../model/policy.ts';
import { parseScript } from '../shell/parse.ts';
import { suspectFinder } from './suspects.ts';

/** A policy without some of its grants. */
class Remainder {
  private readonly smaller = new Map<Grant, Remainder>();
  private readonly decider: () => Decide;

  constructor(
    private readonly grants: readonly Grant[],
    private readonly compile: (grants: readonly Grant[]) => Decide,
  ) {
    this.decider = once(() => compile(grants));
  }

  /** The grants by which the action runs. None if it does not. */
  causesOf(action: Action): Grant[] {
    const { verdict, because } = this.decider()(action);
    return verdict === 'allow' ? because.filter((grant) => this.grants.includes(grant)) : [];
  }

  without(grant: Grant): Remainder {
    let rest = this.smaller.get(grant);
    if (!rest) {
      const others = this.grants.filter((other) => other !== grant);
      rest = new Remainder(others, this.compile);
      this.smaller.set(grant, rest);
    }
    return rest;
  }
}

const isForCommands = (grant: Grant): boolean =>
  isAllow(grant) && grant.targets.some(({ kind }) => kind === 'shell');

/**
 * Makes the function that gives every allow that would by itself let an action run, or one command
 * of its line, in the agent's prompting mode and with the policy's guards.
 */
export function allowFinder(policy: Policy, context: Context): (action: Action) => Grant[] {
  function compile(grants: readonly Grant[]): Decide {
    // The policy remembers its decisions, and the report asks it about the same calls.
    const isWhole = grants.length === policy.grants.length && context === policy.context;
    return isWhole ? (action) => policy.decide(action) : policy.agent.compile(grants, context);
  }

  const prompting = policy.grants.filter((grant) => !masksRules(grant));
  const all = new Remainder(prompting, compile);
  const suspectsOf = suspectFinder(prompting);

  /** Whether no other allow can be hiding behind these causes. */
  function areAll(causes: readonly Grant[], action: Action): boolean {
    if (action.kind !== 'shell' || causes.length === 0) return false;
    const isFound = (suspect: Grant): boolean => causes.includes(suspect);
    return causes.every(isForCommands) && suspectsOf(action.command).every(isFound);
  }

  // An agent stops at the first rule that matches. Taking that out shows the next, at far less
  // cost than asking each rule alone.
  function withHidden(action: Action, known: readonly Grant[] = [], left = all): Grant[] {
    const causes = left.causesOf(action).filter((grant) => !known.includes(grant));
    const found = [...known, ...causes];
    if (causes.length === 0 || areAll(found, action)) return found;
    const rest = causes.reduce((remainder, grant) => remainder.without(grant), left);
    return withHidden(action, found, rest);
  }

  const causesOfPart = memoize((command) => withHidden(shell(command)));

  function causesOf(action: Action): Grant[] {
    if (action.kind !== 'shell') return withHidden(action);
    const plain = all.causesOf(action);
    if (areAll(plain, action)) return plain;

    const byParts = parseScript(action.command).commands.flatMap(({ text }) => causesOfPart(text));
    // Some rules speak of the whole line, or of a file that it redirects to.
    const allows = byParts.filter(isAllow);
    return withHidden(action, allows);
  }

  return (action) => unique(causesOf(action).filter(isAllow));
}
