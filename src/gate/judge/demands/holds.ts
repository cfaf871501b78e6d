// Holds a call that falls under a demand. No mode, trust or look has a say in that.
import { unique } from '../../../core/base/collections.ts';
import { type Risk, worse } from '../../../core/base/risk.ts';
import { type Hold, asking, refusal } from '../../../core/calls/call.ts';
import type { Cause } from '../../../core/hazards/assess.ts';
import { breachesAmong } from '../../../core/hazards/protections.ts';
import type { Action, Site } from '../../../core/model/action.ts';
import { invocationsOf } from '../../../core/shell/invocations.ts';
import { ASK_THE_USER } from '../protection.ts';
import { matchesCommand } from './command-match.ts';
import type { Cover, Demand } from './demand.ts';

/** What one call would do. */
export interface Doing {
  agent: string;
  actions: readonly Action[];
  /** Those of its actions, which are at hand already. */
  causes: readonly Cause[];
}

const DOWNLOADERS = /^(curl|wget|http|iwr|irm|invoke-(webrequest|restmethod))$/;

export function holdsForDemands(doing: Doing, all: readonly Demand[], site: Site): Hold[] {
  const demands = all.filter(({ agents }) => agents?.includes(doing.agent) ?? true);
  const protections = demands.flatMap(({ cover }) =>
    cover.kind === 'protection' ? cover.protection : [],
  );
  const breaches = breachesAmong(doing.actions, doing.causes, protections, site);

  return demands.flatMap((demand): Hold | [] => {
    const { cover } = demand;
    if (cover.kind !== 'protection') {
      const isCovered = doing.actions.some((action) => covers(cover, action, doing.causes));
      return isCovered ? holdFor(demand, doing.causes) : [];
    }
    const causes = breaches.filter(({ protection }) => protection === cover.protection);
    return causes.length > 0 ? holdFor(demand, causes) : [];
  });
}

function covers(cover: Cover, action: Action, causes: readonly Cause[]): boolean {
  const invocations = action.kind === 'shell' ? invocationsOf(action.command).list : [];
  if (cover.kind === 'commands') {
    const isInLine = (pattern: (typeof cover.commands)[number]): boolean =>
      invocations.some((invocation) => matchesCommand(pattern, invocation, causes));
    return cover.commands.length > 0 && cover.commands.every(isInLine);
  }
  if (cover.kind === 'flow') return causes.some(({ concern }) => concern.reason === cover.reason);
  if (cover.kind === 'mcp') return action.kind === 'mcp' && toolName(action) === toolName(cover);
  if (cover.kind !== 'fetch') return false;

  const downloads = invocations.filter(({ program }) => DOWNLOADERS.test(program));
  const urls = action.kind === 'fetch' ? [action.url] : downloads.flatMap(({ words }) => words);
  return urls.some((url) => pageOf(url).startsWith(pageOf(cover.url)));
}

/** Each agent joins the two names in its own way, and some tell of the tool by the joined name. */
function toolName({ server, tool }: { server: string; tool: string }): string {
  const joined = tool.startsWith(`${server}-`) ? tool : `${server}-${tool}`;
  return joined.toLowerCase().replace(/[^a-z\d]+/g, '-');
}

/** The host and the path, with a slash at the end. */
const pageOf = (url: string): string =>
  `${url.toLowerCase().replace(/^\w+:\/\/(www\.)?|\/*([?#].*)?$/g, '')}/`;

function holdFor(demand: Demand, causes: readonly Cause[]): Hold {
  const reason = reasonOf(demand, causes);
  if (demand.verdict === 'deny') return refusal(`${reason}. ${ASK_THE_USER}`);

  const risks = demand.origin === 'protection' ? causes.map(({ concern }) => concern.risk) : [];
  return asking(reason, risks.reduce<Risk>(worse, 'medium'));
}

function reasonOf(demand: Demand, causes: readonly Cause[]): string {
  const { origin, name, verdict, where, only, reason } = demand;
  const place = only === 'committed' ? `${where}, as committed` : where;
  if (origin === 'unread') {
    const remedy = only === 'committed' ? 'commit a repair of it' : 'repair it';
    return `May fall under a protection or an expect entry that cannot be read until you ${remedy}: ${where}: ${name}`;
  }

  const source = origin === 'expect' ? `expect entry for ${name}` : `protection "${name}"`;
  const does = verdict === 'deny' ? 'refuses this' : 'wants a person for this';
  const harms = origin === 'expect' ? [] : unique(causes.map(({ concern }) => concern.reason));
  const why = [harms.join('; '), reason?.replace(/\.$/, '')].filter(Boolean).join('. ');
  return `The ${source} (${place}) ${does}${why && `: ${why}`}`;
}
