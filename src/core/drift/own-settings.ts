// A change to Grantwatch's own files grants nothing, so it is rated by what it could hide.
import { termsIn } from '../agents/grantwatch/acceptance-setting.ts';
import { allowlistAmong } from '../agents/grantwatch/allowlist.ts';
import { grantwatch, owners } from '../agents/grantwatch/index.ts';
import { ALLOWLIST_PATHS } from '../agents/grantwatch/profile.ts';
import { type Expectation, type Ignore, SETTINGS } from '../agents/grantwatch/settings.ts';
import { fromHome, isAbsolute } from '../base/paths.ts';
import { type Risk, atLeast, worse } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { globSamples, pathMatcher } from '../matching/glob.ts';
import type { Context } from '../model/agent.ts';
import type { EntryGrant } from '../model/grant.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { type Source, inProject } from '../model/source.ts';
import type { Comparison, Widening } from './comparison.ts';

type Stake = Partial<Pick<Widening, 'risk' | 'detail' | 'safer'>>;

/** What is at stake in an entry of our settings that comes or goes. Nothing for any other entry. */
export function stakeOf({ key, node, source, value }: EntryGrant, context: Context): Stake {
  if (source.agent !== grantwatch) return {};
  switch (key) {
    case 'exclude':
      return stakeOfExclusion(value, source, context);
    case 'ignore':
      return stakeOfIgnore(SETTINGS.ignore.read(node, source), source, context);
    case 'expect':
      return { risk: riskWithout(SETTINGS.expect.read(node, source), context) };
    case 'accepted': {
      const { risk, reason } = termsIn(node);
      const detail = `scan and the commit hook no longer fail on this. The reason given: ${reason}`;
      return { risk: worse(risk, 'low'), detail };
    }
    default:
      return {};
  }
}

function stakeOfExclusion(glob: string, config: Source, context: Context): Stake {
  const reach = reachOf(glob, config, context);
  if (!reach) return {};
  return {
    risk: reach.risk,
    detail: `once this is committed, nothing is reported in ${reach.files}, whatever is granted there`,
    safer: 'exclude only the folder that needs it, or accept single findings',
  };
}

function stakeOfIgnore(
  { rule, path = '**', text }: Ignore,
  config: Source,
  context: Context,
): Stake {
  const reach = reachOf(path, config, context);
  if (!reach) return {};
  const what = text === undefined ? `no ${rule} finding is` : `this ${rule} finding is never`;
  return {
    risk: atLeast(reach.risk, worstOf(rule)) ? worstOf(rule) : reach.risk,
    detail: `once this is committed, ${what} reported in ${reach.files}`,
    safer: 'use grantwatch accept, which covers one finding as it is today',
  };
}

/** The worst that a rule can report. */
function worstOf(rule: RuleId): Risk {
  if (rule === 'not-audited') return 'low';
  const mediumAtMost: RuleId[] = ['secret-in-config', 'mcp-unpinned', 'ineffective-rule'];
  return mediumAtMost.includes(rule) ? 'medium' : 'high';
}

function riskWithout({ action, verdicts }: Expectation, context: Context): Risk {
  // Such an entry only keeps work running.
  if (verdicts.includes('allow')) return 'low';
  return worse(assess(action, context).risk, 'medium');
}

/** Whether a glob covers a place from which agents take permissions, with a file there or not. */
function reachOf(
  glob: string,
  config: Source,
  context: Context,
): { risk: Risk; files: string } | undefined {
  const covers = pathMatcher([glob]);
  const patterns = owners
    .flatMap(({ kinds }) => kinds.flatMap((kind) => kind.locations({ env: {}, ...context })))
    .map(({ path }) => path);
  const samplesOf = (pattern: string): readonly string[] => globSamples('any', pattern);
  const atTop = patterns.filter((path) => !isAbsolute(path)).flatMap(samplesOf);
  // A project's settings hide nothing in the user's own files.
  const usersOwn = (inProject(config) ? [] : patterns.filter(isAbsolute))
    .flatMap(samplesOf)
    .map((path) => fromHome(path, context.home));

  const [first, second] = [...atTop, ...usersOwn].filter(covers);
  if (first) return { risk: 'high', files: second ? `${first} and other sources` : first };

  const isInAnyFolder = (path: string): boolean =>
    covers(`any/${path}`) || covers(`any/any/${path}`);
  return atTop.some(isInAnyFolder) ? { risk: 'medium', files: 'the subfolders' } : undefined;
}

/** Without an allowlist, `scan` and the gate hold no server against one. */
export function lostAllowlist({ before, after, removed }: Comparison): Widening[] {
  if (before.agent !== grantwatch) return [];
  const { folder } = after.context;
  const old = allowlistAmong(before.sources, folder);
  const current = allowlistAmong(after.sources, folder);
  if (!old || current?.path === old.path || current?.path.endsWith(ALLOWLIST_PATHS[0])) return [];

  return removed
    .filter(({ source, role }) => source === old && role === 'marker')
    .map((list) => ({
      source: old,
      span: list.span,
      before: list,
      risk: 'medium',
      detail: 'MCP servers are no longer held against it',
      safer: 'restore the file',
    }));
}
