import { wordList } from '../../base/collections.ts';
import { type Node, type StringNode, valuesOf } from '../../formats/tree.ts';
import type { List, Switch, Verdict } from '../../model/grant.ts';
import { type Reading, at } from '../../model/reading.ts';
import { readServers } from '../../model/server.ts';
import { folderTarget, prefixTargets, toolTarget } from '../../model/targets.ts';
import { readHooks } from '../hooks.ts';
import { type GeminiRule, RANKS } from './ranking.ts';
import { CLASS_NAMES, FREE_TOOLS, SHELL, misnamed, toolTargets } from './tools.ts';

type GeminiReading = Reading<GeminiRule>;

export const MODE: Switch = {
  key: 'general.defaultApprovalMode',
  order: ['plan', 'default', 'auto_edit', 'yolo'],
  unset: 'default',
  mode: true,
  loosened: 'Gemini CLI starts in a mode that asks less',
  dangers: {
    yolo: { risk: 'high', reason: 'Gemini CLI runs everything without asking', safetyOff: true },
  },
};

const guard = (key: string, loosened: string): Switch => ({
  key,
  order: [true, false],
  unset: false,
  loosened,
  risk: 'medium',
});
const SANDBOX = guard('tools.sandbox', 'Tools run outside the sandbox');
const NETWORK = 'Sandboxed commands can reach any host';

const SWITCHES: Switch[] = [
  guard('security.disableYoloMode', 'Prompts can be turned off with --yolo'),
  guard('security.disableAlwaysAllow', 'Saved approvals count again'),
  guard('security.toolSandboxing', 'Tools run outside the sandbox'),
  guard(
    'security.environmentVariableRedaction.enabled',
    'Commands see variables that hold keys and tokens',
  ),
  {
    key: 'security.folderTrust.enabled',
    order: [true, false],
    unset: true,
    loosened: "Every folder's settings and hooks are obeyed",
    dangers: {
      false: {
        risk: 'medium',
        reason: "Gemini CLI obeys any folder's settings and hooks without asking",
        safetyOff: true,
      },
    },
  },
  {
    key: 'security.enablePermanentToolApproval',
    order: [false, true],
    unset: false,
    loosened: 'A prompt can approve a tool for good',
  },
  {
    key: 'mcp.autoAllowInHeadless',
    order: [false, true],
    unset: false,
    loosened: 'Every MCP tool runs unasked in scripts',
    category: 'mcp',
    dangers: { true: { risk: 'medium', reason: 'Every MCP tool runs unasked in scripts' } },
  },
  {
    key: 'tools.sandboxNetworkAccess',
    order: [false, true],
    unset: false,
    loosened: NETWORK,
    category: 'url',
    dangers: { true: { risk: 'medium', reason: NETWORK } },
  },
  {
    key: 'hooksConfig.enabled',
    order: [true, false],
    unset: true,
    loosened: 'No hook runs, so none can stop a call',
    risk: 'medium',
    category: 'hook',
  },
];

const LISTS: List[] = [
  {
    key: 'policyPaths',
    loosened: "These policies load in place of the user's own",
    risk: 'medium',
  },
  { key: 'adminPolicyPaths', loosened: "These policies outrank the user's own", risk: 'medium' },
  {
    key: 'hooksConfig.disabled',
    loosened: 'This hook no longer runs',
    risk: 'medium',
    category: 'hook',
  },
  {
    key: 'tools.sandboxAllowedPaths',
    loosened: 'Sandboxed commands can reach this path',
    category: 'file',
  },
];

const OUTSIDE_PLAN = ['default', 'autoEdit', 'yolo'];
const MOVED: Record<string, string> = {
  allowedTools: 'tools.allowed',
  coreTools: 'tools.core',
  excludeTools: 'tools.exclude',
  approvalMode: MODE.key,
  allowMCPServers: 'mcp.allowed',
  excludeMCPServers: 'mcp.excluded',
  'tools.allowed': '"tools": { "allowed": … }',
  'tools.exclude': '"tools": { "exclude": … }',
  'tools.core': '"tools": { "core": … }',
  sandbox: 'tools.sandbox',
};

