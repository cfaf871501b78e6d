import { contains, dirname } from '../../base/paths.ts';
import type { Fields } from '../../calls/call.ts';
import { type Transcript, usualDialect } from '../../calls/dialect.ts';
import {
  HOOK_TIMEOUT,
  type Hook,
  type InstalledHook,
  hookGroup,
  soleCommand,
} from '../../calls/hook.ts';
import {
  fetchesPages,
  readsFile,
  replacesText,
  runsCommand,
  searchesFiles,
  writesFile,
} from '../../calls/tools.ts';
import type { Node } from '../../formats/tree.ts';
import { home, profile, trustFile } from './profile.ts';

const HOOK_NAME = 'grantwatch';

function transcript({
  transcript_path: path,
  timestamp: calledAt,
}: Fields): Transcript | undefined {
  if (typeof path !== 'string') return undefined;
  const isCancel = ({ type, content, timestamp }: Fields): boolean =>
    type === 'info' &&
    content === 'Request cancelled.' &&
    Date.parse(String(timestamp)) >= Date.parse(String(calledAt));
  return { path, isCancel };
}

export const hook: Hook = {
  dialect: {
    ...usualDialect,
    askLiftsDeny: true,
    isEndOfTurn: (event) => event.hook_event_name === 'AfterAgent',
    readsStderr: true,
    transcript,
    // Its prompt shows the system message, and not the reason.
    answer: (decision, reason) => ({
      decision,
      reason,
      systemMessage: decision === 'ask' ? reason : undefined,
    }),
    resume: (reason) => ({ decision: 'deny', reason }),
  },
  tools: {
    run_shell_command: runsCommand,
    read_file: readsFile,
    read_many_files: searchesFiles,
    grep_search: searchesFiles,
    search_file_content: searchesFiles,
    write_file: writesFile,
    replace: replacesText,
    web_fetch: fetchesPages,
  },
  placement: {
    owner: profile.id,
    paths: (machine) => ({
      local: '.gemini/settings.json',
      shared: '.gemini/settings.json',
      user: `${home(machine)}/settings.json`,
    }),
    beforeTool: 'BeforeTool',
    entries(forms, machine) {
      const command = soleCommand(forms, machine);
      const entry = hookGroup({ name: HOOK_NAME, command, timeout: HOOK_TIMEOUT * 1000 });
      return { BeforeTool: entry, AfterAgent: entry };
    },
    whollyOurs: false,
  },
  instructionFile: undefined,
  offSwitches: { 'hooksConfig.enabled': false, 'hooksConfig.disabled': HOOK_NAME },
  offVariables: [],
  firesOnTyping: true,
  wiring: [],
  trustFile,
  obstacles: (installed) =>
    isTrusted(installed)
      ? []
      : ['Gemini CLI runs no hook until you trust this folder: start it here and say yes'],
};

function isTrusted(installed: InstalledHook): boolean {
  const { sources, root, machine } = installed;
  const trustsEveryFolder = sources
    .flatMap(({ grants }) => grants)
    .some(({ key, node }) => key === 'security.folderTrust.enabled' && node.value === false);
  if (trustsEveryFolder) return true;

  const entries = installed.readJson(trustFile(machine))?.children ?? [];
  const [nearest] = entries
    .filter((entry) => contains(folderOf(entry), root))
    .sort((a, b) => (b.key?.length ?? 0) - (a.key?.length ?? 0));
  return nearest !== undefined && nearest.value !== 'DO_NOT_TRUST';
}

function folderOf({ key = '', value }: Node): string {
  const folder = key.replaceAll('\\', '/');
  return value === 'TRUST_PARENT' ? dirname(folder) : folder;
}
