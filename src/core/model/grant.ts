import type { Concern, Risk } from '../base/risk.ts';
import type { Node, Scalar, Span } from '../formats/tree.ts';
import type { BoundedTest } from '../matching/bounded.ts';
import type { Pieces } from '../matching/wildcard.ts';
import type { Masked } from '../secrets/mask.ts';
import type { Action } from './action.ts';
import type { Agent } from './agent.ts';
import type { Server } from './server.ts';
import type { Source } from './source.ts';

export type Verdict = 'allow' | 'ask' | 'deny';
export type Category = 'terminal' | 'url' | 'file' | 'mcp' | 'mode' | 'hook' | 'other';

/** Roughly which actions a rule speaks of. It guides the search for a witness, and no decision. */
export type Target =
  | { kind: 'shell' | 'fetch'; pieces: Pieces }
  | { kind: 'read' | 'edit'; glob: string }
  | { kind: 'mcp'; server: string; pieces: Pieces };

export interface Danger extends Concern {
  /** Prompts or the sandbox are off. */
  safetyOff?: boolean;
}

/** A setting with a few values, which can be put in order. */
export interface Switch {
  /** The dotted key. Spellings of one setting share it. */
  key: string;
  /** Strictest first. */
  order: readonly Scalar[];
  unset: Scalar;
  /** What it means when the value moves up the order. */
  loosened: string;
  risk?: Risk;
  /** The values that are findings by themselves. */
  dangers?: Record<string, Danger>;
  /** The action that it is about. Where that is no looser, other settings make the switch moot. */
  opens?: Action;
  /** It sets the agent's mode, and is left out when a rule is rated. */
  mode?: boolean;
  category?: Category;
}

/** A list setting whose entries have no effect that `decide` could show. */
export interface List {
  key: string;
  /** Whether each entry guards. Otherwise each one loosens. */
  guards?: boolean;
  /** What a person can do, where deleting the entry would take nothing back. */
  byHand?: string;
  /** The entries that are findings by themselves. */
  alarming?: RegExp;
  /** A switch that, when on, already does what any entry would. */
  coveredBy?: string;
  /**
   * Whether an entry does all that another does. By default, their values are compared. `isStored`
   * says that the first comes from a stored baseline, which hides secrets.
   */
  covers?: (entry: Node, other: Node, isStored: boolean) => boolean;
  /** What it means when an entry that loosens comes, or one that guards goes. */
  loosened: string;
  risk?: Risk;
  category?: Category;
}

interface Common {
  source: Source;
  node: Node;
  span: Span;
  /** What to delete to remove it, if more than its node. */
  unit?: Node;
  /** What makes no sense without the list that its node is in, and goes with the last item. */
  holder?: Node;
  /** The setting that holds it, such as `permissions.allow`. */
  key: string;
  text: Masked;
  /** Equal for the same grant in two versions of a source. */
  identity: string;
  /** What it says beyond its text. A change here is drift, but leaves its id as it is. */
  finePrint?: string;
  /** What a stored baseline keeps in place of its value, which may be secret. */
  stored?: Scalar;
  category: Category;
  /** Why the version that we model ignores it, although other versions obey it. */
  ignored?: string;
  /** The one project that it applies to, where a user's file has sections for many. */
  folder?: string;
  /** The MCP server that it belongs to. */
  owner?: string;
  /** The plugin that it belongs to, where a marketplace holds those of many. */
  offer?: string;
  /** The agent that obeys it, where that keeps its settings in another agent's source. */
  guest?: Agent;
  /** Which of the agent's own agents it is judged for, where those can have rules of their own. */
  persona?: string;
}

