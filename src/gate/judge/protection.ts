// The gate protects itself first.
import { existsSync } from 'node:fs';
import { ALLOWLIST_PATHS } from '../../core/agents/grantwatch/profile.ts';
import { isSwitchedOn } from '../../core/agents/own-hook.ts';
import { gatedProfiles, profileOfProgram } from '../../core/agents/profiles.ts';
import { wordSet } from '../../core/base/collections.ts';
import { contains, dirname } from '../../core/base/paths.ts';
import { type Hold, type Write, refusal } from '../../core/calls/call.ts';
import { usesArguments } from '../../core/calls/launch.ts';
import { matchesWildcard } from '../../core/matching/wildcard.ts';
import { type Site, machineOf } from '../../core/model/action.ts';
import type { Invocation } from '../../core/shell/invocations.ts';
import { stateFolder } from '../../workspace/machine.ts';

export const ASK_THE_USER =
  'Do not try another way. Tell the user what you need, and let them do it.';

export const protecting = (what: string): Hold =>
  refusal(`This would ${what}, which only a person may do. ${ASK_THE_USER}`);

/** Our commands that change what the gate holds or the audit reports, or who answers the gate. */
const LOOSENS =
  /^(gate(?! (status|log|replay)\b)|pair|unpair|login|logout|review|mcp allow|accept|init)\b/;
/** A word that the shell fills in could be any command. */
const FILLED_IN = /^(mcp )?[$`]/;
const REMOVES_GRANTS = /^(revoke|tidy|narrow)\b/;

/** The value of `--format`, which may stand before the command. */
const FORMAT = /^(text|json|sarif|markdown)$/;

const OUR_PROGRAM = /^grantwatch(\.cjs|\.ps1)?$/;
const OUR_SCRIPT = /(^|[/\\])grantwatch(\.cjs)?$/;
const SCRIPT_RUNNER = wordSet('node bun deno npm pnpm yarn');

export function forbiddenCommand(invocation: Invocation): Hold | undefined {
  if (startsAgentWithoutHooks(invocation)) return protecting('run an agent without its hooks');

  const { flags } = invocation;
  const own = grantwatchArguments(invocation)
    ?.filter((word) => !FORMAT.test(word))
    .join(' ');
  if (own === undefined || flags.has('--help')) return undefined;
  if (LOOSENS.test(own) || FILLED_IN.test(own)) return protecting('loosen Grantwatch');
  if (REMOVES_GRANTS.test(own) && flags.has('--yes')) {
    const reason = 'With --yes, removing a grant may loosen something else';
    return { outcome: 'ask', risk: 'medium', reason };
  }
  if (own.startsWith('protect') && !flags.has('--dry-run')) {
    const reason = "Changes the protections, and the agents' own rules";
    return { outcome: 'ask', risk: 'medium', reason };
  }
  return undefined;
}

function startsAgentWithoutHooks(invocation: Invocation): boolean {
  const agent = profileOfProgram(invocation.program);
  if (!agent) return false;
  const isSet = (name: string): boolean => isSwitchedOn(invocation.variables.get(name));
  return usesArguments(invocation, agent.hooksOff) || agent.hook?.offVariables.some(isSet) === true;
}

/** The words after `grantwatch`, however it is started. */
function grantwatchArguments({ program, operands }: Invocation): string[] | undefined {
  if (OUR_PROGRAM.test(program)) return operands;
  if (!SCRIPT_RUNNER.has(program)) return undefined;
  const at = operands.findIndex((word) => OUR_SCRIPT.test(word));
  return at < 0 ? undefined : operands.slice(at + 1);
}

/** The shell's wildcards for one character: `?` and `[…]`. */
const ONE_CHARACTER = /\?|\[[^\]]*\]/g;

/** Whether a path, which may hold wildcards, names `target` or a folder above it. */
export function reaches(path: string, target: string): boolean {
  const written = path.toLowerCase().replace(ONE_CHARACTER, '*').split('/');
  const real = target.toLowerCase().split('/');
  if (written.length > real.length) return false;
  return written.every((segment, index) => matchesName(segment, real[index] ?? ''));
}

/** As in a shell, a wildcard does not match a leading dot. */
const matchesName = (pattern: string, name: string): boolean =>
  matchesWildcard(pattern, name) && (pattern.startsWith('.') || !name.startsWith('.'));

/** `programFolder` holds the hook's own code. */
export function forbiddenWrite(write: Write, site: Site, programFolder: string): Hold | undefined {
  const changesProgram =
    contains(programFolder, write.path) && !contains(site.folder, programFolder);
  if (changesProgram || changesState(write, site)) return protecting("change the gate's own files");
  if (changesAllowlist(write)) return protecting('change the MCP allowlist');
  return changeOfWiring(write.path, site);
}

const removes = (write: Write): boolean => write.apply('') === null;

/** Whether the files in a folder change with it. What HEAD holds, a person has committed. */
const reachesInside = ({ takesContents, revision = 'HEAD' }: Write): boolean =>
  takesContents === true || revision !== 'HEAD';

function changesState(write: Write, site: Site): boolean {
  const state = stateFolder(site);
  const depth = state.split('/').length;
  const segments = write.path.split('/');
  if (segments.length >= depth) return reaches(segments.slice(0, depth).join('/'), state);
  return removes(write) && reaches(write.path, state);
}

function changesAllowlist(write: Write): boolean {
  const { path } = write;
  const segments = path.split('/');
  const folder = segments.slice(0, -2).join('/');
  const isInWildFolder = /[*?[]/.test(dirname(path));
  const takesFolder = removes(write) || write.isFolder === true || reachesInside(write);

  return ALLOWLIST_PATHS.some((relative) => {
    if (takesFolder && path.toLowerCase().endsWith(`/${dirname(relative)}`)) return true;
    const target = `${folder}/${relative}`;
    return segments.length > 2 && reaches(path, target) && (!isInWildFolder || existsSync(target));
  });
}

/** The files that are no agent's permissions, but decide whether the gate runs. */
function changeOfWiring(path: string, site: Site): Hold | undefined {
  const machine = machineOf(site);
  const usual = { ...machine, env: {} };
  const lower = path.toLowerCase();
  // By its last two names, a file is known in any project and below any home folder.
  const isLike = (known: string): boolean =>
    lower.endsWith(`/${known.toLowerCase().split('/').slice(-2).join('/')}`);

  for (const { name, hook } of gatedProfiles) {
    const { trustFile, placement } = hook;
    if (trustFile && [trustFile(machine), trustFile(usual)].some(isLike)) {
      return protecting(`change which folders ${name} trusts, and so where it runs hooks`);
    }
    if (placement.whollyOurs && Object.values(placement.paths(machine)).some(isLike)) {
      return protecting("change the gate's hooks");
    }
  }
  return undefined;
}
