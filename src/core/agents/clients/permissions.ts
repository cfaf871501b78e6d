// The command lists and approve-all switches of the clients. None of these clients has been run:
// the rows follow their documentation and published source.
import type { Switch } from '../../model/grant.ts';
import {
  type Shape,
  allCommands,
  ampRules,
  commands,
  kiroRules,
  otherZedTools,
  regexes,
  toolCalls,
  verdictOnAll,
  verdictTable,
} from './entries.ts';
import { firstWords, substring, textPrefix, wholeRegex, wildcard } from './patterns.ts';

/** Which of the matching rules decides. A `fallback` counts only where no other does. */
export type Precedence = 'strictest' | 'longest' | 'first' | 'last' | 'fallback';

export interface RuleList {
  key: string;
  shape: Shape;
  /** By default the strictest. */
  wins?: Precedence;
  /** It is one of the editor's settings, where a stronger file's list replaces a weaker one's. */
  inEditor?: Editor;
}

/** An extension runs in any editor. A fork of VS Code shares only a project's settings with it. */
type Editor = 'any' | 'its own';

export interface Permissions {
  lists: RuleList[];
  switches?: Switch[];
  /** The keys of commands that it runs by itself. */
  programs?: string[];
  hasHooks?: boolean;
  /** What its rules need before they count, and that we cannot see. */
  proviso?: string;
}

function mode(name: string, key: string, order: Switch['order'], unset: Switch['unset']): Switch {
  const reason = `${name} runs every tool without asking`;
  return {
    key,
    order,
    unset,
    mode: true,
    loosened: order.length > 2 ? `${name} asks less` : reason,
    dangers: { [String(order.at(-1))]: { risk: 'high', reason, safetyOff: true } },
  };
}

const promptsOff = (name: string, key: string): Switch => mode(name, key, [false, true], false);

const clineApproves = (action: string, loosened: string, isRisky = false): Switch => ({
  key: `autoApprovalSettings.actions.${action}`,
  order: [false, true],
  unset: false,
  loosened,
  dangers: isRisky ? { true: { risk: 'medium', reason: loosened } } : undefined,
});

const prefixLists = (extension: string): RuleList[] => [
  {
    key: `${extension}.allowedCommands`,
    shape: commands('allow', textPrefix),
    wins: 'longest',
    inEditor: 'any',
  },
  {
    key: `${extension}.deniedCommands`,
    shape: commands('deny', textPrefix),
    wins: 'longest',
    inEditor: 'any',
  },
];

const verdictLists = (shells: readonly string[]): RuleList[] =>
  (['allow', 'ask', 'deny'] as const).map((effect) => ({
    key: `permissions.${effect}`,
    shape: toolCalls(effect, shells),
  }));

const kiroAgentLists = (tool: string): RuleList[] => [
  { key: `toolsSettings.${tool}.allowedCommands`, shape: commands('allow', wholeRegex) },
  { key: `toolsSettings.${tool}.deniedCommands`, shape: commands('deny', wholeRegex) },
];

const AUTO_APPROVAL = 'its auto-approval of commands being on';
const QWEN_SHELLS = ['run_shell_command', 'Bash', 'Shell', 'ShellTool'];
const KIRO_SHELLS = ['shell', 'execute_bash'];
const ZED_TOOLS = 'agent.tool_permissions.tools';

/** By the id of the client. */
export const PERMISSIONS: Partial<Record<string, Permissions>> = {
  roo: { lists: ['roo-cline', 'zoo-code'].flatMap(prefixLists), proviso: AUTO_APPROVAL },
  kilo: {
    lists: [...prefixLists('kilo-code'), { key: 'permission', shape: verdictTable, wins: 'last' }],
  },
  cline: {
    lists: [{ key: 'autoApprovalSettings.actions.executeAllCommands', shape: allCommands }],
    switches: [
      promptsOff('Cline', 'yoloModeToggled'),
      clineApproves(
        'executeSafeCommands',
        'Cline runs the commands that its model calls safe, and newer versions run all',
        true,
      ),
      clineApproves('editFilesExternally', 'Cline edits files outside the workspace unasked', true),
      clineApproves('readFilesExternally', 'Cline reads files outside the workspace unasked'),
      clineApproves('useMcp', 'Cline calls MCP tools unasked'),
    ],
  },
  zed: {
    lists: [
      { key: `${ZED_TOOLS}.terminal.always_allow`, shape: regexes('allow') },
      { key: `${ZED_TOOLS}.terminal.always_confirm`, shape: regexes('ask') },
      { key: `${ZED_TOOLS}.terminal.always_deny`, shape: regexes('deny') },
      { key: `${ZED_TOOLS}.terminal.default`, shape: verdictOnAll, wins: 'fallback' },
      { key: ZED_TOOLS, shape: otherZedTools },
    ],
    switches: [
      promptsOff('Zed', 'agent.always_allow_tool_actions'),
      mode('Zed', 'agent.tool_permissions.default', ['deny', 'confirm', 'allow'], 'confirm'),
    ],
  },
  qwen: {
    lists: [
      ...verdictLists(QWEN_SHELLS),
      { key: 'tools.allowed', shape: toolCalls('allow', QWEN_SHELLS) },
      { key: 'tools.exclude', shape: toolCalls('deny', QWEN_SHELLS) },
    ],
    switches: [
      mode(
        'Qwen Code',
        'tools.approvalMode',
        ['plan', 'default', 'auto-edit', 'auto', 'yolo'],
        'default',
      ),
    ],
    programs: ['tools.discoveryCommand', 'tools.callCommand'],
    hasHooks: true,
  },
  windsurf: {
    lists: [
      {
        key: 'windsurf.cascadeCommandsAllowList',
        shape: commands('allow', firstWords),
        inEditor: 'its own',
      },
      {
        key: 'windsurf.cascadeCommandsDenyList',
        shape: commands('ask', firstWords),
        inEditor: 'its own',
      },
    ],
    switches: [mode('Windsurf', 'windsurf.autoExecutionPolicy', ['off', 'auto', 'turbo'], 'off')],
    hasHooks: true,
  },
  devin: { lists: verdictLists(['Exec', 'exec']), hasHooks: true },
  amp: {
    lists: [
      { key: 'amp.permissions', shape: ampRules, wins: 'first' },
      { key: 'amp.commands.allowlist', shape: commands('allow', firstWords) },
    ],
    switches: [promptsOff('Amp', 'amp.dangerouslyAllowAll')],
    programs: ['amp.permissions.to'],
  },
  kiro: {
    lists: [
      { key: 'rules', shape: kiroRules },
      { key: 'permissions.rules', shape: kiroRules },
      { key: 'kiroAgent.trustedCommands', shape: commands('allow', wildcard), inEditor: 'its own' },
      { key: 'kiroAgent.commandDenylist', shape: commands('ask', substring), inEditor: 'its own' },
      { key: 'allowedTools', shape: toolCalls('allow', [...KIRO_SHELLS, '@builtin']) },
      ...KIRO_SHELLS.flatMap(kiroAgentLists),
    ],
    hasHooks: true,
  },
};
