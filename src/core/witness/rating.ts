import { once } from '../base/memo.ts';
import { type Concern, atLeast, worse, worstFirst } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { insecure, unpinned } from '../hazards/server-risk.ts';
import { shell } from '../model/action.ts';
import type { Decide } from '../model/agent.ts';
import { type Grant, type RuleGrant, dangerOf, isAllow, leaningOf } from '../model/grant.ts';
import { type Policy, masksRules } from '../model/policy.ts';
import { commandLine } from '../model/server.ts';
import { candidatesOf, coversEverything, freshWord } from './candidates.ts';
import { type Witness, findWitness } from './search.ts';

export interface Rating extends Concern {
  witness?: Witness;
  /** It grants a whole tool. */
  unrestricted?: boolean;
}

const GUARDS = { ask: 'Makes the agent ask', deny: 'Makes the agent refuse' };
const WHOLE_TOOL = {
  shell: 'Allows every command',
  read: 'Allows every read',
  edit: 'Allows every edit',
  fetch: 'Allows every URL, and data can leave in a URL',
  mcp: 'Allows every tool',
};

/** Rates each grant by the worst that it allows when taken alone, in the agent's prompting mode and with the policy's guards. */
export class Rater {
  private readonly ratings = new Map<Grant, Rating>();
  private readonly base = once(() =>
    this.policy.grants.filter((grant) => !isAllow(grant) && !masksRules(grant)),
  );
  private readonly withoutAllows = once(() =>
    this.policy.agent.compile(
      this.base().filter(({ role }) => role !== 'limit'),
      this.policy.context,
    ),
  );
  readonly word = once(() => freshWord(this.policy.grants));

  constructor(private readonly policy: Policy) {}

  rate(grant: Grant): Rating {
    let rating = this.ratings.get(grant);
    if (!rating) this.ratings.set(grant, (rating = this.compute(grant)));
    return rating;
  }

  /** Decides with this one rule beside the guards. It counts as obeyed even if its file is not. */
  alone(grant: RuleGrant): Decide {
    const { agent, context, sources } = this.policy;
    const position = sources.indexOf(grant.source);
    const isBefore = (other: Grant): boolean =>
      other.source === grant.source
        ? other.span.start <= grant.span.start || other.role !== 'rule'
        : sources.indexOf(other.source) < position;
    const others = this.base().filter((other) => other !== grant);
    const own = grant.ignored ? { ...grant, ignored: undefined } : grant;
    return agent.compile(
      agent.additive
        ? [...others, own]
        : [...others.filter(isBefore), own, ...others.filter((other) => !isBefore(other))],
      context,
    );
  }

  private compute(grant: Grant): Rating {
    const { context } = this.policy;
    switch (grant.role) {
      case 'rule':
        return grant.dead
          ? { risk: 'safe', reason: `Does nothing: ${grant.dead}` }
          : grant.effect === 'allow'
            ? this.allow(grant)
            : { risk: 'safe', reason: GUARDS[grant.effect] };
      case 'switch':
        return (
          dangerOf(grant) ??
          (leaningOf(grant) > 0
            ? { risk: 'low', reason: grant.row.loosened }
            : { risk: 'safe', reason: 'No looser than the default' })
        );
      case 'entry':
        return grant.row.guards
          ? { risk: 'safe', reason: 'A guard' }
          : (dangerOf(grant) ?? {
              risk: grant.row.risk === 'safe' ? 'safe' : 'low',
              reason: grant.row.loosened,
            });
      case 'server':
        if (grant.server.disabled) return { risk: 'safe', reason: 'Disabled' };
        return (
          [...insecure(grant.server, context), ...unpinned(grant.server)].sort(worstFirst)[0] ?? {
            risk: 'low',
            reason: commandLine(grant.server) ? 'Starts a program' : 'Connects to a server',
          }
        );
      case 'program': {
        const { risk, reason } = assess(shell(grant.command), context);
        return {
          risk: worse(risk, 'low'),
          reason: atLeast(risk, 'medium') ? reason : 'Runs by itself',
        };
      }
      default:
        return { risk: 'safe', reason: 'Limits what can be used' };
    }
  }

  private allow(grant: RuleGrant): Rating {
    if (grant.concern) return grant.concern;
    const { context } = this.policy;
    const candidates = candidatesOf(grant, this.word(), context);
    const whole = coversEverything(grant);
    const [worst] = candidates;
    // Most rules match nothing harmful, and then there is nothing to confirm.
    if (!whole && !atLeast(worst?.risk ?? 'safe', 'medium')) {
      return ordinary(worst?.risk === 'safe' || !worst ? 'safe' : 'low');
    }
    const witness = findWitness(
      candidates,
      this.withoutAllows(),
      this.alone(grant),
      context,
      ({ verdict }) => verdict === 'allow',
    );
    if (!witness) {
      return {
        risk: 'safe',
        reason: 'Allows nothing that guards and defaults do not already settle',
      };
    }
    if (whole) {
      return {
        risk: worse(witness.risk, 'medium'),
        reason: WHOLE_TOOL[witness.action.kind],
        witness,
        unrestricted: true,
      };
    }
    return atLeast(witness.risk, 'medium')
      ? { risk: witness.risk, reason: witness.reason, witness }
      : ordinary(witness.risk === 'safe' ? 'safe' : 'low');
  }
}

const ordinary = (risk: 'safe' | 'low'): Rating => ({
  risk,
  reason: risk === 'safe' ? 'Only reads, builds or tests' : 'Allows ordinary changes',
});
