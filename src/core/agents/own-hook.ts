// The commands by which agents call the gate. They are the same on every machine, so an exact match tells ours from a lookalike.
import type { Grant } from '../model/grant.ts';

export const GATED_AGENTS = ['claude', 'codex', 'gemini', 'vscode', 'copilot'] as const;
export type GatedAgent = (typeof GATED_AGENTS)[number];

export const POSIX_LAUNCHER = '"$HOME/.grantwatch/bin/grantwatch"';
const WINDOWS_LAUNCHER = '"$env:USERPROFILE\\.grantwatch\\bin\\grantwatch.cmd"';
const NOTICE = 'This project uses the Grantwatch gate, which is not installed on this machine.';

/** A shared command passes, with a notice, where Grantwatch is not installed. */
export function hookCommands(
  agent: GatedAgent,
  shared: boolean,
): Record<'posix' | 'windows', string> {
  const [posix, windows] = [
    `${POSIX_LAUNCHER} hook ${agent}`,
    `& ${WINDOWS_LAUNCHER} hook ${agent}; exit $LASTEXITCODE`,
  ];
  const notice = `'{"systemMessage":"${NOTICE}"}'`;
  return shared
    ? {
        posix: `if [ -x ${POSIX_LAUNCHER} ]; then exec ${posix}; fi; cat >/dev/null; echo ${notice}`,
        windows: `if (Test-Path ${WINDOWS_LAUNCHER}) { ${windows} }; ${notice}`,
      }
    : { posix, windows };
}

export const isOwnHook = (command: string | undefined): boolean =>
  command?.includes('grantwatch') === true &&
  GATED_AGENTS.some((agent) =>
    [true, false].some((shared) => Object.values(hookCommands(agent, shared)).includes(command)),
  );

/** The switches, each with the value that keeps hooks from running. */
const HOOKS_OFF = new Map<string, unknown>([
  ['disableAllHooks', true],
  ['allowManagedHooksOnly', true],
  ['features.hooks', false],
  ['hooksConfig.enabled', false],
  ['chat.useHooks', false],
  ['hooksConfig.disabled', 'grantwatch'],
]);

export const turnsHooksOff = (grant: Grant): boolean =>
  (grant.role === 'switch' || grant.role === 'entry') && HOOKS_OFF.get(grant.key) === grant.value;
