// The commands by which agents call the gate. They are the same on every machine, so an exact
// match tells ours from a lookalike.
import type { HookCommand } from '../calls/hook.ts';
import type { Grant } from '../model/grant.ts';
import { GATED_AGENTS, gatedProfiles } from './profiles.ts';

export const POSIX_LAUNCHER = '"$HOME/.grantwatch/bin/grantwatch"';
const WINDOWS_LAUNCHER = '"$env:USERPROFILE\\.grantwatch\\bin\\grantwatch.cmd"';
const NOTICE = 'This project uses the Grantwatch gate, which is not installed on this machine.';

/** A shared command passes, with a notice, where Grantwatch is not installed. */
export function hookCommands(agent: string, shared: boolean): HookCommand {
  const posix = `${POSIX_LAUNCHER} hook ${agent}`;
  const windows = `& ${WINDOWS_LAUNCHER} hook ${agent}; exit $LASTEXITCODE`;
  if (!shared) return { posix, windows };

  const notice = `'{"systemMessage":"${NOTICE}"}'`;
  return {
    posix: `if [ -x ${POSIX_LAUNCHER} ]; then exec ${posix}; fi; cat >/dev/null; echo ${notice}`,
    windows: `if (Test-Path ${WINDOWS_LAUNCHER}) { ${windows} }; ${notice}`,
  };
}

export function isOwnHook(command: string | undefined): boolean {
  if (!command?.includes('grantwatch')) return false;
  const ours = GATED_AGENTS.flatMap((id) => [hookCommands(id, true), hookCommands(id, false)]);
  return ours.some(({ posix, windows }) => command === posix || command === windows);
}

export function turnsHooksOff(grant: Grant): boolean {
  if (grant.role !== 'switch' && grant.role !== 'entry') return false;
  const { key, value } = grant;
  const isVariable = (name: string): boolean => key === `env.${name}` && value === true;
  return gatedProfiles.some(
    ({ hook }) => hook.offSwitches[key] === value || hook.offVariables.some(isVariable),
  );
}

/** Whether a variable with this value may count as set. */
export const isSwitchedOn = (value: string | undefined): boolean =>
  value !== undefined && !/^(0|false|no|off|)$/i.test(value.trim());
