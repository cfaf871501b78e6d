import { gather } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import { type Action, shell } from './action.ts';
import { type Agent, type Context, type Decide, type Decision, depending } from './agent.ts';
import { type Grant, dangerOf } from './grant.ts';
import { type Source, WEIGHTS, grantsFor, isDropped } from './source.ts';

export const weightOf = ({ weight, scope }: Source): number => weight ?? WEIGHTS[scope];

/** The search for a witness asks about the same commands again and again. */
function remembering(decide: Decide): Decide {
  const byCommand = memoize((command) => decide(shell(command)));
  return (action) => (action.kind === 'shell' ? byCommand(action.command) : decide(action));
}

/** The sources of one agent that apply in one folder, merged as that agent merges them. */
export class Policy {
  /** Weakest first. */
  readonly sources: readonly Source[];
  /** Those that are sound, but that the agent does not load, with the reason. */
  readonly skipped = new Map<Source, string>();
  /** The grants of the sources that the agent loads. */
  readonly grants: readonly Grant[];
  private readonly patterns: readonly Grant[];
  private readonly hasStopper: boolean;
  private compiled?: Decide;
  private personas?: Map<string, Policy>;

  constructor(
    readonly agent: Agent,
    sources: readonly Source[],
    readonly context: Context,
  ) {
    this.sources = [...sources].sort((a, b) => weightOf(a) - weightOf(b));
    const sound = this.sources.filter((source) => !isDropped(source));
    for (const source of sound) {
      const reason = source.launch ? undefined : agent.skips?.(source, this.sources, context);
      if (reason) this.skipped.set(source, reason);
    }
    const loaded = sound.filter((source) => !this.skipped.has(source));
    this.grants = gather(loaded, (source) => grantsFor(agent, source));
    this.patterns = this.grants.filter((grant) => grant.role === 'rule' && grant.test);
    this.hasStopper = this.sources.some(({ problems }) =>
      problems.some(({ outcome }) => outcome === 'stops' || outcome === undefined),
    );
  }

  decide(action: Action): Decision {
    this.compiled ??= remembering(this.agent.compile(this.grants, this.context));
    const decision = this.compiled(action);

    const cutOff = this.patterns.filter((grant) => grant.role === 'rule' && grant.test?.cutOff);
    if (cutOff.length === 0 && !this.hasStopper) return decision;

    const doubts = cutOff.map(({ text }) => `${text}, which took too long to match`);
    if (this.hasStopper) {
      doubts.push('a source that cannot be read, or that stops the agent from starting');
    }
    return depending(decision, ...doubts);
  }

  /**
   * Frees the index of its rules, and its decisions. An audit keeps every policy, and asks few of
   * them again.
   */
  rest(): void {
    this.compiled = undefined;
    this.personas = undefined;
  }

  loads(source: Source): boolean {
    return !isDropped(source) && !this.skipped.has(source);
  }

  /** The same policy, as it binds one persona. */
  as(persona: string | undefined): Policy {
    if (persona === undefined || persona === this.context.persona) return this;
    this.personas ??= new Map();
    const known = this.personas.get(persona);
    const policy = known ?? new Policy(this.agent, this.sources, { ...this.context, persona });
    this.personas.set(persona, policy);
    return policy;
  }

  /** The same policy with other sources. */
  with(sources: readonly Source[]): Policy {
    return new Policy(this.agent, sources, this.context);
  }
}

export const hasGateHook = ({ sources }: Policy): boolean =>
  sources.some(({ ownHooks }) => ownHooks.length > 0);

/** A mode or a switch that turns prompts off would hide what a rule does by itself. */
export const masksRules = (grant: Grant): boolean =>
  grant.role === 'switch' && (grant.row.mode === true || dangerOf(grant)?.safetyOff === true);
