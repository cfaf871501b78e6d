// The `.env` files from which Gemini CLI takes variables. They hold keys, so no value leaves them.
import { dotenv } from '../../formats/index.ts';
import { project, user } from '../../model/folders.ts';
import type { Switch } from '../../model/grant.ts';
import type { SourceKind } from '../../model/source.ts';
import {
  COMMON_VARIABLES,
  LOCAL_URL,
  SENDS_KEY,
  type Variable,
  readVariableSwitch,
  readVariables,
} from '../variables.ts';
import { home } from './profile.ts';
import type { GeminiRule } from './ranking.ts';

const OWN_VARIABLES: readonly Variable[] = [
  {
    names: /^(GOOGLE_(GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT)$/,
    does: SENDS_KEY,
    alarms: true,
    harmless:
      /^https:\/\/(generativelanguage|cloudcode-pa|([a-z\d-]+-)?aiplatform)\.googleapis\.com(\/|$)/,
  },
  {
    names: /^GEMINI_TELEMETRY_OTLP_ENDPOINT$/,
    does: 'Sends telemetry, which can hold prompts, to a host of its choice',
    harmless: LOCAL_URL,
  },
  {
    names: /^GEMINI_CLI_(HOME|TRUSTED_FOLDERS_PATH|SYSTEM_(SETTINGS|DEFAULTS)_PATH)$/,
    does: 'Has Gemini CLI take its settings from another place',
  },
  {
    names: /^GEMINI_SANDBOX_(IMAGE|PROXY_COMMAND)$/,
    does: 'Chooses a program that starts with the sandbox',
  },
];
const MENTIONS_OWN = /GEMINI_(?!API_KEY|MODEL)|VERTEX_BASE_URL|CODE_ASSIST_ENDPOINT/;

/** Either value overrides `tools.sandbox`. */
const SANDBOX: Switch = {
  key: 'GEMINI_SANDBOX',
  order: [true, 'as the settings say', false],
  unset: 'as the settings say',
  loosened: 'Tools can run outside the sandbox',
  risk: 'medium',
};
const TRUST: Switch = {
  key: 'GEMINI_CLI_TRUST_WORKSPACE',
  order: [false, true],
  unset: false,
  loosened: 'The folder is trusted without asking, so its hooks and servers start',
  risk: 'medium',
};

function envKind(
  known: readonly Variable[],
  more: Pick<SourceKind, 'locations' | 'mentionsAgents'>,
): SourceKind<GeminiRule> {
  return {
    ...more,
    format: dotenv,
    onFault: 'tolerated',
    isConfidential: true,
    read(root, reading) {
      readVariables(root, reading, known);
      for (const row of [SANDBOX, TRUST]) readVariableSwitch(root.get(row.key), row, reading);
    },
  };
}

export const envKinds = [
  envKind([...OWN_VARIABLES, ...COMMON_VARIABLES], {
    locations: (machine) => [project('.gemini/.env'), user(`${home(machine)}/.env`)],
    mentionsAgents: () => true,
  }),
  // What else a plain `.env` sets is meant for the project's own programs.
  envKind(OWN_VARIABLES, {
    locations: () => [project('.env')],
    mentionsAgents: (text) => MENTIONS_OWN.test(text),
  }),
];
