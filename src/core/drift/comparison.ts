import { once } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { type Node, START } from '../formats/tree.ts';
import type { Action } from '../model/action.ts';
import type { Decide, Decision } from '../model/agent.ts';
import { type Grant, dangerOf, isAllow } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, type Spot, isDropped } from '../model/source.ts';
import { withWildcardsHidden } from '../secrets/older-masks.ts';
import type { Candidate } from '../witness/candidates.ts';
import { Rater } from '../witness/rating.ts';
import { freshWord } from '../witness/samples.ts';
import { type Witness, findWitness } from '../witness/search.ts';
import { isPush, launchOf, stakesOf } from '../witness/stakes.ts';

export interface Widening extends Spot {
  risk: Risk;
  before?: Grant;
  after?: Grant;
  /** What it means, in a sentence that goes on from `before -> after`. */
  detail: string;
  safer: string;
  witness?: Action;
  /** Where it stands for several changes in one file, those. */
  parts?: Widening[];
  /** It is the file as such that is new or unreviewed. The rest tells of its worst part. */
  wholeFile?: boolean;
}

/** Whether two grants differ only in what is never shown, such as the value of a variable. */
export const isRevision = (old: Grant, grant: Grant): boolean =>
  grant.role !== 'switch' &&
  grant.stored !== undefined &&
  old.identity === grant.identity &&
  old.source.path === grant.source.path;

/** What tells grants apart, as far as the baseline has kept it. */
function signatureAgainst(before: Policy): (grant: Grant) => string {
  const older = before.sources.filter((source) => source.hidesWildcards).map(({ path }) => path);
  return ({ source, identity, finePrint = '', ignored = '', offer = '' }) => {
    const kept = older.includes(source.path) ? withWildcardsHidden(identity) : identity;
    return `${source.path}\n${offer}\n${kept}\n${finePrint}\n${ignored}`;
  };
}

function turnsPromptsOff(grant: Grant): boolean {
  if (grant.role !== 'switch' || grant.ignored) return false;
  // What runs in a sandbox runs unasked.
  const isSandboxOn = grant.key.includes('sandbox') && grant.value === true;
  return isSandboxOn || dangerOf(grant)?.safetyOff === true;
}

function withPromptsOn({ agent, grants, context }: Policy): Decide {
  const kept = grants.filter((grant) => !turnsPromptsOff(grant));
  return agent.compile(kept, context);
}

const isMode = (grant: Grant): boolean => grant.role === 'switch' && grant.row.mode === true;

function inUsualMode({ agent, grants, context }: Policy): Decide {
  const kept = grants.filter((grant) => !isMode(grant));
  return agent.compile(kept, context);
}

/** Two versions of a policy, and the grants by which they differ. */
export class Comparison {
  readonly added: Grant[];
  readonly removed: Grant[];
  readonly word = once(() => freshWord([...this.before.grants, ...this.after.grants]));
  /** Undefined but for a launch. */
  readonly stakes = once(() => stakesOf(this.after, this.rater));
  private readonly servers = once(
    () =>
      new Set(this.after.grants.filter(({ role }) => role === 'server').map(({ owner }) => owner)),
  );

  constructor(
    readonly before: Policy,
    readonly after: Policy,
    /** Whether a grant is one to report on. */
    readonly concerns: (grant: Grant) => boolean = () => true,
    readonly rater = new Rater(after),
  ) {
    const signature = signatureAgainst(before);
    const old = new Set(before.grants.map(signature));
    const current = new Set(after.grants.map(signature));
    this.added = after.grants.filter((grant) => !old.has(signature(grant)) && concerns(grant));
    this.removed = before.grants.filter(
      (grant) => !current.has(signature(grant)) && concerns(grant),
    );
  }

  /**
   * Where prompts are off in both versions no rule changes a decision today, so rules are also
   * judged as if they were on.
   */
  private readonly prompting = once((): [Decide, Decide] | undefined => {
    const { before, after } = this;
    if (!before.grants.some(turnsPromptsOff) || !after.grants.some(turnsPromptsOff)) {
      return undefined;
    }
    return [withPromptsOn(before), withPromptsOn(after)];
  });

