import { isSamePath, portable } from '../../base/paths.ts';
import { usualDialect } from '../../calls/dialect.ts';
import { type Hook, type InstalledHook, soleCommand, usualEntries } from '../../calls/hook.ts';
import { appliesPatch, runsCommand, typesInShell } from '../../calls/tools.ts';
import { inProject } from '../../model/source.ts';
import { HOOK_SWITCHES, home, profile } from './profile.ts';

/** Where the user's config records which hooks are trusted. */
const HOOK_STATE = ['hooks', 'state'];

export const hook: Hook = {
  dialect: {
    ...usualDialect,
    asks: false,
    // Codex takes `ask` and `allow` for a broken hook, so an allowed call passes in silence.
    answer: (answer, reason) =>
      answer === 'allow' ? undefined : usualDialect.answer('deny', reason),
  },
  tools: {
    Bash: runsCommand,
    exec_command: runsCommand,
    write_stdin: typesInShell,
    apply_patch: appliesPatch,
  },
  placement: {
    owner: profile.id,
    paths: (machine) => ({
      local: '.codex/hooks.json',
      shared: '.codex/hooks.json',
      user: `${home(machine)}/hooks.json`,
    }),
    beforeTool: 'PreToolUse',
    entries(command, machine) {
      if (!command.isShared) return usualEntries({ command: soleCommand(command, machine) });
      return usualEntries({ command: command.posix, commandWindows: command.either });
    },
    whollyOurs: false,
  },
  instructionFile: undefined,
  offSwitches: Object.fromEntries(HOOK_SWITCHES.map((key) => [key, false])),
  offVariables: [],
  firesOnTyping: false,
  wiring: [HOOK_STATE],
  trustFile: undefined,
  obstacles(installed) {
    const found: string[] = [];
    if (!isLoaded(installed)) {
      found.push('Codex does not trust this project yet: start it here and say yes');
    }
    if (!isReviewed(installed)) {
      found.push('Codex skips the hook until you trust it: run /hooks in Codex');
    }
    return found;
  },
};

/** A project's hooks are loaded only where the project is trusted. */
function isLoaded({ source, sources, root }: InstalledHook): boolean {
  if (!inProject(source)) return true;
  const grants = sources.flatMap((each) => each.grants);
  return grants.some(({ key, folder }) => key === 'projects.trusted' && isSamePath(folder, root));
}

function isReviewed({ source, entry, sources, machine }: InstalledHook): boolean {
  const name = `${source.path}:pre_tool_use:${entry.parent?.items.indexOf(entry)}:0`;
  const state = sources
    .filter((each) => !inProject(each))
    .flatMap(({ root }) => root?.get(...HOOK_STATE)?.children ?? [])
    .find(({ key = '' }) => isSamePath(portable(key, machine.platform), name));
  return state?.get('trusted_hash') !== undefined && state.get('enabled')?.value !== false;
}
