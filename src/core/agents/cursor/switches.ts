// The settings of Cursor that have a few values, or are lists.
import type { List, Switch } from '../../model/grant.ts';

/** The mode, in the editor and in the CLI, in which a model judges what no rule allows. */
export const AUTO_REVIEW = 'auto-review';

/** The root, the home folder, or a hidden folder in it that holds keys or an agent's settings. */
const WIDE_PATH = /^(\/|~\/?|\$HOME\/?|~\/\.(ssh|aws|cursor|config)\/?)$/;

export const CLI_MODE: Switch = {
  key: 'approvalMode',
  order: ['allowlist', AUTO_REVIEW, 'unrestricted'],
  unset: 'allowlist',
  mode: true,
  loosened: "Cursor's CLI starts in a mode that asks less",
  dangers: {
    unrestricted: {
      risk: 'high',
      reason: "Cursor's CLI runs everything without asking",
      safetyOff: true,
    },
  },
};

export const CLI_SANDBOX: Switch = {
  key: 'sandbox.mode',
  order: ['enabled', 'disabled'],
  unset: 'disabled',
  loosened: 'Commands run outside the sandbox',
  risk: 'medium',
};

/** The key is ours: the database spells the mode as three flags. */
export const RUN_MODE: Switch = {
  key: 'runMode',
  order: ['ask-every-time', 'allowlist', AUTO_REVIEW, 'run-everything'],
  unset: 'allowlist',
  mode: true,
  loosened: 'Cursor asks less',
  dangers: {
    'run-everything': {
      risk: 'high',
      reason: 'Cursor runs everything without asking, and with no sandbox',
      safetyOff: true,
    },
  },
};

export const SANDBOX_SWITCHES: Switch[] = [
  {
    key: 'type',
    order: ['workspace_readonly', 'workspace_readwrite', 'insecure_none'],
    unset: 'workspace_readwrite',
    loosened: 'Commands in the sandbox can write more',
    dangers: {
      insecure_none: { risk: 'high', reason: 'Commands run with no sandbox', safetyOff: true },
    },
  },
  {
    key: 'readBoundary',
    order: ['workspace', 'system'],
    unset: 'system',
    loosened: 'Commands in the sandbox can read outside the workspace',
    risk: 'medium',
  },
  {
    key: 'disableTmpWrite',
    order: [true, false],
    unset: false,
    loosened: 'Commands in the sandbox can write to the temporary folder',
    risk: 'low',
  },
  {
    key: 'networkPolicy.default',
    order: ['deny', 'allow'],
    unset: 'deny',
    loosened: 'Commands in the sandbox can reach any host',
    category: 'url',
    dangers: { allow: { risk: 'medium', reason: 'Commands in the sandbox can reach any host' } },
  },
];

const readable = (key: string): List => ({
  key,
  loosened: 'Commands in the sandbox can read this',
  category: 'file',
});

export const SANDBOX_LISTS: List[] = [
  {
    key: 'additionalReadwritePaths',
    loosened: 'Commands in the sandbox can write here',
    alarming: WIDE_PATH,
    category: 'file',
  },
  readable('additionalReadonlyPaths'),
  readable('additionalReadPaths'),
  {
    key: 'networkPolicy.allow',
    loosened: 'Commands in the sandbox can reach this host',
    alarming: /^(\*|0\.0\.0\.0\/0)$/,
    category: 'url',
  },
  {
    key: 'networkPolicy.deny',
    guards: true,
    loosened: 'This host is no longer barred in the sandbox',
    category: 'url',
  },
];

export const REVIEW_HINTS: List[] = [
  {
    key: 'autoRun.allow_instructions',
    loosened: "Auto-review's model is told to let this run",
  },
  {
    key: 'autoRun.block_instructions',
    guards: true,
    loosened: "Auto-review's model is no longer told to stop this",
  },
];
