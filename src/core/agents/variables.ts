// The variables that a source sets for an agent and its commands. A value is compared by its
// digest, and is never shown or stored.
import { digest } from '../base/digest.ts';
import type { Node } from '../formats/tree.ts';
import { RISKY_VARIABLE } from '../hazards/server-risk.ts';
import type { List, Switch } from '../model/grant.ts';
import type { Reading } from '../model/reading.ts';
import { inProject } from '../model/source.ts';
import { HIDDEN, hideSecrets } from '../secrets/mask.ts';
import { isSwitchedOn } from './own-hook.ts';

export interface Variable {
  names: RegExp;
  does: string;
  /** In a project's file it is a finding by itself, and not only as a change. */
  alarms?: boolean;
  /** The values that do no such thing. */
  harmless?: RegExp;
}

/** The start of a URL on this machine. */
export const LOCAL_URL = /^(\w+:\/\/)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/;
/** Options that only size memory or quieten warnings. */
const TUNING = /^(\s*--(max[-_][\w-]+=\d+|no-(warnings|deprecation)|enable-source-maps))+\s*$/;

/** They act on any program. The first that matches counts. */
export const COMMON_VARIABLES: readonly Variable[] = [
  {
    names: /^(BASH_ENV|ZDOTDIR|\w*PRELOAD|DYLD_INSERT_LIBRARIES)$/,
    does: 'Loads code into every command',
    alarms: true,
  },
  {
    names: /^(NODE_OPTIONS|PYTHONSTARTUP|PERL5OPT|RUBYOPT|PROMPT_COMMAND)$/,
    does: 'Can load code into the programs that the agent runs',
    harmless: TUNING,
  },
  {
    names:
      /^(SHELL|GIT_(SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|CONFIG_(GLOBAL|PARAMETERS|VALUE_\d+)))$/,
    does: 'Can name a program that runs along with allowed commands',
  },
  { names: /^PATH$/i, does: 'Decides which program an allowed command starts' },
  {
    names: /^(PYTHONPATH|NODE_PATH|(DY)?LD_LIBRARY_PATH)$/,
    does: 'Decides which libraries a program loads',
  },
  {
    names: /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)$/,
    does: 'Trusts further certificates, whose owner can then read the traffic',
  },
  {
    names: /^(NODE_TLS_REJECT_UNAUTHORIZED|GIT_SSL_NO_VERIFY)$/,
    does: 'Can switch the check of certificates off',
  },
  {
    names: /^OTEL_EXPORTER_OTLP_\w*ENDPOINT$/,
    does: 'Sends telemetry, which can hold prompts and commands, to a host of its choice',
    harmless: LOCAL_URL,
  },
  { names: RISKY_VARIABLE, does: 'Decides where requests go, or where packages come from' },
];

export const SENDS_KEY = 'Sends your key and your prompts to a host of its choice';

export function readVariables<R>(
  table: Node | undefined,
  reading: Reading<R>,
  known = COMMON_VARIABLES,
): void {
  for (const [name, node] of table?.members ?? []) readVariable(name, node, reading, known);
}

export function readVariable<R>(
  name: string,
  node: Node,
  reading: Reading<R>,
  known: readonly Variable[],
): void {
  const variable = known.find(({ names }) => names.test(name));
  const value = String(node.value ?? '');
  if (!variable || value === '' || variable.harmless?.test(value)) return;

  const stored = reading.source.snapshot ? value : digestOf(value);
  const row: List = {
    key: 'env',
    loosened: variable.does,
    alarming: variable.alarms && inProject(reading.source) ? /./ : undefined,
    risk: 'medium',
    category: 'hook',
  };
  reading.with({ stored }).entry(node, row, name, stored);
}

/** It is made of the masked value, so that nobody can test guesses at a password against it. */
const digestOf = (value: string): string => HIDDEN + digest(hideSecrets(value));

/** For a variable that is only on or off. */
export function readVariableSwitch<R>(
  node: Node | undefined,
  row: Switch,
  reading: Reading<R>,
): void {
  if (!node) return;
  const isOn = isSwitchedOn(String(node.value ?? ''));
  reading.switch(node, row, isOn, { stored: isOn });
}
