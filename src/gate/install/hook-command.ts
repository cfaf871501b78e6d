// The command in one of our entries, and the shell that an agent gives it to.
import { ownCommand } from '../../core/agents/own-hook.ts';
import type { Node } from '../../core/formats/tree.ts';
import type { Machine } from '../../core/model/source.ts';
import { onWindowsPath } from '../../workspace/windows-path.ts';

interface Shell {
  program: string;
  /** The command follows them. */
  flags: string[];
}

/** The keys that may hold the command, in the order in which agents prefer them. */
const POSIX_KEYS = ['command', 'bash'];
const WINDOWS_KEYS = ['powershell', 'commandWindows', 'command_windows', ...POSIX_KEYS];

/** An entry is the hook itself, or a group around it. */
export const hookIn = (entry: Node): Node => entry.get('hooks')?.items[0] ?? entry;

const firstOf = (keys: readonly string[], entry: Node): string | undefined =>
  keys.map((key) => hookIn(entry).get(key)?.string).find((command) => command !== undefined);

export const commandIn = (entry: Node, { platform }: Machine): string | undefined =>
  firstOf(platform === 'win32' ? WINDOWS_KEYS : POSIX_KEYS, entry);

export const isSharedEntry = (entry: Node): boolean =>
  ownCommand(firstOf(POSIX_KEYS, entry))?.isShared === true;

/** What to tell the user, if the entry was written for another system's shell alone. */
export function wrongShell(entry: Node, machine: Machine): string | undefined {
  const own = ownCommand(commandIn(entry, machine));
  const isWindows = machine.platform === 'win32';
  if (own?.form !== (isWindows ? 'posix' : 'windows')) return undefined;

  const remedy = own.isShared ? 'run grantwatch gate install --shared' : 'install the gate again';
  return `its command does not run in ${isWindows ? 'PowerShell' : 'sh'}: ${remedy}`;
}

export function shellFor(machine: Machine): Shell {
  if (machine.platform !== 'win32') return { program: 'sh', flags: ['-c'] };
  return { program: powerShell(machine), flags: ['-NoProfile', '-NonInteractive', '-Command'] };
}

/** Agents prefer PowerShell 7 to the one that comes with Windows. */
const powerShell = ({ env }: Machine): string =>
  onWindowsPath('pwsh.exe', env) ??
  `${env.SystemRoot ?? 'C:/Windows'}/System32/WindowsPowerShell/v1.0/powershell.exe`;
