// For each agent, the files that allow every command with a prefix, and nothing else.
import { claude, terminalRules } from './memory.js';

export const ALLOWING = {
  claude: (prefix) => claude({ allow: [`Bash(${prefix} *)`] }),
  codex: (prefix) => ({
    '~/.codex/rules/own.rules': `prefix_rule(pattern = ${JSON.stringify(prefix.split(' '))}, decision = "allow")\n`,
  }),
  gemini: (prefix) => ({
    '~/.gemini/policies/own.toml': `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "allow"\npriority = 100\n`,
  }),
  opencode: (prefix) => ({
    'opencode.json': { permission: { bash: { '*': 'ask', [`${prefix} *`]: 'allow' } } },
  }),
  vscode: (prefix) => terminalRules({ [prefix]: true }),
  copilot: (prefix) => ({
    '~/.copilot/permissions-config.json': {
      locations: {
        '{project}': {
          tool_approvals: [{ kind: 'commands', commandIdentifiers: [`${prefix}:*`] }],
        },
      },
    },
  }),
};
