// What code scanning shows beside an alert, for a reader who has never run Grantwatch.
import type { Risk } from '../base/risk.ts';
import type { RuleId } from '../model/rule-ids.ts';

/** Its only markup is code in backticks. */
interface RuleHelp {
  meaning: string;
  remedy: string;
  /** The severity of the rule in a report that has no finding of it. */
  usualRisk: Risk;
}

export const ruleHelp = (): Record<RuleId, RuleHelp> => ({
  widened: {
    meaning:
      'After this change, a coding agent may do something without asking that it could not before, or a guard is gone.',
    remedy:
      'Check that the action named is meant to run unasked. If not, keep the old rule and add only what is needed, such as `Bash(npm run lint)` in place of `Bash(npm *)`.',
    usualRisk: 'medium',
  },
  unreadable: {
    meaning:
      'A permission file cannot be read, has a syntax error, or is dropped by its agent. Its deny and ask rules may then not apply.',
    remedy: 'Repair the file at the line named. Claude Code, for one, takes strict JSON only.',
    usualRisk: 'medium',
  },
  'safety-off': {
    meaning:
      "A setting turns off a coding agent's prompts or its sandbox, for everyone to whom this file applies.",
    remedy:
      'Remove the setting or take a safer value, such as `workspace-write` in place of `danger-full-access`, and allow the commands that the work needs one by one.',
    usualRisk: 'high',
  },
  unrestricted: {
    meaning:
      'A rule grants a whole tool, so the agent may run any command, touch any path or fetch any URL without asking.',
    remedy:
      'Replace it by rules for what the work needs. `grantwatch narrow` proposes them from what the agent has really run.',
    usualRisk: 'high',
  },
  'secret-in-config': {
    meaning:
      'A permission or MCP file holds a literal credential, which everyone who can read the repository can use.',
    remedy:
      'Revoke the credential, since it stays in the history. Then refer to an environment variable in its place.',
    usualRisk: 'medium',
  },
  'expectation-failed': {
    meaning:
      'The project states in `.grantwatch/config.json` how an action must be treated, and an agent would decide otherwise.',
    remedy:
      'Narrow the rule that lets the action through, or add a guard. `grantwatch explain` shows which rule decides.',
    usualRisk: 'high',
  },
  'mcp-not-allowed': {
    meaning:
      "An MCP server is not on the project's allowlist, or starts another program or reaches another address than its entry says.",
    remedy:
      'Remove the server, or review it and list it with `grantwatch mcp allow NAME`, then commit the allowlist.',
    usualRisk: 'high',
  },
  'dangerous-grant': {
    meaning:
      'A rule lets a coding agent do something harmful without asking, such as a force push, publishing a package or running any code.',
    remedy:
      'Take a narrower rule, such as `Bash(git push)` in place of `Bash(git push *)`. `grantwatch narrow` proposes one, and `grantwatch revoke PATH:LINE` removes the rule.',
    usualRisk: 'high',
  },
  'runs-command': {
    meaning:
      'A hook, status line or helper in this project makes a coding agent run a command by itself, on the machine of whoever opens the project.',
    remedy:
      'Check that the command is wanted. Prefer a script in the repository, which is reviewed, to one that is downloaded.',
    usualRisk: 'low',
  },
  'mcp-insecure': {
    meaning:
      'An MCP server starts through a shell, uses plain HTTP off this machine, runs in a privileged container, or has a version that is known to be vulnerable.',
    remedy: 'Start the program directly, use HTTPS, drop the privilege, or take a fixed version.',
    usualRisk: 'medium',
  },
  'mcp-unpinned': {
    meaning:
      'An MCP server is fetched at whichever version is newest, so a bad release runs on every machine without review.',
    remedy: 'Name an exact version, such as `npx -y docs-mcp@1.4.2`.',
    usualRisk: 'medium',
  },
  'local-widens': {
    meaning:
      'A git-ignored local file grants more than the committed one beside it, where no review sees it.',
    remedy:
      'Clear out what is not needed with `grantwatch tidy`, then take the rest as reviewed with `grantwatch review`.',
    usualRisk: 'low',
  },
  'ineffective-rule': {
    meaning:
      'A rule does not do what it appears to: the agent ignores it, another rule outranks it, or another spelling gets around it.',
    remedy:
      'Write it as the alert says, such as `Edit(.env)` in place of `Write(.env)`, and confirm the result with `grantwatch explain`.',
    usualRisk: 'medium',
  },
  'not-audited': {
    meaning:
      'A file or key looks as if it can give a coding agent a right or start a program, and Grantwatch does not model it.',
    remedy: "Read it yourself, beside the agent's documentation. It fails no run.",
    usualRisk: 'safe',
  },
});
