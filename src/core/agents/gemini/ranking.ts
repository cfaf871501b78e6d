import { contains, resolve } from '../../base/paths.ts';
import type { BoundedTest } from '../../matching/bounded.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import type { Context } from '../../model/agent.ts';
import type { Grant, Verdict } from '../../model/grant.ts';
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

export interface Ranked extends Matcher {
  rank: number;
  verdict: Verdict;
  because: Grant[];
  builtIn?: string;
}

export const RANKS = {
  confirm: 4.35,
  allowed: 4.3,
  otherCommands: 4.29,
  core: 4.25,
  otherTools: 4.24,
  trust: 4.2,
  allowedServer: 4.1,
};
const SAVED_APPROVAL = 950;

export const policyPathsIn = (grants: readonly Grant[], key: string, context: Context): string[] =>
  grants.flatMap((grant) =>
    grant.role === 'entry' && grant.key === key ? resolve(grant.value, context) : [],
  );

export const isPatterned = ({ prefix, pattern }: Matcher): boolean =>
  prefix !== undefined || pattern !== undefined;

export function matchesTool({ tool, server }: Matcher, call: Call): boolean {
  if (server !== undefined) {
    return (
      call.server !== undefined &&
      (server === '*' || server === call.server) &&
      (tool === '*' || tool === call.bare || tool === call.tool)
    );
  }
  return (
    tool === '*' ||
    tool === call.tool ||
    (call.server !== undefined && (tool === 'mcp_*' || tool === `mcp_${call.server}_*`))
  );
}

function matches(rule: Matcher, call: Call): boolean {
  if (!matchesTool(rule, call)) return false;
  if (rule.prefix !== undefined) {
    return (
      call.command !== undefined &&
      call.command.startsWith(rule.prefix) &&
      /^[ "]?$/.test(call.command.charAt(rule.prefix.length))
    );
  }
  return rule.pattern?.test(call.json) ?? true;
}

/** Returns a function that finds the rule of the highest rank for a call. */
export function rank(
  grants: readonly Grant<GeminiRule>[],
  mode: string,
  modeGrants: Grant[],
  context: Context,
): (call: Call) => Ranked {
  const index = new PrefixIndex<Ranked>();
  const add = (rule: Ranked): void => index.add(rule.prefix ?? '', rule);
  const adminPaths = policyPathsIn(grants, 'adminPolicyPaths', context);
  const dropsSaved =
    grants.findLast(({ key }) => key === 'security.disableAlwaysAllow')?.node.value === true;
  const rules = liveRules(grants);

  for (const grant of rules) {
    const { rule, effect: verdict, source } = grant;
    if (
      rule.type === 'folder' ||
      rule.type === 'removal' ||
      (rule.modes && !rule.modes.includes(mode))
    ) {
      continue;
    }
    if (rule.type === 'setting') add({ ...rule, verdict, because: [grant] });
    else if (!(dropsSaved && rule.priority === SAVED_APPROVAL && verdict === 'allow')) {
      const tier =
        source.scope === 'managed' || adminPaths.some((path) => contains(path, source.path))
          ? 5
          : 4;
      add({ ...rule, rank: tier + rule.priority / 1000, verdict, because: [grant] });
    }
  }
  const narrowing = rules.find(
    ({ key, rule }) =>
      key === 'tools.allowed' && rule.type === 'setting' && rule.prefix !== undefined,
  );
  if (narrowing) {
    add({
      tool: SHELL,
      rank: RANKS.otherCommands,
      verdict: 'deny',
      because: [narrowing],
      builtIn: 'one command in tools.allowed denies all others',
    });
  }
  const core = grants.find(({ role, key }) => role === 'limit' && key === 'tools.core');
  if (core) {
    add({
      tool: '*',
      rank: RANKS.otherTools,
      verdict: 'deny',
      because: [core],
      builtIn: 'tools.core denies what it does not list',
    });
  }

  return (call) =>
    index
      .find(call.command ?? '')
      .reduce(
        (best, rule) => (rule.rank > best.rank && matches(rule, call) ? rule : best),
        builtIn(call, mode, modeGrants),
      );
}

function builtIn({ tool }: Call, mode: string, modeGrants: Grant[]): Ranked {
  if (tool === 'read_file') {
    return { tool, rank: 1, verdict: 'allow', because: [], builtIn: 'reading is allowed' };
  }
  if (mode === 'plan' && tool !== 'web_fetch') {
    return { tool, rank: 1, verdict: 'deny', because: modeGrants, builtIn: 'the plan mode' };
  }
  return { tool, rank: 1, verdict: 'ask', because: [], builtIn: 'no rule allows it' };
}