export interface RuleGrant<R = unknown> extends Common {
  role: 'rule';
  effect: Verdict;
  targets: readonly Target[];
  /** What the agent's `decide` needs. Absent if it does nothing, or its effect is no action. */
  rule?: R;
  /** What it allows, where that is no action that `decide` knows. */
  concern?: Concern & { unrestricted?: boolean };
  /** Its rating, where the worst that it allows is what the agent does by default. */
  rating?: Concern;
  /** Why it can never match. */
  dead?: string;
  /** The targets are guesses from a regex. */
  inexact?: boolean;
  /** The user's regex or glob, which may have been cut off. */
  test?: BoundedTest;
  phase?: 'call' | 'result';
  /** It binds the shell of Windows: by the tool's name, by a lone `*`, or for some commands. */
  powerShell?: 'tool' | 'star' | 'commands';
  /** It takes paths out of the rules above it, like `!x` in a .gitignore file. */
  exempts?: boolean;
  /** It says what holds without it too, so it guards nothing. */
  restatesDefault?: boolean;
  /** Set for an allow whose mere removal would take nothing back: the value that makes it ask. */
  toAsk?: Scalar;
}

export type SwitchGrant = Common & {
  role: 'switch';
  effect: 'setting';
  row: Switch;
  value: Scalar;
};
export type EntryGrant = Common & { role: 'entry'; effect: 'setting'; row: List; value: string };
/** Only the members may be used. */
export type LimitGrant = Common & { role: 'limit'; effect: 'setting'; members: readonly string[] };
export type ServerGrant = Common & { role: 'server'; effect: 'setting'; server: Server };
/** A hook, status line or helper: a command that the agent runs by itself. */
export type ProgramGrant = Common & {
  role: 'program';
  effect: 'setting';
  trigger: string;
  command: string;
  /** It stands in a skill's text, and runs on invocation if a rule allows it. */
  inline?: boolean;
  /** Its rating, where `command` only describes it and is nothing that a shell would run. */
  concern?: Concern;
  /** What starts it, if that is not the agent. */
  startedBy?: string;
  /** When it runs, if that is only for a task that a person has set. */
  occasion?: string;
};
/** A fact that `decide` needs and nobody has to see, such as that an empty list is there. */
export type MarkerGrant = Common & { role: 'marker'; effect: 'setting' };

/** One entry in a source. `R` is the agent's own form of a rule. */
export type Grant<R = unknown> =
  RuleGrant<R> | SwitchGrant | EntryGrant | LimitGrant | ServerGrant | ProgramGrant | MarkerGrant;

export const agentOf = ({ guest, source }: Grant): Agent => guest ?? source.agent;

export const isAllow = (grant: Grant): grant is RuleGrant => grant.effect === 'allow';
export const isGuardRule = (grant: Grant): grant is RuleGrant =>
  grant.effect === 'ask' || grant.effect === 'deny';

/** The events of the hooks that run before a tool. */
const BEFORE_A_TOOL = /^(PreToolUse|BeforeTool|Before(Shell|MCP|ReadFile)|PermissionRequest)/;

/** Such a hook may be what stops the tool. The gate's own is a marker. */
export const mayGuard = ({ role, key }: Grant): boolean =>
  (role === 'program' || role === 'marker') && BEFORE_A_TOOL.test(key);

export const isInline = (grant: Grant | undefined): boolean =>
  grant?.role === 'program' && grant.inline === true;
export const levelOf = (row: Switch, value: Scalar): number =>
  row.order.indexOf(row.order.includes(value) ? value : row.unset);

/** Above 0 where a switch is looser than if it were unset, and below 0 where it is stricter. */
export const leaningOf = ({ row, value }: SwitchGrant): number =>
  levelOf(row, value) - levelOf(row, row.unset);

/** What is wrong with a setting by itself, if anything. */
export function dangerOf(grant: Grant): Danger | undefined {
  if (grant.role === 'switch') return grant.row.dangers?.[String(grant.value)];
  if (grant.role === 'entry' && grant.row.alarming?.test(grant.value)) {
    return { risk: 'medium', reason: grant.row.loosened };
  }
  return undefined;
}

/** Whether the rule names what it matches word for word. */
export const isExact = ({ targets }: RuleGrant): boolean =>
  targets.length > 0 && targets.every((target) => 'pieces' in target && target.pieces.length === 1);

/** A rule's text without its brackets, which is the rule for the whole tool. */
export const wholeToolOf = ({ text }: RuleGrant): string => text.replace(/\(.*/s, '');
