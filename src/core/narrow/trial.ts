// Tries a pattern as a rule in the place of a broad grant. It passes if it allows no hazard, and
// nothing that the grant did not.
import { atLeast } from '../base/risk.ts';
import type { Addition } from '../formats/tree.ts';
import { type Context, type Decide, looseness } from '../model/agent.ts';
import { type RuleGrant, isAllow, isGuardRule } from '../model/grant.ts';
import { Policy } from '../model/policy.ts';
import { prefixTargets } from '../model/targets.ts';
import type { Entry, Pattern, RuleWriter } from '../model/writer.ts';
import { candidatesOf } from '../witness/candidates.ts';
import { Rater } from '../witness/rating.ts';
import { freshWord, samplesOf } from '../witness/samples.ts';
import { exceptionFor } from './exceptions.ts';
import { innermost } from './open-ends.ts';
import { sketchOf } from './sketch.ts';

export interface NarrowRule {
  pattern: Pattern;
  allow: RuleGrant;
  /**
   * The guards without which it would allow a hazard: as they are written, and as they are read.
   */
  guards: Addition[];
  guardRules: RuleGrant[];
  decide: Decide;
}

export class Trials {
  private readonly known = new Map<string, NarrowRule | undefined>();
  private readonly byGrant: Decide;

  constructor(
    private readonly grant: RuleGrant,
    private readonly writer: RuleWriter,
    private readonly context: Context,
  ) {
    this.byGrant = grant.source.agent.compile([{ ...grant, ignored: undefined }], context);
  }

  /** Undefined if the pattern is too wide, or the agent cannot say it. */
  ruleFor(pattern: Pattern): NarrowRule | undefined {
    const key = JSON.stringify(pattern);
    if (!this.known.has(key)) this.known.set(key, this.tryOut(pattern));
    return this.known.get(key);
  }

  /**
   * Whether the rule allows all that the grant does, so that the grant can stay as it is written.
   */
  isWholeGrant({ decide }: NarrowRule): boolean {
    return this.allowsAllOf(this.grant, decide, this.byGrant);
  }

  private tryOut(pattern: Pattern): NarrowRule | undefined {
    const allows = this.writer.allows([pattern], this.grant);
    const bare = this.sketched(pattern, allows, []);
    // Most patterns fail for a hazard, so that is looked for first.
    const safe = bare && this.madeSafe(bare, allows);
    if (!safe || this.wrapsHazard(bare)) return undefined;
    return this.allowsAllOf(bare.allow, this.byGrant, bare.decide) ? safe : undefined;
  }

  /** The rule as it is or with guards, if either allows no hazard. */
  private madeSafe(bare: NarrowRule, allows: Entry[]): NarrowRule | undefined {
    const { pattern } = bare;
    const exception = exceptionFor(pattern);
    const needsGuards =
      pattern.kind === 'shell' && pattern.words.length === exception?.words.length;
    if (!needsGuards && this.isSafe(bare)) return bare;

    const guards = exception ? this.writer.guards(exception, this.grant) : [];
    const guarded = guards.length > 0 ? this.sketched(pattern, allows, guards) : undefined;
    return guarded && this.isSafe(guarded) ? guarded : undefined;
  }

  private sketched(pattern: Pattern, allows: Entry[], guards: Addition[]): NarrowRule | undefined {
    if (allows.length === 0) return undefined;
    const { agent, grants } = sketchOf([...allows, ...guards], this.grant);
    const allow = grants.find(isAllow);
    if (!allow || allow.dead) return undefined;

    const decide = agent.compile(grants, this.context);
    return { pattern, allow, guards, guardRules: grants.filter(isGuardRule), decide };
  }

  /** Whether `wider` lets each sample of the rule go as far as the rule's own `decide` does. */
  private allowsAllOf(rule: RuleGrant, wider: Decide, own: Decide): boolean {
    const samples = samplesOf(rule, freshWord([this.grant, rule]), this.context);
    return samples.every((action) => looseness(wider(action)) >= looseness(own(action)));
  }

  /** `docker compose exec web npm *` is no safer than `npm *`, though no example looks like it. */
  private wrapsHazard({ pattern, allow }: NarrowRule): boolean {
    if (pattern.kind !== 'shell' || pattern.then === 'nothing') return false;
    const inner = innermost(pattern.words);
    if (inner === pattern.words) return false;

    const unwrapped = { ...allow, targets: prefixTargets(inner.join(' ')) };
    const candidates = candidatesOf(unwrapped, freshWord([allow]), this.context);
    return candidates.some(({ risk }) => atLeast(risk, 'medium'));
  }

  private isSafe({ allow }: NarrowRule): boolean {
    const { agent } = allow.source;
    return !new Rater(new Policy(agent, [allow.source], this.context)).allowsHarm(allow);
  }
}
