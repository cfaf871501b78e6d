// The flags and variables by which Gemini CLI is given rights at its start.
import type { Node } from '../../formats/tree.ts';
import type { Launcher } from '../../model/launch.ts';
import { folderTarget } from '../../model/targets.ts';
import {
  chooses,
  lists,
  namesTools,
  redirects,
  separated,
  sets,
  turnsOn,
} from '../launch-options.ts';
import { isSwitchedOn } from '../own-hook.ts';
import { action } from './action.ts';
import { profile } from './profile.ts';
import type { GeminiReading, GeminiRule } from './ranking.ts';
import { MODE, SANDBOX } from './switches.ts';
import { readAllowedTool } from './tool-lists.ts';

const TRUSTS = "Gemini CLI obeys the folder's settings and hooks without asking";

function readFolder(item: Node, reading: GeminiReading): void {
  const path = item.string ?? '';
  reading.rule(item, 'allow', {
    key: 'context.includeDirectories',
    text: `--include-directories ${path}`,
    rule: { type: 'folder', path },
    targets: [folderTarget('read', path)],
  });
}

/** The value may also be the name of a sandbox. */
const readSandbox = (item: Node, reading: GeminiReading): void =>
  reading.switch(item, SANDBOX, isSwitchedOn(String(item.value)));

export const launcher: Launcher<GeminiRule> = {
  programs: profile.programs,
  housekeeping: /^(extensions?|gemma|hooks?|mcp|models|skills?)$/,
  variables: [
    redirects('GOOGLE_GEMINI_BASE_URL'),
    { names: ['GEMINI_SANDBOX'], read: readSandbox },
    turnsOn(['GEMINI_CLI_TRUST_WORKSPACE'], TRUSTS),
  ],
  actions: [action],
  flags: [
    namesTools(['--allowed-tools', '--allowedTools'], readAllowedTool),
    { names: ['--include-directories'], takes: 'several', items: separated, read: readFolder },
    lists(['--policy'], { loosened: 'The agent loads these policies' }),
    lists(['--admin-policy'], { loosened: "These policies outrank the user's own" }),
    turnsOn(['--skip-trust'], TRUSTS),
    { names: ['--sandbox', '-s'], read: readSandbox },
    chooses(['--approval-mode', '--approvalMode'], MODE),
    sets(['--yolo', '-y'], MODE, 'yolo'),
  ],
};
