import { extended, gather, unique } from '../base/collections.ts';
import type { Addition } from '../formats/tree.ts';
import type { Action, Surroundings } from './action.ts';
import type { Grant, Verdict } from './grant.ts';
import type { Launcher } from './launch.ts';
import type { PluginSupport } from './plugin.ts';
import type { Slip, Source, SourceKind } from './source.ts';
import type { RuleWriter } from './writer.ts';

/** What an agent looks at besides its permissions. */
export interface Context extends Surroundings {
  /** The top of the git repository, or the folder itself outside one. */
  repository: string;
  /** The text of a small file such as `package.json`, as it was when the audit began. */
  file(path: string): string | undefined;
  /** The persona that acts, if not the one that a session starts with. */
  persona?: string;
  /** Rules are being rated, so an agent that runs commands by default answers as if it asked. */
  isRating?: boolean;
}

export interface Decision {
  verdict: Verdict;
  /** It runs, but within the agent's sandbox. */
  sandboxed?: boolean;
  /** The grants that caused it. */
  because: readonly Grant[];
  /** The built-in behaviour that caused it. */
  builtIn?: string;
  /** A built-in guard caused it, which no ordinary allow would lift. */
  guarded?: boolean;
  /** The built-in behaviour is a rule in a table that the user's own rules share. */
  byBuiltInRule?: boolean;
  /** A model answers the question, in place of a person. */
  byModel?: boolean;
  /** The part of a compound command that decided. */
  part?: string;
  /** What we cannot see, and could change the answer. */
  dependsOn?: readonly string[];
}

/** A rule to add to the file at `path`. */
export type Guard = Addition & { path: string; shown: string };

export type Decide = (action: Action) => Decision;

export interface Agent<R = unknown> {
  id: string;
  name: string;
  /** The version whose behaviour `compile` follows. */
  version?: string;
  /** For one that has never been run: what its findings rest on, which each of them says. */
  unmeasured?: string;
  /** The kinds of action that it can decide. */
  actions: readonly Action['kind'][];
  kinds: readonly SourceKind<R>[];
  /** Sources in the folders above the one where it starts apply too. */
  inherits?: boolean;
  /** Rules only ever add up: their order does not matter, and none hides or implies another. */
  additive?: boolean;
  /** Why it would not load this source, given all that apply. */
  skips?(source: Source, sources: readonly Source[], context: Context): string | undefined;
  /** Merges the grants, weakest source first, and answers as the agent would. */
  compile(grants: readonly Grant<R>[], context: Context): Decide;
  /** Whether the sources leave it a persona of this name. */
  hasPersona?(name: string, sources: readonly Source[]): boolean;
  /** Rules that may stop an action which `source` allows, best first. */
  guardsFor?(action: Action, source: Source, context: Context): Guard[];
  /** How it loads plugins, if it has any that we read. */
  plugins?: PluginSupport;
  /** Spells new rules. Without it, the agent's grants can be revoked but not narrowed. */
  writer?: RuleWriter;
  /** The flags, variables and actions that give it rights at its start. */
  launcher?: Launcher<R>;
  /** Slips that only show when the sources are seen together. */
  slips?(grants: readonly Grant<R>[], context: Context): (Slip & { source: Source })[];
}

export const forRating = (context: Context): Context => extended(context, { isRating: true });

export const ALL_ACTIONS: readonly Action['kind'][] = ['shell', 'read', 'edit', 'fetch', 'mcp'];

export const byGrant = (verdict: Verdict, ...because: Grant[]): Decision => ({ verdict, because });
export const byDefault = (verdict: Verdict, builtIn: string): Decision => ({
  verdict,
  because: [],
  builtIn,
});
export const byGuard = (verdict: Verdict, builtIn: string): Decision => ({
  verdict,
  because: [],
  builtIn,
  guarded: true,
});

export const depending = (decision: Decision, ...unseen: string[]): Decision =>
  extended(decision, { dependsOn: [...(decision.dependsOn ?? []), ...unseen] });

export function looseness({ verdict, sandboxed }: Pick<Decision, 'verdict' | 'sandboxed'>): number {
  if (verdict === 'deny') return 0;
  if (verdict === 'ask') return 1;
  return sandboxed ? 2 : 3;
}

/**
 * The strictest of the decisions for the parts of a command. If all allow, all their grants are the
 * cause.
 */
export function strictest(decisions: readonly Decision[]): Decision | undefined {
  const worst = decisions.reduce<Decision | undefined>(
    (held, next) => (held && looseness(held) <= looseness(next) ? held : next),
    undefined,
  );
  if (worst?.verdict !== 'allow') return worst;
  const because = unique(gather(decisions, (decision) => decision.because));
  const builtIn = decisions.find((decision) => decision.builtIn)?.builtIn;
  return extended(worst, { because, part: undefined, builtIn });
}

export const verdictInWords = ({
  verdict,
  sandboxed,
}: Pick<Decision, 'verdict' | 'sandboxed'>): string =>
  ({
    allow: sandboxed ? 'runs in the sandbox' : 'runs without asking',
    ask: 'asks',
    deny: 'is refused',
  })[verdict];
