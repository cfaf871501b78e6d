// Claude Code's official actions, as their action.yml describes them.
import type { OfficialAction, Option } from '../../model/launch.ts';
import { ACCOUNT_OPTION, PLUGIN_OPTION, lists } from '../launch-options.ts';
import type { ClaudeRule } from './rules.ts';

type Flags = Record<'allowed' | 'disallowed' | 'settings' | 'servers', Option<ClaudeRule>>;

const ADMITS = { users: 'allowed_non_write_users', bots: 'allowed_bots' };

/** Several inputs are flags under another name. Releases before v1 have more of those. */
export function actionsWith(flags: Flags): OfficialAction<ClaudeRule>[] {
  const inputs: Option<ClaudeRule>[] = [
    { ...flags.settings, names: ['settings'] },
    { ...flags.allowed, names: ['allowed_tools'] },
    { ...flags.disallowed, names: ['disallowed_tools'] },
    { ...flags.servers, names: ['mcp_config'] },
    lists(['plugins'], PLUGIN_OPTION),
    lists(['plugin_marketplaces'], { loosened: 'Plugins can come from here', category: 'hook' }),
    lists(['additional_permissions'], { loosened: "The agent's token gets this right too" }),
    lists([ADMITS.users], ACCOUNT_OPTION),
    lists([ADMITS.bots], ACCOUNT_OPTION),
  ];
  return [
    {
      names: ['anthropics/claude-code-action'],
      inputs,
      flagsInput: 'claude_args',
      admits: ADMITS,
      token: { input: 'github_token', writes: ['contents', 'issues', 'pull-requests'] },
    },
    {
      names: ['anthropics/claude-code-base-action', 'anthropics/claude-code-action/base-action'],
      inputs,
      flagsInput: 'claude_args',
    },
  ];
}
