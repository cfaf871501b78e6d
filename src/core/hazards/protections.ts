// Which protections an action falls under. It needs no parser and builds nothing at load, so the
// hook can ask it too.
import { basename, resolve } from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';
import { matchesWildcard } from '../matching/wildcard.ts';
import { type Action, type Site, shell } from '../model/action.ts';
import { type FileUse, fileUses, locate } from '../shell/file-uses.ts';
import { invocationsOf } from '../shell/invocations.ts';
import { type Cause, causesBesideChanges, causesOfListing } from './assess.ts';
import { pathConcern } from './path-risk.ts';
import { namesPath } from './protected-paths.ts';
import { roundaboutUses, scriptStartedBy } from './protection-detours.ts';
import { isInGroup } from './protection-groups.ts';

/** A named group of hazards that must never run unasked. */
export interface Protection {
  /** A built-in name brings its hazards. Any name can have the three lists besides. */
  name: string;
  /** Whether what falls under it is asked about, or refused. */
  verdict: 'ask' | 'deny';
  /** Each a program, and the words that must be among its arguments. */
  commands: readonly string[];
  /** Files and folders that must not be read. */
  reads: readonly string[];
  /** Files and folders that must not be changed. */
  edits: readonly string[];
  /** The project that relative paths start from. For the user's own, it is the one at hand. */
  folder?: string;
  reason?: string;
}

/** Why an action falls under a protection. */
export interface Breach extends Cause {
  protection: Protection;
}

/** A file that an action uses, by its absolute path. */
type Use = FileUse & Pick<Cause, 'command'>;

/** The shell's wildcards for a single character. */
const ONE_CHARACTER = /\?|\[[^[\]]+\]/g;

export function builtInProtection(name: string, verdict: Protection['verdict']): Protection {
  return { name, verdict, commands: [], reads: [], edits: [] };
}

/** Every part of the action that falls under one of these protections, in their order. */
export function breachesOf(
  action: Action,
  protections: readonly Protection[],
  site: Site,
): Breach[] {
  if (protections.length === 0) return [];

  const causes = causesBesideChanges(action, { ...site, extraDangerousCommands: [] });
  return breachesAmong([action], causes, protections, site);
}

/** The same for several actions, whose causes are at hand. */
export function breachesAmong(
  actions: readonly Action[],
  causes: readonly Cause[],
  protections: readonly Protection[],
  site: Site,
): Breach[] {
  const uses = actions.flatMap((action) => usesOf(action, site));
  return protections.flatMap((protection) => {
    const { name, commands } = protection;
    const found = [
      ...causes.filter((cause) => isInGroup(name, cause)),
      ...(name === 'secrets' ? secretsRead(uses, site) : []),
      ...(commands.length > 0 ? listedCommands(actions, protection) : []),
      ...listedFiles(uses, protection, site),
    ];
    return found.map((cause) => ({ ...cause, protection }));
  });
}

function listedCommands(actions: readonly Action[], { name, commands }: Protection): Cause[] {
  const reason = `Runs a command that is listed under ${name}`;
  return actions
    .flatMap((action) => [action, ...scriptsIn(action)])
    .flatMap((action) => causesOfListing(action, commands, reason));
}

function scriptsIn(action: Action): Action[] {
  if (action.kind !== 'shell') return [];
  return invocationsOf(action.command)
    .list.flatMap((each) => scriptStartedBy(each) ?? [])
    .map(shell);
}

function usesOf(action: Action, site: Site): Use[] {
  if (action.kind === 'read') return [{ path: resolve(action.path, site), use: 'read' }];
  if (action.kind === 'edit') return [{ path: resolve(action.path, site), use: 'write' }];
  if (action.kind !== 'shell') return [];

  const all = invocationsOf(action.command).list;
  return all.flatMap((invocation) => {
    const command = { line: action.command, invocation, all };
    const roundabout = roundaboutUses(invocation).map(({ path, use }) => ({
      path: locate(path, invocation, site),
      use,
    }));
    return [...fileUses(invocation, site), ...roundabout].map((use) => ({ ...use, command }));
  });
}

/** The rating spares loading and copying a `.env`. Either would be a way around the protection. */
function secretsRead(uses: readonly Use[], site: Site): Cause[] {
  return uses.flatMap(({ path, use, command }): Cause | [] => {
    const concern = use === 'read' && pathConcern('read', envFileAmong(path) ?? path, site);
    return concern ? { concern, command } : [];
  });
}

/** A file of secrets that a wildcard such as `.env*` takes in. A bare `*` skips dot files. */
function envFileAmong(path: string): string | undefined {
  const name = basename(path).replaceAll(ONE_CHARACTER, '*');
  if (!name.startsWith('.') || !name.includes('*')) return undefined;
  return ['/.env', '/.env.local'].find((file) => matchesWildcard(`/${name}`, file));
}

function listedFiles(uses: readonly Use[], protection: Protection, site: Site): Cause[] {
  const { name, reads, edits, folder = site.folder } = protection;
  return uses.flatMap(({ path, use, command }): Cause | [] => {
    const [patterns, verb] = use === 'read' ? [reads, 'Reads'] : [edits, 'Changes'];
    if (!patterns.some((pattern) => namesPath(pattern, path, { ...site, folder }))) return [];

    const concern: Concern = {
      risk: 'high',
      reason: `${verb} a file that is listed under ${name}`,
    };
    return { concern, command };
  });
}
