// One protection in one agent: what is known before any guard is planned or any gap is looked for.
import { protectorOf } from '../agents/protectors.ts';
import { unique } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import { type Protection, breachesOf } from '../hazards/protections.ts';
import type { Action } from '../model/action.ts';
import type { Decision } from '../model/agent.ts';
import { type RuleGrant, isAllow } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { GuardScope, Protector } from '../model/protector.ts';
import { programName } from '../shell/programs.ts';
import { isLocalHarm } from './local-harm.ts';

/** How many of a rule's first words may name a tool, as in `uv run python manage.py`. */
const NAMING_WORDS = 4;

export class Ground {
  readonly protector: Protector;
  readonly allows: RuleGrant[];
  /** That of the protection, as far as the agent's rules can give it. */
  readonly verdict: Protection['verdict'];

  constructor(
    readonly protection: Protection,
    readonly policy: Policy,
    readonly scope: GuardScope,
    /** The policy is that of a subfolder, where only what its own rules allow counts. */
    readonly isNested: boolean,
  ) {
    const protector = protectorOf(policy.agent);
    if (!protector) throw new Error(`${policy.agent.name} has no protector`);
    this.protector = protector;
    this.verdict = protector.refuses(scope) ? protection.verdict : 'ask';
    this.allows = policy.grants.filter(isAllow).filter((grant) => !grant.dead);
  }

  /** The commands of the allow rules, without their wildcards. */
  readonly spelledOut = once((): string[] =>
    unique(
      this.allows
        .flatMap(({ targets }) => targets)
        .flatMap((target) => (target.kind === 'shell' ? target.pieces.join(' ').trim() : [])),
    ),
  );

  /** The programs that the allow rules name. */
  readonly named = once((): ReadonlySet<string> => {
    const words = this.spelledOut().flatMap((command) => command.split(/\s+/, NAMING_WORDS));
    return new Set([...new Set(words)].map(programName));
  });

  covers(action: Action): boolean {
    return breachesOf(action, [this.protection], this.policy.context).length > 0;
  }

  /** Whether the action would do its harm with no person asked. */
  runsUnasked(action: Action, policy = this.policy): boolean {
    const decision = policy.decide(action);
    if (decision.verdict !== 'allow' && !decision.byModel) return false;
    if (this.isNested && !this.isByOwnRule(decision)) return false;
    return !(decision.sandboxed && this.isContained(action, policy));
  }

  private isByOwnRule({ because }: Decision): boolean {
    return because.some(({ source }) => source.folder === this.policy.context.folder);
  }

  private isContained(action: Action, policy: Policy): boolean {
    if (!this.protector.fetchesByCommand || isLocalHarm(action, this.protection)) return false;
    return policy.decide({ kind: 'fetch', url: 'https://example.com/' }).verdict === 'deny';
  }
}
