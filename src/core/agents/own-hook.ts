// The commands by which agents call the gate. They are the same on every machine, so an exact
// match tells ours from a lookalike.
import type { CommandForm, HookCommand } from '../calls/hook.ts';
import type { Grant } from '../model/grant.ts';
import { GATED_AGENTS, gatedProfiles } from './profiles.ts';

export const POSIX_LAUNCHER = '"$HOME/.grantwatch/bin/grantwatch"';
const WINDOWS_LAUNCHER = '"$env:USERPROFILE\\.grantwatch\\bin\\grantwatch.cmd"';
const NOTICE = 'This project uses the Grantwatch gate, which is not installed on this machine.';

/** One of our commands, as found in a file. */
export interface OwnCommand {
  form: CommandForm;
  isShared: boolean;
}

const FORMS: readonly CommandForm[] = ['posix', 'windows', 'either'];

/**
 * A shared command passes, with a notice, where Grantwatch is not installed. Installed files hold
 * these very lines, so a form may be added but never changed.
 */
export function hookCommands(agent: string, isShared: boolean): HookCommand {
  const posix = `${POSIX_LAUNCHER} hook ${agent}`;
  const windows = `& ${WINDOWS_LAUNCHER} hook ${agent}; exit $LASTEXITCODE`;
  const either = inEitherShell(powerShellHalf(agent, isShared), posixHalf(agent, isShared));
  if (!isShared) return { posix, windows, either, isShared };

  const notice = `'{"systemMessage":"${NOTICE}"}'`;
  return {
    posix: `if [ -x ${POSIX_LAUNCHER} ]; then exec ${posix}; fi; cat >/dev/null; echo ${notice}`,
    windows: `if (Test-Path ${WINDOWS_LAUNCHER}) { ${windows} }; ${notice}`,
    either,
    isShared,
  };
}

/**
 * One line that sh and PowerShell both run. Only sh takes `\'` for a plain quote, so each sees the
 * other's half as quoted text. Neither half may hold a single quote.
 *
 * Cursor hands over the event by a pipe in front of the line in PowerShell, and by a here-document
 * behind it in sh. So the line starts with `set`, which keeps that pipe in `$call`, and ends with
 * the call of a function.
 */
const inEitherShell = (powerShell: string, posix: string): string =>
  `set call -Description \\''; ${powerShell}; '; run_gate() { ${posix}; }; run_gate \\'`;

function powerShellHalf(agent: string, isShared: boolean): string {
  const notice = `ConvertTo-Json -Compress @{ systemMessage = "${NOTICE}" }`;
  // An agent may count an event that nobody has read as a failure.
  const pass = `if (!$call) { $null = [Console]::In.ReadToEnd() }; ${notice}; exit 0`;
  return [
    `$gate = ${WINDOWS_LAUNCHER}`,
    ...(isShared ? [`if (!(Test-Path -LiteralPath $gate)) { ${pass} }`] : []),
    `if ($call) { $call | & $gate hook ${agent} } else { & $gate hook ${agent} }`,
    // A program that never started leaves no code, which would count as success.
    'if ($null -eq $LASTEXITCODE) { exit 127 }',
    'exit $LASTEXITCODE',
  ].join('; ');
}

function posixHalf(agent: string, isShared: boolean): string {
  const run = `exec ${POSIX_LAUNCHER} hook ${agent}`;
  if (!isShared) return run;
  const notice = `"{\\"systemMessage\\":\\"${NOTICE}\\"}"`;
  return `if [ -x ${POSIX_LAUNCHER} ]; then ${run}; fi; cat >/dev/null; echo ${notice}`;
}

export function ownCommand(command: string | undefined): OwnCommand | undefined {
  if (!command?.includes('grantwatch')) return undefined;
  const ours = GATED_AGENTS.flatMap((id) => [hookCommands(id, true), hookCommands(id, false)]);
  for (const commands of ours) {
    const form = FORMS.find((each) => commands[each] === command);
    if (form) return { form, isShared: commands.isShared };
  }
  return undefined;
}

export const isOwnHook = (command: string | undefined): boolean =>
  ownCommand(command) !== undefined;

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
