import type { RuleId } from '../model/rule-ids.ts';

export const SUMMARIES: Record<RuleId, string> = {
  widened: 'A change lets an agent do more than the baseline did',
  unreadable: 'A source cannot be read, has a syntax error, or is dropped by its agent',
  'safety-off': 'An agent runs without prompts or without its sandbox',
  unrestricted: 'A whole tool is granted: any command, any path or any URL',
  'secret-in-config': 'A source holds a literal credential',
  'expectation-failed': "An agent's decision differs from an expect entry",
  'mcp-not-allowed': 'An MCP server is off the allowlist, or differs from its entry',
  'dangerous-grant': 'A grant lets a harmful action run unasked',
  'runs-command': 'A project file makes an agent run a command by itself',
  'mcp-insecure': 'An MCP server starts or connects in an unsafe way',
  'mcp-unpinned': 'An MCP server is fetched at whichever version is newest',
  'local-widens': 'A git-ignored local file grants more than the committed one',
  'ineffective-rule': 'A rule does not do what it appears to',
};
