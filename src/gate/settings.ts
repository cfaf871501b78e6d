import { readFileSync } from 'node:fs';
import { writePrivateJson } from '../workspace/atomic-write.ts';
import { UserError, isMissing } from '../workspace/errors.ts';
import { stateFolder } from '../workspace/machine.ts';

export const MODES = ['risky', 'all', 'off'] as const;
export const MAX_TIMEOUT = 600;

export interface GateSettings {
  /** Which calls need a person. */
  mode: (typeof MODES)[number];
  /** How many seconds a call waits for one. */
  timeout: number;
  /** Every request is logged in full. */
  diagnostic: boolean;
}

const DEFAULTS: GateSettings = { mode: 'risky', timeout: 60, diagnostic: false };
const VERSION = 1;
const pathOf = (home: string): string => `${stateFolder({ home })}/gate.json`;

export function gateSettings(home: string): GateSettings {
  try {
    const { version, ...stored } = JSON.parse(readFileSync(pathOf(home), 'utf8')) as GateSettings & { version: number };
    const settings = { ...DEFAULTS, ...stored };
    if (version === VERSION && MODES.includes(settings.mode) && settings.timeout > 0) return settings;
  } catch (error) {
    if (isMissing(error)) return DEFAULTS;
  }
  throw new UserError(`${pathOf(home)} is damaged, or from a newer Grantwatch. Delete it to go back to the defaults.`);
}

export const changeGateSettings = (home: string, change: Partial<GateSettings>): void => writePrivateJson(pathOf(home), { version: VERSION, ...gateSettings(home), ...change });
