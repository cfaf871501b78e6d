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
import { liveRules, strongestSwitches } from '../merging.ts';
import { GLOBAL, TERMINAL, type VscodeRule } from './settings.ts';
import { decisionOf, indexEntries, mergeTable } from './tables.ts';
import { compileTerminal } from './terminal.ts';
import { builtInKind, toolId } from './tool-ids.ts';

const ALWAYS_ASKS =
  /(^|\/)(\.vscode\/[^/]*\.json|\.github\/hooks\/.*\.json|\.claude\/settings(\.local)?\.json)$/;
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

  const approvals = (action: Action): Grant[] =>
    rules.filter(({ rule, targets }) => {
      if (action.kind !== 'mcp') {
        return rule.type === 'tool' && builtInKind(rule.id) === action.kind;
      }
      if (rule.type === 'server') return rule.server === action.server;
      const [target] = targets;
      return (
        rule.type === 'tool' &&
        (rule.id === toolId(action.server, action.tool) ||
          (target?.kind === 'mcp' &&
            target.server === action.server &&
            target.pieces[0] === action.tool))
      );
    });

  const byRules = (action: Action): Decision => {
    switch (action.kind) {
      case 'shell':
        return sandbox && context.platform !== 'win32'
          ? { ...byGrant('allow', sandbox), sandboxed: true }
          : terminal()(action.command);
      case 'fetch': {
        if (
          /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/.test(parseUrl(action.url)?.hostname ?? '')
        ) {
          return byDefault('allow', 'this machine is always trusted');
        }
        const [entry] = urls()(action.url);
        const decision = entry ? decisionOf([entry]) : byDefault('ask', 'no rule approves it');
        return decision.verdict === 'ask'
          ? depending(
              decision,
              "the editor's trusted domains, and whether the URL is in the user's prompt",
            )
          : decision;
      }
      case 'edit': {
        const path = below(context.folder, resolve(action.path, context));
        if (path === undefined) return byGuard('ask', 'an edit outside the workspace always asks');
        const entry = edits()(path).at(-1);
        return ALWAYS_ASKS.test(path)
          ? byGuard('ask', "an edit of the editor's settings or of a hook always asks")
          : entry
            ? decisionOf([entry])
            : byDefault('allow', 'an edit in the workspace');
      }
      case 'read': {
        const path = resolve(action.path, context);
        if (contains(context.folder, path)) {
          return byDefault('allow', 'reading in the workspace is allowed');
        }
        const openers = rules.filter(
          ({ rule }) => rule.type === 'folder' && contains(resolve(rule.path, context), path),
        );
        return openers.length > 0
          ? byGrant('allow', ...openers)
          : byDefault('ask', 'reading outside the workspace asks');
      }
      case 'mcp':
        return depending(
          byDefault('ask', 'the tool is not approved'),
          "the tool's own read-only hint, with which it runs unasked",
        );
    }
  };

  return (action) => {
    const eligible = switches.get(`chat.tools.eligibleForAutoApproval.${ELIGIBILITY[action.kind]}`);
    if (eligible?.value === false) return byGrant('ask', eligible);
    const off =
      action.kind === 'mcp' &&
      grants.find(
        (grant) =>
          (grant.role === 'entry' &&
            grant.key === 'disabled' &&
            grant.value === `server ${action.server}`) ||
          (grant === switches.get('chat.mcp.access') && grant.value === 'none'),
      );
    if (off) return byGrant('deny', off);
    const global = switches.get(GLOBAL.key);
    if (global?.value === true) {
      return depending(
        byGrant('allow', global),
        'the one-time warning, which the user must have accepted',
      );
    }
    const approved = approvals(action);
    if (approved.length > 0) {
      return {
        ...byGrant('allow', ...approved),
        sandboxed: approved.every(({ key }) => key === 'sandboxEnabled'),
      };
    }
    const decision = byRules(action);
    return decision.verdict === 'ask' && !decision.dependsOn
      ? depending(
          decision,
          "the chat's permission level: Bypass Approvals and Autopilot skip all prompts",
        )
      : decision;
  };
}
