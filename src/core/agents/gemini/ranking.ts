import { contains, resolve } from '../../base/paths.ts';
import type { BoundedTest } from '../../matching/bounded.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import type { Context } from '../../model/agent.ts';
import type { Grant, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import type { Source } from '../../model/source.ts';
import { liveRules } from '../merging.ts';
import { type Call, SHELL } from './tools.ts';

export interface Matcher {
  tool: string;
  server?: string;
  prefix?: string;
  pattern?: BoundedTest;
  modes?: readonly string[];
  allowsRedirects?: boolean;
  allowsSubstitution?: boolean;
}

export type GeminiRule =
  | ({ type: 'setting'; rank: number } & Matcher)
  | ({ type: 'policy'; priority: number } & Matcher)
  | ({ type: 'removal' } & Matcher)
  | { type: 'folder'; path: string };

export type GeminiReading = Reading<GeminiRule>;

export interface Ranked extends Matcher {
  rank: number;
  verdict: Verdict;
  because: Grant[];
  builtIn?: string;
}

/** Where each setting stands among the policy rules. The highest rank wins. */
export const RANKS = {
  confirm: 4.35,
  allowed: 4.3,
  otherCommands: 4.29,
  core: 4.25,
  otherTools: 4.24,
  trust: 4.2,
  allowedServer: 4.1,
};
/** A policy rule ranks at its tier, plus a thousandth of its priority. */
const TIERS = { admin: 5, user: 4 };
/** The priority with which Gemini CLI writes an "always allow". */
const SAVED_APPROVAL = 950;

export const OUTSIDE_PLAN = ['default', 'autoEdit', 'yolo'];

export const policyPathsIn = (grants: readonly Grant[], key: string, context: Context): string[] =>
  grants.flatMap((grant) =>
    grant.role === 'entry' && grant.key === key ? resolve(grant.value, context) : [],
  );

export const isPatterned = ({ prefix, pattern }: Matcher): boolean =>
  prefix !== undefined || pattern !== undefined;

export function matchesTool({ tool, server }: Matcher, call: Call): boolean {
  if (server !== undefined) {
    if (call.server === undefined) return false;
    const serverFits = server === '*' || server === call.server;
    return serverFits && (tool === '*' || tool === call.bare || tool === call.tool);
  }
  if (tool === '*' || tool === call.tool) return true;
  return call.server !== undefined && (tool === 'mcp_*' || tool === `mcp_${call.server}_*`);
}

function matches(rule: Matcher, call: Call): boolean {
  if (!matchesTool(rule, call)) return false;
  if (rule.prefix === undefined) return rule.pattern?.test(call.json) ?? true;
  if (!call.command?.startsWith(rule.prefix)) return false;

  const next = call.command.charAt(rule.prefix.length);
  return next === '' || next === ' ' || next === '"';
}

/** A command in `tools.allowed`, which makes Gemini CLI refuse all that are not listed. */
export const narrowsShell = (grant: Grant<GeminiRule>): boolean =>
  grant.key === 'tools.allowed' &&
  grant.role === 'rule' &&
  grant.rule?.type === 'setting' &&
  grant.rule.prefix !== undefined;

/** Returns a function that finds the rule of the highest rank for a call. */
export function rank(
  grants: readonly Grant<GeminiRule>[],
  mode: string,
  modeGrants: Grant[],
  context: Context,
): (call: Call) => Ranked {
  const index = new PrefixIndex<Ranked>();
  for (const rule of [...writtenRules(grants, mode, context), ...impliedDenials(grants)]) {
    index.add(rule.prefix ?? '', rule);
  }

  return (call) =>
    index
      .find(call.command ?? '')
      .reduce(
        (best, rule) => (rule.rank > best.rank && matches(rule, call) ? rule : best),
        builtIn(call, mode, modeGrants),
      );
}

function writtenRules(
  grants: readonly Grant<GeminiRule>[],
  mode: string,
  context: Context,
): Ranked[] {
  const adminPaths = policyPathsIn(grants, 'adminPolicyPaths', context);
  const isAdmins = (source: Source): boolean =>
    source.scope === 'managed' || adminPaths.some((path) => contains(path, source.path));
  const dropsSaved =
    grants.findLast(({ key }) => key === 'security.disableAlwaysAllow')?.node.value === true;

  return liveRules(grants).flatMap((grant): Ranked | [] => {
    const { rule, effect: verdict, source } = grant;
    if (rule.type === 'folder' || rule.type === 'removal') return [];
    if (rule.modes && !rule.modes.includes(mode)) return [];
    if (rule.type === 'setting') return { ...rule, verdict, because: [grant] };
    if (dropsSaved && rule.priority === SAVED_APPROVAL && verdict === 'allow') return [];

    const tier = isAdmins(source) ? TIERS.admin : TIERS.user;
    return { ...rule, rank: tier + rule.priority / 1000, verdict, because: [grant] };
  });
}

/** Two lists that allow also deny what they leave out. */
function impliedDenials(grants: readonly Grant<GeminiRule>[]): Ranked[] {
  const denials: Ranked[] = [];

  const narrowing = liveRules(grants).find(narrowsShell);
  if (narrowing) {
    denials.push({
      tool: SHELL,
      rank: RANKS.otherCommands,
      verdict: 'deny',
      because: [narrowing],
      builtIn: 'one command in tools.allowed denies all others',
    });
  }

  const core = grants.find(({ role, key }) => role === 'limit' && key === 'tools.core');
  if (core) {
    denials.push({
      tool: '*',
      rank: RANKS.otherTools,
      verdict: 'deny',
      because: [core],
      builtIn: 'tools.core denies what it does not list',
    });
  }
  return denials;
}

function builtIn({ tool }: Call, mode: string, modeGrants: Grant[]): Ranked {
  if (tool === 'read_file') {
    return { tool, rank: 1, verdict: 'allow', because: [], builtIn: 'reading is allowed' };
  }
  if (mode === 'yolo') {
    const anySyntax = { allowsRedirects: true, allowsSubstitution: true };
    return { tool, rank: 1, verdict: 'allow', because: modeGrants, ...anySyntax };
  }
  if (mode === 'plan' && tool !== 'web_fetch') {
    return { tool, rank: 1, verdict: 'deny', because: modeGrants, builtIn: 'the plan mode' };
  }
  return { tool, rank: 1, verdict: 'ask', because: [], builtIn: 'no rule allows it' };
}
