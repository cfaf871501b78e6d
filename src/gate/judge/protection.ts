// The gate protects itself first.
import { existsSync } from 'node:fs';
import { ALLOWLIST_PATHS } from '../../core/agents/grantwatch/allowlist.ts';
import { type Place, contains, dirname } from '../../core/base/paths.ts';
import { type Hold, type Write, refusal } from '../../core/calls/call.ts';
import { matchesWildcard } from '../../core/matching/wildcard.ts';
import type { Invocation } from '../../core/shell/invocations.ts';
import { stateFolder } from '../../workspace/machine.ts';

const LOOSENS = /^(gate(?! (status|log)\b)|pair|unpair|login|logout|review|mcp allow)\b/;
/** Matched against the words, each on a line. */
const HOOKLESS =
  /^(--bare|--acp|--setting-sources(=.*)?|(--)?disable[\n=]hooks|hooks\ndisable(-all)?)$|"disableAllHooks"|^(-c|--config=)?features\.hooks ?= ?false/m;
export const ASK_THE_USER =
  'Do not try another way. Tell the user what you need, and let them do it.';

export const protecting = (what: string): Hold =>
  refusal(`This would ${what}, which only a person may do. ${ASK_THE_USER}`);

/** The words after `grantwatch`, however it is started. */
function grantwatchArguments({ program, operands }: Invocation): string[] | undefined {
  if (/^grantwatch(\.cjs|\.ps1)?$/.test(program)) return operands;
  const at = /^(node|bun|deno|npm|pnpm|yarn)$/.test(program)
    ? operands.findIndex((word) => /(^|[/\\])grantwatch(\.cjs)?$/.test(word))
    : -1;
  return at < 0 ? undefined : operands.slice(at + 1);
}

export function forbiddenCommand(invocation: Invocation): Hold | undefined {
  const { program, words, flags } = invocation;
  const own = flags.has('--help') ? undefined : grantwatchArguments(invocation)?.join(' ');
  // A word that the shell fills in could be any command.
  if (own !== undefined && (LOOSENS.test(own) || /^(mcp )?[$`]/.test(own))) {
    return protecting('loosen Grantwatch');
  }
  if (own !== undefined && /^(revoke|tidy)\b/.test(own) && flags.has('--yes')) {
    return {
      outcome: 'ask',
      risk: 'medium',
      reason: 'With --yes, removing a grant may loosen something else',
    };
  }
  return /^(claude|claude-code|codex|gemini|gemini-cli|copilot)$/.test(program) &&
    HOOKLESS.test(words.join('\n'))
    ? protecting('run an agent without its hooks')
    : undefined;
}

/** Whether a path, which may hold wildcards, names `target` or a folder above it. */
export function reaches(path: string, target: string): boolean {
  const [written, real] = [
    path
      .toLowerCase()
      .replace(/\?|\[[^\]]*\]/g, '*')
      .split('/'),
    target.toLowerCase().split('/'),
  ];
  // As in a shell, a wildcard does not match a leading dot.
  return (
    written.length <= real.length &&
    written.every(
      (segment, index) =>
        matchesWildcard(segment, real[index] ?? '') &&
        (segment.startsWith('.') || !real[index]?.startsWith('.')),
    )
  );
}

/** `programFolder` holds the hook's own code. */
export function forbiddenWrite(
  write: Write,
  place: Place,
  programFolder: string,
): Hold | undefined {
  const { path } = write;
  const lower = path.toLowerCase();
  const state = stateFolder(place);
  const removes = write.apply('') === null;
  const stateDepth = state.split('/').length;
  const inState =
    path.split('/').length >= stateDepth &&
    reaches(path.split('/').slice(0, stateDepth).join('/'), state);
  if (
    inState ||
    (removes && reaches(path, state)) ||
    (contains(programFolder, path) && !contains(place.folder, programFolder))
  ) {
    return protecting("change the gate's own files");
  }
  const folder = path.split('/').slice(0, -2).join('/');
  const isNamed = (target: string): boolean =>
    reaches(path, target) && (!/[*?[]/.test(dirname(path)) || existsSync(target));
  const isAllowlist = ALLOWLIST_PATHS.some(
    (each) =>
      (path.split('/').length > 2 && isNamed(`${folder}/${each}`)) ||
      ((removes || write.isFolder) && lower.endsWith(`/${dirname(each)}`)),
  );
  if (isAllowlist) return protecting('change the MCP allowlist');
  if (lower.endsWith('/.gemini/trustedfolders.json')) {
    return protecting('change which folders Gemini CLI trusts, and so where it runs hooks');
  }
  return /\/hooks\/grantwatch\.json$/.test(lower)
    ? protecting("change the gate's hooks")
    : undefined;
}
