// Codex's official action, as its action.yml describes it.
import type { Switch } from '../../model/grant.ts';
import type { OfficialAction } from '../../model/launch.ts';
import { ACCOUNT_OPTION, chooses, lists, turnsOn } from '../launch-options.ts';
import type { CodexRule } from './config.ts';
import { SANDBOX } from './switches.ts';

const KEEPS_SUDO = "Codex keeps sudo, and so can read the job's secrets from memory";
const STRATEGY: Switch = {
  key: 'safety-strategy',
  order: ['unprivileged-user', 'drop-sudo', 'read-only', 'unsafe'],
  unset: 'drop-sudo',
  loosened: KEEPS_SUDO,
  dangers: { unsafe: { risk: 'medium', reason: KEEPS_SUDO, safetyOff: true } },
};

export const action: OfficialAction<CodexRule> = {
  names: ['openai/codex-action'],
  inputs: [
    chooses(['sandbox'], SANDBOX),
    chooses(['safety-strategy'], STRATEGY),
    lists(['allow-users'], ACCOUNT_OPTION),
    lists(['allow-bot-users'], ACCOUNT_OPTION),
    turnsOn(['allow-bots'], "GitHub's own bot can start the agent"),
  ],
  flagsInput: 'codex-args',
  admits: { users: 'allow-users' },
};
