// Which allows a call uses. No history names the rule that matched, so the call is replayed.
import { unique } from '../base/collections.ts';
import { memoize, once } from '../base/memo.ts';
import { type Action, shell } from '../model/action.ts';
import type { Context, Decide } from '../model/agent.ts';
import { type Grant, isAllow } from '../model/grant.ts';
import { type Policy, masksRules } from '../model/policy.ts';
import { parseScript } from '../shell/parse.ts';

/** A policy without some of its grants. */
interface Remainder {
  grants: readonly Grant[];
  /** Undefined once no allow is left. */
  decide: Decide | undefined;
  /** The smaller remainders that have been needed, by the grant that each lacks. */
  without: Map<Grant, Remainder>;
}

/**
 * Makes the function that gives every allow that would by itself let an action run, or one command
 * of its line, in the agent's prompting mode and with the policy's guards.
 */
export function allowFinder(
  { agent, grants }: Policy,
  context: Context,
): (action: Action) => readonly Grant[] {
  function remainderOf(left: readonly Grant[]): Remainder {
    const compiled = once(() => agent.compile(left, context));
    const decide = left.some(isAllow) ? (action: Action) => compiled()(action) : undefined;
    return { grants: left, decide, without: new Map() };
  }

  function takeOut(from: Remainder, grant: Grant): Remainder {
    const smaller =
      from.without.get(grant) ?? remainderOf(from.grants.filter((other) => other !== grant));
    from.without.set(grant, smaller);
    return smaller;
  }

  const whole = remainderOf(grants.filter((grant) => !masksRules(grant)));

  // An agent stops at the first rule that matches. Taking that out shows the next, at far less
  // cost than asking each rule alone.
  function allowsOf(action: Action, remainder = whole): Grant[] {
    const decision = remainder.decide?.(action);
    if (decision?.verdict !== 'allow') return [];

    const causes = unique(decision.because).filter((grant) => remainder.grants.includes(grant));
    if (causes.length === 0) return [];
    return [...causes.filter(isAllow), ...allowsOf(action, causes.reduce(takeOut, remainder))];
  }

  const allowsOfCommand = memoize((command) => allowsOf(shell(command)));

  return (action) => {
    if (action.kind !== 'shell') return allowsOf(action);
    const parts = parseScript(action.command).commands.map(({ text }) => text);
    return unique(unique([action.command, ...parts]).flatMap((text) => allowsOfCommand(text)));
  };
}
