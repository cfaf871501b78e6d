// The first look at a call. It runs before every one, so it only protects the gate, and decides
// whether the closer look in `inspect.ts` is needed.
import { realpathSync, statSync } from 'node:fs';
import { mayHoldLaunch, namesAgent } from '../../core/agents/launches/profile.ts';
import { mayBePluginFile } from '../../core/agents/plugins/screen.ts';
import { unique } from '../../core/base/collections.ts';
import { type Place, basename, below, dirname, join, resolve } from '../../core/base/paths.ts';
import { type Call, type Hold, type Write, asking } from '../../core/calls/call.ts';
import { withSavedScripts } from '../../core/calls/saved-scripts.ts';
import { opensSession } from '../../core/calls/sessions.ts';
import { writesOf } from '../../core/calls/shell-writes.ts';
import { isComputed, namedElsewhere } from '../../core/calls/unknown-targets.ts';
import { asBash, bothReadings } from '../../core/calls/windows.ts';
import { sourceConcern } from '../../core/hazards/agent-files.ts';
import type { Site } from '../../core/model/action.ts';
import { type Invocation, invocationsOf } from '../../core/shell/invocations.ts';
import { toCorePath } from '../../workspace/machine.ts';
import { readText } from '../../workspace/text-file.ts';
import { type Added, serversAddedBy } from './mcp-add.ts';
import { writesByDiff } from './patched-files.ts';
import { mayBePluginScript } from './plugin-scripts.ts';
import { forbiddenCommand, forbiddenWrite } from './protection.ts';

/** What a call does that may touch permissions. */
export interface Doubts {
  writes: Write[];
  servers: Added[];
}

export interface Screening {
  holds: Hold[];
  /** All that it is seen to write, by absolute paths. */
  writes: Write[];
  doubts: Doubts;
}

const HAS_DOT_NAME = /(^|\/)\./;
const IN_DOT_FOLDER = /\/\.\w+\//;
const HAS_WILDCARD = /[*?[]/;
const HAS_EXTENSION = /[^/]\.\w+$/;
/** What scripts are mostly given. No source ends so, which spares making the table of sources. */
const CODE_OR_DATA = /\.(py|[cm]?[jt]sx?|sh|rb|go|rs|txt|log|csv|html|css|png|pdf)$/;

export function screen(call: Call, site: Site, programFolder: string): Screening {
  const isWindows = site.platform === 'win32';
  const commands = call.actions.flatMap((action) =>
    action.kind === 'shell' ? action.command : [],
  );
  const invocations = commands.flatMap((command) => withSavedScripts(invocationsOf(command).list));
  const respelled = isWindows ? commands.flatMap((each) => invocationsOf(asBash(each)).list) : [];

  const byTool = call.writes.map((write) => ({ ...write, path: resolve(write.path, site) }));
  const asWritten = writesBy(invocations, site);
  const byShell = isWindows ? bothReadings(asWritten, writesBy(respelled, site)) : asWritten;
  const writes = [...byTool, ...byShell]
    .flatMap(withWhereItLands)
    .filter((write) => !write.isOnlyNamed || mayNameSource(write.path, site));

  const holds = [
    call.hold,
    ...(call.typesUnseen ? invocations.filter(opensSession).map(holdForSession) : []),
    ...[...invocations, ...respelled].map(forbiddenCommand),
    ...writes.map((write) => forbiddenWrite(write, site, programFolder)),
  ];
  return {
    holds: holds.filter((hold) => hold !== undefined),
    writes,
    doubts: {
      writes: writes.filter((write) => mayReachSource(write, site)),
      servers: invocations.map(serversAddedBy).filter((added) => added !== undefined),
    },
  };
}

function holdForSession({ program }: Invocation): Hold {
  const reason = `Starts ${program} to type into, and the gate cannot see what is typed. Run each command by itself`;
  return asking(reason, 'high');
}

function writesBy(invocations: readonly Invocation[], place: Place): Write[] {
  return invocations.flatMap((invocation) => {
    const own = writesOf(invocation, place);
    // `cp a b.txt` names both `b.txt` and `b.txt/a`, and makes the latter only in a folder.
    const isBelowFile = ({ path, isOnlyNamed }: Write): boolean =>
      !isOnlyNamed && own.some((other) => other.path === dirname(path) && isPlainFile(other.path));
    const guessed = own.some(isComputed) ? namedElsewhere(invocation, invocations, place) : [];
    const patched = writesByDiff(invocation, invocations, place);
    return [...own.filter((write) => !isBelowFile(write)), ...patched, ...guessed];
  });
}

const isPlainFile = (path: string): boolean =>
  HAS_EXTENSION.test(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory();

const withWhereItLands = (write: Write): Write[] =>
  unique([write.path, throughLinks(write.path)]).map((path) => ({ ...write, path }));

/** Where a write really lands, even if the file is not there yet. */
function throughLinks(path: string): string {
  try {
    return toCorePath(realpathSync.native(path));
  } catch {
    return dirname(path) === path ? path : join(throughLinks(dirname(path)), `./${basename(path)}`);
  }
}

/** Most of what code names is in no agent's folder, and needs no closer look. */
function mayNameSource(path: string, site: Site): boolean {
  const isHidden = HAS_DOT_NAME.test(below(site.folder, path) ?? path);
  if (isHidden || IN_DOT_FOLDER.test(`${site.folder}/`)) return true;
  return !CODE_OR_DATA.test(path) && sourceConcern(path, site) !== undefined;
}

/** Errs on the side of yes: the path may be a folder or a wildcard that takes a source with it. */
function mayReachSource(write: Write, site: Site): boolean {
  const { path, revision } = write;
  const relative = below(site.folder, path);
  if (relative === undefined) return !path.startsWith('/dev/');
  return (
    (relative === '' && revision !== undefined) ||
    HAS_DOT_NAME.test(`${basename(site.folder)}/${relative}`) ||
    IN_DOT_FOLDER.test(`${site.folder}/`) ||
    HAS_WILDCARD.test(basename(relative)) ||
    mayBePluginFile(path) ||
    mayBePluginScript(path) ||
    sourceConcern(path, site) !== undefined ||
    mayChangeLaunch(write)
  );
}

function mayChangeLaunch(write: Write): boolean {
  if (!mayHoldLaunch(write.path)) return false;
  const text = readText(write.path)?.text ?? '';
  return namesAgent(text) || namesAgent(write.apply(text) ?? write.sed?.text ?? '');
}