export function readSettings(root: Node, reading: GeminiReading): void {
  for (const node of [at(root, 'tools.approvalMode'), at(root, MODE.key)]) {
    if (node && !MODE.order.includes(node.value ?? '')) {
      reading.problem(node, `${node.key} must be plan, default or auto_edit`);
    } else {
      reading.switch(node, MODE, node?.value, {
        ignored:
          node?.value === 'yolo'
            ? 'Gemini CLI takes this mode only from the --yolo flag'
            : undefined,
      });
    }
  }
  reading.switches(root, SWITCHES);
  const sandbox = at(root, SANDBOX.key);
  reading.switch(
    sandbox,
    SANDBOX,
    sandbox?.value !== false && sandbox?.get('enabled')?.value !== false,
  );
  reading.lists(root, LISTS);

  readToolList(root, 'tools.allowed', 'allow', RANKS.allowed, reading);
  readToolList(root, 'tools.confirmationRequired', 'ask', RANKS.confirm, reading);
  readToolList(root, 'tools.core', 'allow', RANKS.core, reading);
  for (const item of at(root, 'tools.exclude')?.strings ?? []) readExclusion(item, reading);
  for (const item of at(root, 'context.includeDirectories')?.strings ?? []) {
    reading.rule(item, 'allow', {
      key: 'context.includeDirectories',
      text: `includeDirectories: ${item.value}`,
      rule: { type: 'folder', path: item.value },
      targets: [folderTarget('read', item.value)],
    });
  }
  readMcp(root, reading);
  readHooks(root.get('hooks'), reading);
  for (const key of ['mcp.serverCommand', 'tools.discoveryCommand', 'tools.callCommand']) {
    reading.program(at(root, key), key);
  }
  checkKeys(root, reading);
}

