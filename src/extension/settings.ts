import { workspace } from 'vscode';
import type { Risk } from '../core/base/risk.ts';

export interface Settings {
  liveAlerts: boolean;
  startupWarning: boolean;
  minimumRisk: Risk;
  exclude: string[];
  extraDangerousCommands: string[];
  diagnosticMode: boolean;
}

/** Only the user's own values count, so that a workspace cannot silence the audit. */
export function settings(): Settings {
  const section = workspace.getConfiguration('grantwatch');
  const value = (key: keyof Settings): unknown => {
    const { globalValue, defaultValue } = section.inspect(key) ?? {};
    return globalValue ?? defaultValue;
  };
  const strings = (key: keyof Settings): string[] =>
    [value(key)].flat().filter((each) => typeof each === 'string');
  const risk = value('minimumRisk');
  return {
    liveAlerts: value('liveAlerts') !== false,
    startupWarning: value('startupWarning') !== false,
    minimumRisk: risk === 'low' || risk === 'high' ? risk : 'medium',
    exclude: strings('exclude'),
    extraDangerousCommands: strings('extraDangerousCommands'),
    diagnosticMode: value('diagnosticMode') === true,
  };
}
