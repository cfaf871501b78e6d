import { MAX_WAIT } from '../core/calls/hook.ts';
import { stateFolder } from '../workspace/machine.ts';
import { withWriteLock } from '../workspace/write-lock.ts';
import { readState, writeState } from './state-file.ts';

export const MODES = ['risky', 'careful', 'all', 'off'] as const;
export type Mode = (typeof MODES)[number];
export const MAX_TIMEOUT = MAX_WAIT;

export interface GateSettings {
  /** Which calls need a person. */
  mode: Mode;
  /** How many seconds a call waits for one. */
  timeout: number;
  /** Every request is logged in full. */
  diagnostic: boolean;
}

/**
 * The copy of release 0.2.0 refuses every call over a mode that it does not know. So `careful` is
 * stored as `risky` with a mark, which that copy passes over.
 */
interface Stored extends GateSettings {
  careful?: boolean;
}

const DEFAULTS: GateSettings = { mode: 'risky', timeout: 60, diagnostic: false };
const pathOf = (home: string): string => `${stateFolder({ home })}/gate.json`;

function checked({ careful, ...stored }: Partial<Stored>): GateSettings | undefined {
  const settings = { ...DEFAULTS, ...stored };
  if (careful === true && settings.mode === 'risky') settings.mode = 'careful';
  return MODES.includes(settings.mode) && settings.timeout > 0 ? settings : undefined;
}

const toStore = (settings: GateSettings): Stored =>
  settings.mode === 'careful' ? { ...settings, mode: 'risky', careful: true } : settings;

export const gateSettings = (home: string): GateSettings =>
  readState<GateSettings>(pathOf(home), checked, 'Delete it to go back to the defaults.') ??
  DEFAULTS;

export const changeGateSettings = (home: string, change: Partial<GateSettings>): void =>
  withWriteLock(() => writeState(pathOf(home), toStore({ ...gateSettings(home), ...change })));
