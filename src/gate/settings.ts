import { MAX_WAIT } from '../core/calls/hook.ts';
import { stateFolder } from '../workspace/machine.ts';
import { withWriteLock } from '../workspace/write-lock.ts';
import { readState, writeState } from './state-file.ts';

export const MODES = ['risky', 'all', 'off'] as const;
export const MAX_TIMEOUT = MAX_WAIT;

export interface GateSettings {
  /** Which calls need a person. */
  mode: (typeof MODES)[number];
  /** How many seconds a call waits for one. */
  timeout: number;
  /** Every request is logged in full. */
  diagnostic: boolean;
}

const DEFAULTS: GateSettings = { mode: 'risky', timeout: 60, diagnostic: false };
const pathOf = (home: string): string => `${stateFolder({ home })}/gate.json`;

function checked(stored: Partial<GateSettings>): GateSettings | undefined {
  const settings = { ...DEFAULTS, ...stored };
  return MODES.includes(settings.mode) && settings.timeout > 0 ? settings : undefined;
}

export const gateSettings = (home: string): GateSettings =>
  readState<GateSettings>(pathOf(home), checked, 'Delete it to go back to the defaults.') ??
  DEFAULTS;

export const changeGateSettings = (home: string, change: Partial<GateSettings>): void =>
  withWriteLock(() => writeState(pathOf(home), { ...gateSettings(home), ...change }));
