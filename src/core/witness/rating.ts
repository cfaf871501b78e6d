import { once } from '../base/memo.ts';
import { type Concern, type Risk, atLeast, worse, worstFirst } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { insecure, unpinned } from '../hazards/server-risk.ts';
import { type Surroundings, shell } from '../model/action.ts';
import { type Decide, type Decision, forRating } from '../model/agent.ts';
import { type Grant, type RuleGrant, dangerOf, isAllow, leaningOf } from '../model/grant.ts';
import { type Policy, masksRules } from '../model/policy.ts';
import { type Server, commandLine } from '../model/server.ts';
import { candidatesOf, coversEverything, eachCandidate } from './candidates.ts';
import { withRealTasks } from './project-tasks.ts';
import { freshWord } from './samples.ts';
import { type Witness, findWitness, loosenedBy } from './search.ts';

export interface Rating extends Concern {
  witness?: Witness;
  /** It grants a whole tool. */
  unrestricted?: boolean;
}

const HARMLESS: Rating = { risk: 'safe', reason: 'Only reads, builds or tests' };
const ORDINARY: Rating = { risk: 'low', reason: 'Allows ordinary changes' };
const GUARDS = { ask: 'Makes the agent ask', deny: 'Makes the agent refuse' };
const WHOLE_TOOL = {
  shell: 'Allows every command',
  read: 'Allows every read',
  edit: 'Allows every edit',
  fetch: 'Allows every URL, and data can leave in a URL',
  mcp: 'Allows every tool',
};

/**
 * Rates each grant by the worst that it allows when taken alone, in the agent's prompting mode and
 * with the policy's guards.
 */
export class Rater {
  private readonly ratings = new Map<Grant, Rating>();
  private readonly base = once(() =>
    this.policy.grants.filter((grant) => !isAllow(grant) && !masksRules(grant)),
  );
  private readonly withoutAllows = once(() =>
    this.policy.agent.compile(
      this.base().filter(({ role }) => role !== 'limit'),
      this.context(),
    ),
  );
  private readonly context = once(() => forRating(this.policy.context));
  private readonly ofPersonas = new Map<string, Rater>();
  readonly word = once(() => freshWord(this.policy.grants));

  constructor(private readonly policy: Policy) {}

  rate(grant: Grant): Rating {
    const known = this.ratings.get(grant);
    if (known) return known;

    const rating = this.as(grant.persona).compute(grant);
    this.ratings.set(grant, rating);
    return rating;
  }

  /** Whether `rate` gives an allow medium or worse. It stops at the first harm that it confirms. */
  allowsHarm(grant: RuleGrant): boolean {
    const needsNoSearch = grant.dead ?? grant.concern ?? grant.rating ?? coversEverything(grant);
    if (needsNoSearch) return atLeast(this.rate(grant).risk, 'medium');

    const own = this.as(grant.persona);
    const { context } = own.policy;
    const isAllowed = loosenedBy(own.withoutAllows(), own.alone(grant), runsUnasked);
    for (const suspect of eachCandidate(grant, own.word(), context)) {
      if (!atLeast(suspect.risk, 'medium')) continue;
      if (withRealTasks(suspect, context).some(({ action }) => isAllowed(action))) return true;
    }
    return false;
  }

  /** The rater of the same policy, as it binds one persona. */
  as(persona: string | undefined): Rater {
    if (persona === undefined || persona === this.policy.context.persona) return this;
    const rater = this.ofPersonas.get(persona) ?? new Rater(this.policy.as(persona));
    this.ofPersonas.set(persona, rater);
    return rater;
  }