  /**
   * A mode such as `plan` sets some allow rules aside. It only says how a session starts, so rules
   * are also judged as they are once the user has left it.
   */
  private readonly usualMode = once((): [Decide, Decide] | undefined => {
    const { before, after } = this;
    return after.grants.some(isMode) ? [inUsualMode(before), inUsualMode(after)] : undefined;
  });

  /** Leaves out the actions that an old rule covered, although the mode set that rule aside. */
  withoutCovered(candidates: readonly Candidate[]): readonly Candidate[] {
    const [then] = this.usualMode() ?? [];
    if (!then) return candidates;
    return candidates.filter(({ action }) => {
      const { verdict, sandboxed, because } = then(action);
      return verdict !== 'allow' || sandboxed === true || !because.some(isAllow);
    });
  }

  /** A witness that only the mode holds back. It is not true today, so is not shown as one. */
  witnessInUsualMode(
    candidates: readonly Candidate[],
    counts: (now: Decision) => boolean,
  ): Witness | undefined {
    const both = this.usualMode();
    if (!both) return undefined;
    const heldBack = candidates.filter(
      ({ action }) => this.after.decide(action).verdict !== 'allow',
    );
    return this.search(heldBack, ...both, counts);
  }

  witness(
    candidates: readonly Candidate[],
    counts?: (now: Decision) => boolean,
  ): Witness | undefined {
    return this.search(
      candidates,
      (action) => this.before.decide(action),
      (action) => this.after.decide(action),
      counts,
    );
  }

  /** A witness that would hold if prompts were on. It is not true today, so is not shown as one. */
  latentWitness(
    candidates: readonly Candidate[],
    counts?: (now: Decision) => boolean,
  ): Witness | undefined {
    const both = this.prompting();
    return both && this.search(candidates, ...both, counts);
  }

  /** Whether it is a push that the token of the launch's job cannot make. */
  isRefusedByToken(action: Action | undefined): boolean {
    return (
      launchOf(this.after) !== undefined && isPush(action) && this.stakes()?.cannotPush === true
    );
  }

  /** What the token refuses is given only where nothing else shows the change. */
  private search(
    candidates: readonly Candidate[],
    then: Decide,
    now: Decide,
    counts?: (now: Decision) => boolean,
  ): Witness | undefined {
    const { context } = this.after;
    const first = findWitness(candidates, then, now, context, counts);
    if (!this.isRefusedByToken(first?.action)) return first;

    const others = candidates.filter(({ action }) => !isPush(action));
    return findWitness(others, then, now, context, counts) ?? first;
  }

  /** Whether the grant was part of an MCP server that is gone altogether. */
  wentWithServer({ owner, category, role }: Grant): boolean {
    return (
      owner !== undefined && category === 'mcp' && role !== 'server' && !this.servers().has(owner)
    );
  }

  /** Whether the grant was part of a subagent, skill or profile that is gone altogether. */
  wentWithFile({ source }: Grant): boolean {
    return (
      source.optional === true &&
      !this.after.sources.some(({ path, root }) => path === source.path && root)
    );
  }

  /** Where to show that a grant is gone: at the fault that hides it, else at what held it. */
  spotOf(gone: Grant): Spot {
    const source = this.after.sources.find(({ path }) => path === gone.source.path);
    if (!source) return { source: gone.source, span: START };

    const dropped = this.droppedFileBehind(source);
    if (dropped) return { source: dropped, span: dropped.problems[0]?.span ?? START };

    const switchedOff = this.after.skipped.has(source) ? this.added[0] : undefined;
    if (switchedOff) return switchedOff;

    if (source.kind.format.id === 'rules') return { source, span: START };
    return { source, span: deepestAlong(gone.node.path, source)?.keySpan ?? START };
  }

  /** The file whose fault keeps the agent from loading `source`: itself, or one of its kind. */
  private droppedFileBehind(source: Source): Source | undefined {
    if (this.after.loads(source)) return undefined;
    if (isDropped(source)) return source;
    return this.after.sources.find((other) => other.kind === source.kind && isDropped(other));
  }
}

/** The last of the nested keys that the source still has. */
function deepestAlong(keys: readonly string[], { root }: Source): Node | undefined {
  let deepest: Node | undefined;
  for (const key of keys) {
    const next: Node | undefined = (deepest ?? root)?.get(key);
    if (!next) break;
    deepest = next;
  }
  return deepest;
}
