/** In the order in which they lead a report, among equal risks. */
export const RULE_IDS = [
  'widened',
  'unreadable',
  'safety-off',
  'unrestricted',
  'secret-in-config',
  'expectation-failed',
  'mcp-not-allowed',
  'dangerous-grant',
  'runs-command',
  'mcp-insecure',
  'mcp-unpinned',
  'local-widens',
  'ineffective-rule',
  'not-audited',
] as const;
export type RuleId = (typeof RULE_IDS)[number];
