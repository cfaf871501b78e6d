import { once } from '../../base/memo.ts';
import { below, contains, resolve } from '../../base/paths.ts';
import type { Action } from '../../model/action.ts';
import {
  type Context,
  type Decide,
  type Decision,
  byDefault,
  byGrant,
  byGuard,
  depending,
} from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { parseUrl } from '../../model/targets.ts';
import { type Live, liveRules, strongestSwitches } from '../merging.ts';
import type { VscodeRule } from './settings.ts';
import { ELIGIBLE, GLOBAL, TERMINAL } from './switches.ts';
import { type Lookup, decisionOf, indexEntries, mergeTable } from './tables.ts';
import { compileTerminal } from './terminal.ts';
import { builtInKind, toolId } from './tool-ids.ts';

/** The editor's settings, Copilot's hooks, and Claude Code's settings, which hold hooks too. */
const ALWAYS_ASKS =
  /(^|\/)(\.vscode\/[^/]*\.json|\.github\/hooks\/.*\.json|\.claude\/settings(\.local)?\.json)$/;
const THIS_MACHINE = /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/;
/** The names under which a tool can be kept from being approved automatically. */
const ELIGIBILITY: Partial<Record<Action['kind'], string>> = {
  shell: 'runInTerminal',
  fetch: 'fetch',
};

export function compile(grants: readonly Grant<VscodeRule>[], context: Context): Decide {
  const switches = strongestSwitches(grants);
  const rules = liveRules(grants).filter(({ rule }) => rule.type !== 'key');
  const terminal = once(() => compileTerminal(grants, switches, context));
  const urls = once(() => indexEntries(mergeTable('url', grants)));
  const edits = once(() => indexEntries(mergeTable('edit', grants)));
  const sandbox = ['chat.agent.sandbox', `${TERMINAL}.sandbox.enabled`]
    .map((key) => switches.get(key))
    .find((grant) => grant?.value === true);

  /** A setting that overrules every approval. */
  const byVeto = (action: Action): Decision | undefined => {
    const eligible = switches.get(`${ELIGIBLE}.${ELIGIBILITY[action.kind]}`);
    if (eligible?.value === false) return byGrant('ask', eligible);
    if (action.kind !== 'mcp') return undefined;

    const access = switches.get('chat.mcp.access');
    const noAccess = access?.value === 'none' ? access : undefined;
    const off = grants.find((grant) => grant === noAccess || disables(grant, action.server));
    return off && byGrant('deny', off);
  };

  /** An approval of every tool, or of the action's whole tool. */
  const byApproval = (action: Action): Decision | undefined => {
    const global = switches.get(GLOBAL.key);
    if (global?.value === true) {
      return depending(
        byGrant('allow', global),
        'the one-time warning, which the user must have accepted',
      );
    }

    const approvals = rules.filter((grant) => approves(grant, action));
    if (approvals.length === 0) return undefined;
    const sandboxed = approvals.every(({ key }) => key === 'sandboxEnabled');
    return { ...byGrant('allow', ...approvals), sandboxed };
  };

  const byTool = (action: Action): Decision => {
    switch (action.kind) {
      case 'shell':
        return sandbox && context.platform !== 'win32'
          ? { ...byGrant('allow', sandbox), sandboxed: true }
          : terminal()(action.command);
      case 'fetch':
        return decideFetch(action.url, urls);
      case 'edit':
        return decideEdit(resolve(action.path, context), edits, context);
      case 'read':
        return decideRead(resolve(action.path, context), rules, context);
      case 'mcp':
        return depending(
          byDefault('ask', 'the tool is not approved'),
          "the tool's own read-only hint, with which it runs unasked",
        );
    }
  };

  return (action) => byVeto(action) ?? byApproval(action) ?? unlessChatSkips(byTool(action));
}

function unlessChatSkips(decision: Decision): Decision {
  if (decision.verdict !== 'ask' || decision.dependsOn) return decision;
  return depending(
    decision,
    "the chat's permission level: Bypass Approvals and Autopilot skip all prompts",
  );
}

const disables = (grant: Grant, server: string): boolean =>
  grant.role === 'entry' && grant.key === 'disabled' && grant.value === `server ${server}`;

function approves({ rule, targets }: Live<VscodeRule>, action: Action): boolean {
  if (action.kind !== 'mcp') return rule.type === 'tool' && builtInKind(rule.id) === action.kind;
  if (rule.type === 'server') return rule.server === action.server;
  if (rule.type !== 'tool') return false;
  if (rule.id === toolId(action.server, action.tool)) return true;

  // An id with a number after its server's name was matched back when it was read.
  const [target] = targets;
  return (
    target?.kind === 'mcp' && target.server === action.server && target.pieces[0] === action.tool
  );
}

function decideFetch(url: string, urls: () => Lookup): Decision {
  if (THIS_MACHINE.test(parseUrl(url)?.hostname ?? '')) {
    return byDefault('allow', 'this machine is always trusted');
  }

  const [entry] = urls()(url);
  const decision = entry ? decisionOf([entry]) : byDefault('ask', 'no rule approves it');
  if (decision.verdict !== 'ask') return decision;
  return depending(
    decision,
    "the editor's trusted domains, and whether the URL is in the user's prompt",
  );
}

function decideEdit(path: string, edits: () => Lookup, context: Context): Decision {
  const relative = below(context.folder, path);
  if (relative === undefined) return byGuard('ask', 'an edit outside the workspace always asks');

  const entry = edits()(relative).at(-1);
  if (ALWAYS_ASKS.test(relative)) {
    return byGuard('ask', "an edit of the editor's settings or of a hook always asks");
  }
  return entry ? decisionOf([entry]) : byDefault('allow', 'an edit in the workspace');
}

function decideRead(path: string, rules: readonly Live<VscodeRule>[], context: Context): Decision {
  if (contains(context.folder, path)) {
    return byDefault('allow', 'reading in the workspace is allowed');
  }

  const openers = rules.filter(
    ({ rule }) => rule.type === 'folder' && contains(resolve(rule.path, context), path),
  );
  if (openers.length > 0) return byGrant('allow', ...openers);
  return byDefault('ask', 'reading outside the workspace asks');
}