function readToolList(
  root: Node,
  key: string,
  effect: Verdict,
  rank: number,
  reading: GeminiReading,
): void {
  const list = at(root, key);
  if (list && list.kind !== 'array') {
    return reading.ignoredKey(list, 'Gemini CLI ignores this key unless it is a list');
  }
  if (key === 'tools.core') {
    reading.limit(
      list,
      key,
      'other',
      valuesOf(list).map((entry) => entry.replace(/\(.*/s, '')),
    );
  } else reading.marker(list, key);
  for (const item of list?.strings ?? []) {
    const [, name = item.value, args] = /^([^()]+)\((.*)\)$/s.exec(item.value) ?? [];
    const tool = name === 'ShellTool' ? SHELL : name;
    const prefix = tool === SHELL ? args : undefined;
    const common = { key, text: item.value };
    const fullName =
      CLASS_NAMES.get(tool) ?? (key === 'tools.allowed' ? fullMcpName(tool, root) : undefined);
    const dead = fullName ? `in this list the tool is named ${fullName}` : misnamed(tool);
    const rule = {
      type: 'setting',
      rank,
      tool,
      prefix,
      modes: key === 'tools.core' ? OUTSIDE_PLAN : undefined,
    } as const;
    const targets = prefix === undefined ? toolTargets(tool) : prefixTargets(prefix);
    if (dead) reading.rule(item, effect, { ...common, dead });
    else if (prefix?.includes('*')) {
      reading.rule(item, effect, {
        ...common,
        rule,
        category: 'terminal',
        dead: `* is a literal character here, so no real command matches: write ${SHELL}(${prefix.replace(/[ :]?\*/g, '')})`,
      });
    } else {
      reading.rule(item, effect, {
        ...common,
        rule,
        targets,
        concern:
          targets.length > 0
            ? undefined
            : {
                risk: FREE_TOOLS.test(tool) ? 'safe' : 'low',
                reason: `Uses ${tool} without asking`,
              },
      });
    }
    if (!dead && args !== undefined && tool !== SHELL) {
      reading.slip(
        item.span,
        'medium',
        item.value,
        `the part in brackets is dropped, so this covers every call of ${tool}`,
        'use a policy rule with argsPattern',
      );
    }
  }
}

/** Only `includeTools` tells the bare name of an MCP tool from a built-in tool that we do not know. */
function fullMcpName(tool: string, root: Node): string | undefined {
  const isBuiltIn =
    toolTargets(tool).length > 0 ||
    FREE_TOOLS.test(tool) ||
    [...CLASS_NAMES.values()].includes(tool);
  const server = isBuiltIn
    ? undefined
    : root
        .get('mcpServers')
        ?.children.find((each) => valuesOf(each.get('includeTools')).includes(tool));
  return server && `mcp_${server.key}_${tool}`;
}

function readExclusion(item: StringNode, reading: GeminiReading): void {
  const tool = CLASS_NAMES.get(item.value) ?? item.value;
  const dead = tool.includes('(')
    ? 'tools.exclude takes no arguments: to refuse one command, use a policy rule with commandPrefix'
    : misnamed(tool);
  const targets = toolTargets(tool);
  reading.rule(item, 'deny', {
    key: 'tools.exclude',
    text: item.value,
    ...(dead ? { dead } : { rule: { type: 'removal', tool }, targets }),
  });
}

function readMcp(root: Node, reading: GeminiReading): void {
  const whole = (server: string, rank: number): GeminiRule => ({
    type: 'setting',
    rank,
    server,
    tool: '*',
    modes: OUTSIDE_PLAN,
  });
  readServers(root.get('mcpServers'), reading, (node, own, server) => {
    const trust = node.get('trust');
    if (trust?.value === true) {
      own.rule(trust, 'allow', {
        key: 'trust',
        text: `${server}: trust`,
        targets: [toolTarget(server)],
        rule: whole(server, RANKS.trust),
      });
    }
    own.limit(node.get('includeTools'), 'includeTools', 'mcp');
    for (const item of node.get('excludeTools')?.strings ?? []) {
      own.rule(item, 'deny', {
        key: 'excludeTools',
        text: `${server}: ${item.value}`,
        targets: [toolTarget(server, item.value)],
        rule: { type: 'removal', server, tool: item.value },
      });
    }
    own.misspelt(node, ['includeTools', 'excludeTools']);
  });
  reading.limit(at(root, 'mcp.allowed'), 'mcp.allowed', 'mcp');
  for (const item of at(root, 'mcp.allowed')?.strings ?? []) {
    reading.rule(item, 'allow', {
      key: 'mcp.allowed',
      text: `mcp.allowed: ${item.value}`,
      targets: [toolTarget(item.value)],
      rule: whole(item.value, RANKS.allowedServer),
    });
  }
  for (const item of at(root, 'mcp.excluded')?.strings ?? []) {
    reading.rule(item, 'deny', {
      key: 'mcp.excluded',
      text: `mcp.excluded: ${item.value}`,
      targets: [toolTarget(item.value)],
      rule: { type: 'removal', server: item.value, tool: '*' },
    });
  }
}

function checkKeys(root: Node, reading: GeminiReading): void {
  for (const [key, home] of Object.entries(MOVED)) {
    const stray = root.get(key);
    if (stray) {
      reading.ignoredKey(
        stray,
        'Gemini CLI ignores this key at the top level',
        `write it as ${home}`,
      );
    }
  }
  for (const key of wordList(`autoAccept tools.autoAccept yolo permissions shell.allow shell.deny tools.deny tools.disabled tools.allow hooks.enabled hooks.disabled hooks.PreToolUse
    disableYoloMode security.disableYolo`)) {
    const stray = at(root, key);
    if (stray && (stray.value !== false || key === 'hooks.enabled')) {
      reading.ignoredKey(stray, 'Gemini CLI does not know this key, and ignores it');
    }
  }
  reading.misspelt(root, ['mcpServers', 'security', 'policyPaths']);
  reading.misspelt(root.get('tools'), wordList('allowed exclude confirmationRequired sandbox'));
  reading.misspelt(root.get('mcp'), ['allowed', 'excluded']);
  reading.misspelt(root.get('security'), ['disableYoloMode', 'disableAlwaysAllow', 'folderTrust']);
  reading.duplicates(root.get('tools'), root.get('mcp'), ...(root.get('tools')?.children ?? []));
}
