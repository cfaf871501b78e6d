import type { Action } from '../../model/action.ts';
import { type Context, type Decide, type Decision, byGrant } from '../../model/agent.ts';
import type { Grant, LimitGrant, SwitchGrant } from '../../model/grant.ts';
import { limitsOf, liveRules, strongestSwitches, withoutReplaced } from '../merging.ts';
import { compileFiles } from './files.ts';
import { type GeminiRule, matchesTool, rank } from './ranking.ts';
import { decideShell, decisionOf } from './shell.ts';
import { MODE } from './switches.ts';
import { type Call, callOf } from './tools.ts';

const REPLACED_LISTS = ['tools.allowed', 'tools.core', 'tools.confirmationRequired'];
const LIMITS = ['tools.core', 'mcp.allowed', 'includeTools'];

/** A stronger source replaces some lists, and each whole MCP server. */
export function merge(all: readonly Grant<GeminiRule>[]): Grant<GeminiRule>[] {
  const servers = all.filter(({ role }) => role === 'server');
  const holders = new Map(servers.map(({ owner, source }) => [owner, source]));
  const kept = withoutReplaced(all, (key) => REPLACED_LISTS.includes(key));
  return kept.filter(({ owner, source }) => (holders.get(owner) ?? source) === source);
}

export function compile(all: readonly Grant<GeminiRule>[], context: Context): Decide {
  const grants = merge(all);
  const rules = liveRules(grants);
  const removals = rules.filter(({ rule }) => rule.type === 'removal');
  const limits = LIMITS.flatMap((key) => limitsOf(grants, key));

  const switches = strongestSwitches(grants);
  const modeGrant = modeAmong(switches);
  const modeGrants = modeGrant ? [modeGrant] : [];
  const autoEdit = modeGrant?.value === 'auto_edit';
  // Policy files spell this mode differently from the settings.
  const mode = autoEdit ? 'autoEdit' : String(modeGrant?.value ?? 'default');

  const top = rank(grants, mode, modeGrants, context);
  const decideFile = compileFiles(rules, switches, context);

  /** What the rules say, where a trusted server or the mode answers their question. */
  const byRules = (action: Action, call: Call): Decision => {
    const ruled = decisionOf(top(call));
    if (ruled.verdict !== 'ask' || action.kind === 'read') return ruled;
    if (action.kind === 'mcp') {
      const trust = rules.find(({ key, owner }) => key === 'trust' && owner === action.server);
      return trust ? byGrant('allow', trust) : ruled;
    }
    return autoEdit ? byGrant('allow', ...modeGrants) : ruled;
  };

  return (action) => {
    const call = callOf(action);
    const remover =
      removals.find(({ rule }) => removes(rule, call)) ??
      limits.find((limit) => leavesOut(limit, call));
    if (remover) return byGrant('deny', remover);

    switch (action.kind) {
      case 'shell':
        return decideShell(action.command, { top, autoEdit, yolo: mode === 'yolo', context });
      case 'read':
      case 'edit':
        return decideFile(action.kind, action.path, byRules(action, call));
      case 'fetch':
      case 'mcp':
        return byRules(action, call);
    }
  };
}

function modeAmong(switches: ReadonlyMap<string, SwitchGrant>): SwitchGrant | undefined {
  const mode = switches.get(MODE.key);
  const isBarred =
    mode?.value === 'yolo' && switches.get('security.disableYoloMode')?.value === true;
  return isBarred ? undefined : mode;
}

function removes(rule: GeminiRule, call: Call): boolean {
  if (rule.type !== 'removal') return false;
  return matchesTool(rule, call) || (rule.server === undefined && rule.tool === call.bare);
}

function leavesOut({ key, owner, members }: LimitGrant, call: Call): boolean {
  if (call.server === undefined) {
    return key === 'tools.core' && !members.some((name) => namesTool(name, call.tool));
  }
  if (key === 'mcp.allowed') return !members.includes(call.server);
  return key === 'includeTools' && owner === call.server && !members.includes(call.bare ?? '');
}

/** `tools.core` also takes the name of a tool's class, such as `ReadFileTool` for `read_file`. */
function namesTool(name: string, tool: string): boolean {
  const stem = tool.replace(/run_|_command|_/g, '');
  return name === tool || name.toLowerCase() === `${stem}tool`;
}
