// Which allows a call uses. No history names the rule that matched, so the call is replayed.
import { unique } from '../base/collections.ts';
import { memoize, once } from '../base/memo.ts';
import { type Action, shell } from '../model/action.ts';
import type { Context, Decide } from '../model/agent.ts';
import { type Grant, isAllow } from '../model/grant.ts';
import { type Policy, masksRules } from '../model/policy.ts';
import { parseScript } from '../shell/parse.ts';

/** A policy without some of its grants. */
class Remainder {
  private readonly smaller = new Map<Grant, Remainder>();
  private readonly hasAllow: boolean;
  private readonly decider: () => Decide;

  constructor(
    private readonly grants: readonly Grant[],
    private readonly compile: (grants: readonly Grant[]) => Decide,
  ) {
    this.hasAllow = grants.some(isAllow);
    this.decider = once(() => compile(grants));
  }

  /**
   * The allows, other than the `known`, that let the action run. An agent stops at the first rule
   * that matches. Taking that out shows the next, at far less cost than asking each rule alone.
   */
  allowsOf(action: Action, known: readonly Grant[] = []): Grant[] {
    if (!this.hasAllow) return [];
    const { verdict, because } = this.decider()(action);
    if (verdict !== 'allow') return [];

    const causes = because.filter((grant) => !known.includes(grant) && this.grants.includes(grant));
    if (causes.length === 0) return [];
    const rest = causes.reduce<Remainder>((left, grant) => left.without(grant), this);
    return [...causes.filter(isAllow), ...rest.allowsOf(action, known)];
  }

  private without(grant: Grant): Remainder {
    let rest = this.smaller.get(grant);
    if (!rest) {
      const others = this.grants.filter((other) => other !== grant);
      rest = new Remainder(others, this.compile);
      this.smaller.set(grant, rest);
    }
    return rest;
  }
}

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
  const allowsOfPart = memoize((command) => all.allowsOf(shell(command)));

  return (action) => {
    if (action.kind !== 'shell') return unique(all.allowsOf(action));
    const byParts = parseScript(action.command).commands.flatMap(({ text }) => allowsOfPart(text));
    // Some rules speak of the whole line, or of a file that it redirects to.
    return unique([...byParts, ...all.allowsOf(action, byParts)]);
  };
}
