import { once } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { type Node, START } from '../formats/tree.ts';
import type { Action } from '../model/action.ts';
import type { Decide, Decision } from '../model/agent.ts';
import { type Grant, dangerOf } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Spot, isDropped } from '../model/source.ts';
import { type Candidate, freshWord } from '../witness/candidates.ts';
import { Rater } from '../witness/rating.ts';
import { type Witness, findWitness } from '../witness/search.ts';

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
}

const signature = ({ source, identity, ignored }: Grant): string =>
  `${source.path}\n${identity}\n${ignored ?? ''}`;

/** Two versions of a policy, and the grants by which they differ. */
export class Comparison {
  readonly added: Grant[];
  readonly removed: Grant[];
  readonly word = once(() => freshWord([...this.before.grants, ...this.after.grants]));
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
    const [old, current] = [
      new Set(before.grants.map(signature)),
      new Set(after.grants.map(signature)),
    ];
    this.added = after.grants.filter((grant) => !old.has(signature(grant)) && concerns(grant));
    this.removed = before.grants.filter(
      (grant) => !current.has(signature(grant)) && concerns(grant),
    );
  }

  /** Where prompts are off in both versions no rule changes a decision today, so rules are also judged as if they were on. */
  private readonly prompting = once((): [Decide, Decide] | undefined => {
    const turnsOff = (grant: Grant): boolean =>
      grant.role === 'switch' &&
      !grant.ignored &&
      (dangerOf(grant)?.safetyOff === true ||
        (grant.key.includes('sandbox') && grant.value === true));
    const compile = ({ agent, grants, context }: Policy): Decide =>
      agent.compile(
        grants.filter((grant) => !turnsOff(grant)),
        context,
      );
    return this.before.grants.some(turnsOff) && this.after.grants.some(turnsOff)
      ? [compile(this.before), compile(this.after)]
      : undefined;
  });

  witness(
    candidates: readonly Candidate[],
    counts?: (now: Decision) => boolean,
  ): Witness | undefined {
    return findWitness(
      candidates,
      (action) => this.before.decide(action),
      (action) => this.after.decide(action),
      this.after.context,
      counts,
    );
  }

  /** A witness that would hold if prompts were on. It is not true today, and is never shown as one. */
  latentWitness(
    candidates: readonly Candidate[],
    counts?: (now: Decision) => boolean,
  ): Witness | undefined {
    const both = this.prompting();
    return both && findWitness(candidates, ...both, this.after.context, counts);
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
    const culprit = this.after.loads(source)
      ? undefined
      : isDropped(source)
        ? source
        : this.after.sources.find((other) => other.kind === source.kind && isDropped(other));
    if (culprit) return { source: culprit, span: culprit.problems[0]?.span ?? START };
    const switchedOff = this.after.skipped.has(source) ? this.added[0] : undefined;
    if (switchedOff) return switchedOff;
    let holder: Node | undefined;
    for (const key of gone.node.path) {
      const next: Node | undefined = (holder ?? source.root)?.get(key);
      if (!next) break;
      holder = next;
    }
    return { source, span: source.kind.format.id === 'rules' ? START : (holder?.keySpan ?? START) };
  }
}
