// Judges one tool call. This file runs before every call, so it only decides whether a closer look is needed, which `inspect.ts` takes.
import { realpathSync, statSync } from 'node:fs';
import { type Place, basename, below, dirname, resolve } from '../../core/base/paths.ts';
import { worstFirst } from '../../core/base/risk.ts';
import type { Call, Hold, Write } from '../../core/calls/call.ts';
import { writesOf } from '../../core/calls/shell-writes.ts';
import { asBash, bothReadings, withBothLineEnds } from '../../core/calls/windows.ts';
import { assess } from '../../core/hazards/assess.ts';
import type { Surroundings } from '../../core/model/action.ts';
import { type Invocation, invocationsOf } from '../../core/shell/invocations.ts';
import { toCorePath } from '../../workspace/machine.ts';
import type { GateSettings } from '../settings.ts';
import { type Added, serversAddedBy } from './mcp-add.ts';
import { forbiddenCommand, forbiddenWrite } from './protection.ts';

/** What a call does that may touch permissions. */
export interface Doubts {
  writes: Write[];
  servers: Added[];
}

export interface Screening extends Doubts {
  holds: Hold[];
}

const LOOSE_SOURCE =
  /(^|\/)(opencode\.jsonc?|claude_desktop_config\.json|[^/]*\.code-workspace|[^/]*[*?[][^/]*)$/i;

/** Where a write really lands, even if the file is not there yet. */
function throughLinks(path: string): string {
  try {
    return toCorePath(realpathSync.native(path));
  } catch {
    return dirname(path) === path
      ? path
      : `${throughLinks(dirname(path)).replace(/\/$/, '')}/${basename(path)}`;
  }
}

/** Errs on the side of yes. Within a project, a source is a dot-file, is in a dot-folder, or has one of a few names. */
function maybeSource({ path }: Write, place: Place): boolean {
  const relative = below(place.folder, path);
  return relative === undefined
    ? !path.startsWith('/dev/')
    : /(^|\/)\./.test(`${basename(place.folder)}/${relative}`) ||
        /\/\.\w+\//.test(`${place.folder}/`) ||
        LOOSE_SOURCE.test(relative);
}

/** Whether `cp a b` makes `b` or `b/a` depends on what `b` is. */
const writesBy = (invocations: readonly Invocation[], place: Place): Write[] =>
  invocations
    .map((invocation) => writesOf(invocation, place))
    .flatMap((own) =>
      own.filter(
        ({ path }) =>
          !own.some(
            (other) =>
              other.path === dirname(path) &&
              /[^/]\.\w+$/.test(other.path) &&
              !statSync(other.path, { throwIfNoEntry: false })?.isDirectory(),
          ),
      ),
    );

export function screen(call: Call, place: Place, programFolder: string): Screening {
  const commands = call.actions.flatMap((action) =>
    action.kind === 'shell' ? action.command : [],
  );
  const invocations = commands.flatMap((command) => invocationsOf(command).list);
  const respelled =
    place.platform === 'win32'
      ? commands.flatMap((command) => invocationsOf(asBash(command)).list)
      : undefined;
  const byShell = respelled
    ? bothReadings(writesBy(invocations, place), writesBy(respelled, place))
    : writesBy(invocations, place);
  const named = [
    ...call.writes.map((write) => ({ ...write, path: resolve(write.path, place) })),
    ...byShell,
  ];
  const writes = named.flatMap((write) =>
    [...new Set([write.path, throughLinks(write.path)])].map((path) => ({ ...write, path })),
  );
  return {
    holds: [
      ...[...invocations, ...(respelled ?? [])].map(forbiddenCommand),
      ...writes.map((write) => forbiddenWrite(write, place, programFolder)),
    ].filter((hold) => hold !== undefined),
    writes: writes.filter((write) => maybeSource(write, place)),
    servers: invocations.map(serversAddedBy).filter((added) => added !== undefined),
  };
}

/** The last step: whether the mode wants a person for this call. */
export function byMode(
  { actions }: Call,
  mode: GateSettings['mode'],
  surroundings: Surroundings,
): Hold | undefined {
  if (mode === 'off') return undefined;
  const assessed = (surroundings.platform === 'win32' ? actions.flatMap(withBothLineEnds) : actions)
    .map((action) => assess(action, surroundings))
    .sort(worstFirst);
  const { risk = 'low', reasons = ['Every call needs a person'] } = assessed[0] ?? {};
  return mode === 'all' || risk === 'high' || assessed.some(({ unreadable }) => unreadable)
    ? { outcome: 'ask', risk, reason: reasons.join('; ') }
    : undefined;
}

/** A refusal wins. Several reasons to ask are all given. */
export function combined(holds: readonly Hold[]): Hold | undefined {
  const [worst] = [...holds].sort(worstFirst);
  const reason = [...new Set(holds.map((hold) => hold.reason))].join('; ');
  return (
    holds.find(({ outcome }) => outcome === 'deny') ??
    (worst && { ...worst, reason, changes: holds.flatMap(({ changes = [] }) => changes) })
  );
}
