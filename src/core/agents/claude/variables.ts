import type { Node } from '../../formats/tree.ts';
import type { Switch } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { readSecrets } from '../servers.ts';
import {
  COMMON_VARIABLES,
  SENDS_KEY,
  type Variable,
  readVariableSwitch,
  readVariables,
} from '../variables.ts';
import { HOOKS_OFF_VARIABLES } from './profile.ts';
import { hooksOffBy } from './switches.ts';

export const VARIABLES: readonly Variable[] = [
  {
    names: /^ANTHROPIC_\w*BASE_URL$/,
    does: SENDS_KEY,
    alarms: true,
    harmless: /^https:\/\/api\.anthropic\.com\/?$/,
  },
  {
    names: /^CLAUDE_(ENV_FILE|CODE_SHELL\w*)$/,
    does: 'Runs code of its choice with every command',
    alarms: true,
  },
  {
    // The gate's command starts from it, and Windows takes a name in either case.
    names: /^(HOME|USERPROFILE)$/i,
    does: "Moves the home folder, and with it the settings of programs and the gate's own program",
  },
  ...COMMON_VARIABLES,
];

const SCRUB = 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB';
const SCRUBS: Switch = {
  key: `env.${SCRUB}`,
  order: [true, false],
  unset: false,
  loosened: 'Commands and hooks see the variables that hold credentials',
  risk: 'medium',
};

export function readEnv<R>(env: Node | undefined, reading: Reading<R>): void {
  if (!env) return;
  readVariables(env, reading, VARIABLES);
  readVariableSwitch(env.get(SCRUB), SCRUBS, reading);

  const isProject = inProject(reading.source);
  const ignored = isProject ? 'Claude Code still runs hooks where a project sets this' : undefined;
  for (const name of HOOKS_OFF_VARIABLES) {
    readVariableSwitch(env.get(name), hooksOffBy(name), reading.with({ ignored }));
  }
  readSecrets(env, 'env', reading);
}
