// Judges a pending change to one source.
import { type Listing, listingOf } from '../../core/agents/grantwatch/allowlist.ts';
import { turnsHooksOff } from '../../core/agents/own-hook.ts';
import { gatedProfiles } from '../../core/agents/profiles.ts';
import { dropsPlaceOfGate } from '../../core/agents/vscode/hook-files.ts';
import { canHoldServers, hidesServers } from '../../core/audit/mcp-check.ts';
import { shorten } from '../../core/base/paths.ts';
import { atLeast, worse, worstFirst } from '../../core/base/risk.ts';
import { listSome } from '../../core/base/wording.ts';
import { type Hold, asking, textAfter } from '../../core/calls/call.ts';
import { type Widening, describeChange, widenings } from '../../core/drift/index.ts';
import { runsBeforeTools } from '../../core/drift/scripts.ts';
import { earlierLaunches } from '../../core/drift/launches.ts';
import { edited, withSource } from '../../core/fixes/fix.ts';
import { Policy } from '../../core/model/policy.ts';
import type { Server } from '../../core/model/server.ts';
import {
  type Source,
  concernsAgents,
  guestsIn,
  isDatabase,
  isGeneral,
  isDropped,
  isUnknown,
  readSource,
} from '../../core/model/source.ts';
import { subjectsOf } from '../../core/model/subjects.ts';
import { readText } from '../../workspace/text-file.ts';
import { holdsForServers } from './added-servers.ts';
import type { Neighbourhood } from './neighbourhood.ts';
import { protecting } from './protection.ts';
import type { Change } from './reached-sources.ts';
import { withResultOfSed } from './sed.ts';

/** How many widenings a reason names. */
const LISTED = 5;

export function holdsForChange(
  { reached, writes }: Change,
  allowed: Listing[] | undefined,
  around: Neighbourhood,
): Hold[] {
  const name = shorten(reached.path, around.project.context);
  if ('isNewFolder' in reached) {
    return allowed ? holdsForServers(undefined, allowed) : [unseenChange(name, false)];
  }
  if (isDatabase(reached)) {
    return [asking(`Writes to ${name}, which holds saved approvals`, 'high')];
  }

  const before = readSource({ ...reached, text: '', ...readText(reached.path) });
  // Editing a general file is ordinary work, so there it pays to work out what sed would do.
  const foreseen = isGeneral(reached) ? writes.map(withResultOfSed) : writes;
  // Reading the file would drop its byte-order mark too.
  const text = textAfter(foreseen, before.text)?.replace(/^\uFEFF/, '');
  const after = text === undefined || before.trouble ? undefined : edited(before, text);
  if (reached.kind.isScript) return holdsForScript(name, before, after, around);
  if (!concernsAgents(before) && !(after && concernsAgents(after))) return [];
  if (after && disablesGate(before, after)) {
    return [protecting("remove or switch off the gate's hooks")];
  }

  const checksServers = allowed !== undefined && canHoldServers(reached);
  const holds = checksServers ? holdsForServers(newServers(before, after), allowed) : [];
  if (!after || isUnknown(after)) {
    return isOffered(before) ? holds : [...holds, unseenChange(name, before.ownHooks.length > 0)];
  }

  // A person has already agreed to the servers on the allowlist.
  const found = wideningsBetween(before, after, around).filter(
    (widening) => !(checksServers && widening.after?.role === 'server'),
  );
  const texts = { name, before: before.text, after: after.text };
  const changes = reached.kind.isConfidential ? [] : [texts];
  if (found.length > 0) {
    holds.push({ ...wideningChange(name, found), changes });
  } else if (!isGeneral(reached) && !isOffered(before) && writes.some(({ byShell }) => byShell)) {
    const reason = `A shell command writes to ${name}, which holds permissions`;
    holds.push({ ...asking(reason, 'medium'), changes });
  }
  return holds;
}

/** Writing a plugin that is only offered is ordinary work, unless it is seen to widen. */
const isOffered = ({ plugin }: Source): boolean => plugin?.origin === 'offered';