  /** Decides with this one rule beside the guards. It counts as obeyed even if its file is not. */
  alone(grant: RuleGrant): Decide {
    const { agent, sources } = this.policy;
    const context = this.context();
    const others = this.base().filter((other) => other !== grant);
    const own = grant.ignored ? { ...grant, ignored: undefined } : grant;
    if (agent.additive) return agent.compile([...others, own], context);

    // For this agent the order counts, so the rule keeps its place.
    const position = sources.indexOf(grant.source);
    const isBefore = (other: Grant): boolean => {
      if (other.source !== grant.source) return sources.indexOf(other.source) < position;
      return other.span.start <= grant.span.start || other.role !== 'rule';
    };
    const before = others.filter(isBefore);
    const after = others.filter((other) => !isBefore(other));
    return agent.compile([...before, own, ...after], context);
  }

  private compute(grant: Grant): Rating {
    const { context } = this.policy;
    switch (grant.role) {
      case 'rule':
        return this.rateRule(grant);
      case 'switch':
        return rateSwitch(grant);
      case 'entry':
        return rateEntry(grant);
      case 'server':
        return rateServer(grant.server, context);
      case 'program':
        return grant.concern ?? rateProgram(grant.command, context);
      default:
        return { risk: 'safe', reason: 'Limits what can be used' };
    }
  }

  private rateRule(grant: RuleGrant): Rating {
    if (grant.dead) return { risk: 'safe', reason: `Does nothing: ${grant.dead}` };
    if (grant.effect !== 'allow') return { risk: 'safe', reason: GUARDS[grant.effect] };
    return grant.concern ?? grant.rating ?? this.rateAllow(grant);
  }

  private rateAllow(grant: RuleGrant): Rating {
    const { context } = this.policy;
    const candidates = candidatesOf(grant, this.word(), context);
    const unrestricted = coversEverything(grant);

    // Most rules match nothing harmful, and then there is nothing to confirm.
    const worstRisk = candidates[0]?.risk ?? 'safe';
    if (!unrestricted && !atLeast(worstRisk, 'medium')) return ordinary(worstRisk);

    const witness = findWitness(
      candidates,
      this.withoutAllows(),
      this.alone(grant),
      context,
      runsUnasked,
    );
    if (!witness) {
      return {
        risk: 'safe',
        reason: 'Allows nothing that guards and defaults do not already settle',
      };
    }

    const { risk, reason, action } = witness;
    if (unrestricted) {
      return {
        risk: worse(risk, 'medium'),
        reason: WHOLE_TOOL[action.kind],
        witness,
        unrestricted,
      };
    }
    return atLeast(risk, 'medium') ? { risk, reason, witness } : ordinary(risk);
  }
}

const runsUnasked = ({ verdict }: Decision): boolean => verdict === 'allow';

const ordinary = (risk: Risk): Rating => (risk === 'safe' ? HARMLESS : ORDINARY);

function rateSwitch(grant: Extract<Grant, { role: 'switch' }>): Rating {
  const danger = dangerOf(grant);
  if (danger) return danger;
  if (leaningOf(grant) > 0) return { risk: 'low', reason: grant.row.loosened };
  return { risk: 'safe', reason: 'No looser than the default' };
}

function rateEntry(grant: Extract<Grant, { role: 'entry' }>): Rating {
  const { guards, risk, loosened } = grant.row;
  if (guards) return { risk: 'safe', reason: 'A guard' };
  return dangerOf(grant) ?? { risk: risk === 'safe' ? 'safe' : 'low', reason: loosened };
}

function rateServer(server: Server, surroundings: Surroundings): Rating {
  if (server.disabled) return { risk: 'safe', reason: 'Disabled' };

  const [worst] = [...insecure(server, surroundings), ...unpinned(server)].sort(worstFirst);
  if (worst) return worst;
  return { risk: 'low', reason: commandLine(server) ? 'Starts a program' : 'Connects to a server' };
}

function rateProgram(command: string, surroundings: Surroundings): Rating {
  const { risk, reason } = assess(shell(command), surroundings);
  return atLeast(risk, 'medium') ? { risk, reason } : { risk: 'low', reason: 'Runs by itself' };
}