/** To edit one is ordinary work, unless it would do harm or is what may stop the agent's calls. */
function holdsForScript(
  name: string,
  before: Source,
  after: Source | undefined,
  around: Neighbourhood,
): Hold[] {
  const policy = around.policyOf(before.agent, before.folder ?? around.project.root);
  const guards = before.text !== '' && !isOffered(before) && runsBeforeTools(before, policy);
  if (!after) {
    const reason = `Changes ${name}, which runs by itself, in a way that the gate cannot see`;
    return isOffered(before) ? [] : [asking(reason, guards ? 'high' : 'medium')];
  }

  const found = wideningsBetween(before, after, around).filter(
    ({ risk }) => guards || atLeast(risk, 'medium'),
  );
  if (found.length === 0) return [];
  return [
    { ...wideningChange(name, found), changes: [{ name, before: before.text, after: after.text }] },
  ];
}

function unseenChange(name: string, holdsGate: boolean): Hold {
  const content = holdsGate ? "permissions and the gate's own hooks" : 'permissions';
  return asking(
    `Changes ${name}, which holds ${content}, in a way that the gate cannot see`,
    'high',
  );
}

function wideningChange(name: string, found: readonly Widening[]): Hold {
  const lines = [...found]
    .sort(worstFirst)
    .map((widening) => `${describeChange(widening)} · ${widening.detail}`);
  const risk = found.map((widening) => widening.risk).reduce(worse);
  const lead = `Widens ${name}`;
  const rest = lines.length > LISTED ? [`and ${lines.length - LISTED} more`] : [];
  const outline = { lead, items: [...lines.slice(0, LISTED), ...rest] };
  return { ...asking(`${lead}: ${listSome(lines, LISTED)}`, risk), outline };
}

function wideningsBetween(before: Source, after: Source, around: Neighbourhood): Widening[] {
  if (before.kind.format.id === 'launches') return wideningsOfLaunches(before, after, around);
  const agents = new Set([before.agent, ...guestsIn(before), ...guestsIn(after)]);
  return [...agents].flatMap((agent) => {
    const policy = withSource(around.policyOf(agent, before.folder ?? around.project.root), before);
    return widenings(policy, withSource(policy, after));
  });
}

function wideningsOfLaunches(before: Source, after: Source, around: Neighbourhood): Widening[] {
  const { root, context } = around.project;
  const earlier = earlierLaunches(before, after);
  const subjects = subjectsOf([...around.sourcesFor(after.folder ?? root), after], [], root);
  return subjects.flatMap(({ agent, folder, sources, launchFile }) => {
    if (launchFile !== after) return [];
    const policy = new Policy(agent, sources, { ...context, folder, extraDangerousCommands: [] });
    const old = sources.flatMap((source) => (source.launch ? (earlier.get(source) ?? []) : source));
    return widenings(policy.with(old), policy);
  });
}

/** Undefined where they cannot be seen. */
function newServers(before: Source, after: Source | undefined): Server[] | undefined {
  if (!after || hidesServers(after)) return undefined;
  const spell = (server: Server): string => JSON.stringify(listingOf(server));
  const known = new Set(serversIn(before).map(spell));
  return serversIn(after).filter((server) => !known.has(spell(server)));
}

const serversIn = ({ grants }: Source): Server[] =>
  grants.flatMap((grant) => (grant.role === 'server' ? grant.server : []));

function disablesGate(before: Source, after: Source): boolean {
  const kept = ownHooksIn(after);
  return (
    ownHooksIn(before).some((hook) => !kept.includes(hook)) ||
    offSwitchesIn(after) > offSwitchesIn(before) ||
    wiringIn(before) !== wiringIn(after) ||
    dropsPlaceOfGate(before.root, after.root)
  );
}

function ownHooksIn(source: Source): string[] {
  if (isDropped(source)) return [];
  return source.ownHooks.map((node) => JSON.stringify([node.path, node.plain()]));
}

const offSwitchesIn = ({ grants }: Source): number => grants.filter(turnsHooksOff).length;

function wiringIn({ root }: Source): string {
  const settings = gatedProfiles.flatMap(({ hook }) => hook.wiring);
  return JSON.stringify(settings.map((keys) => root?.get(...keys)?.plain()));
}
