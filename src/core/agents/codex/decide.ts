import { basename, resolve } from '../../base/paths.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import {
  type Context,
  type Decide,
  type Decision,
  byDefault,
  byGrant,
  byGuard,
  depending,
  strictest,
} from '../../model/agent.ts';
import type { Grant, ServerGrant } from '../../model/grant.ts';
import { type Live, limitsOf, liveRules, strongestSwitches, withoutReplaced } from '../merging.ts';
import { forcesRemoval, plainCommands } from './commands.ts';
import { APPROVAL, type CodexRule } from './config.ts';
import { matchesPattern } from './rules.ts';
import { Sandbox } from './sandbox.ts';

export const distrust = (grants: readonly Grant[], { folder }: Context): Grant | undefined =>
  grants.find((grant) => grant.key === 'projects.untrusted' && grant.folder === folder);

export function compile(all: readonly Grant<CodexRule>[], context: Context): Decide {
  const grants = withoutReplaced(all, (key) => key !== 'host_executable');
  const rules = liveRules(grants);
  const switches = strongestSwitches(grants);
  const sandbox = new Sandbox(rules, switches, context);
  const approval = switches.get(APPROVAL.key);
  const untrusted = approval ? undefined : distrust(grants, context);
  const matching = prefixMatcher(rules, grants);

  /** A question is refused where the approval policy forbids that kind of question. */
  const settle = (decision: Decision, kind?: 'rules' | 'sandbox_approval'): Decision => {
    if (decision.verdict !== 'ask') return decision;
    const refuses =
      approval?.value === 'never' ||
      (kind && approval?.node.get('granular', kind)?.value === false);
    if (approval && refuses) {
      return { ...decision, verdict: 'deny', because: [...decision.because, approval] };
    }
    return switches.get('approvals_reviewer')?.value === 'auto_review'
      ? depending(decision, 'the model that answers in place of a person')
      : decision;
  };

  const decideCommand = (words: string[]): Decision => {
    const found = matching(words);
    const worst = strictest(found.map((grant) => byGrant(grant.effect, grant)));
    if (worst) {
      return settle(
        worst.verdict === 'allow' ? { ...worst, sandboxed: sandbox.hidesPaths } : worst,
        'rules',
      );
    }
    if (forcesRemoval(words)) return settle(byGuard('ask', 'rm with -f always asks'));
    if (untrusted) return byGrant('ask', untrusted);
    return {
      verdict: 'allow',
      sandboxed: !sandbox.isOff,
      because: sandbox.because,
      builtIn: sandbox.isOff ? undefined : 'a command with no rule runs in the sandbox',
    };
  };

  return (action) => {
    switch (action.kind) {
      case 'shell': {
        const plain = plainCommands(action.command);
        const decisions = (plain ?? [['/bin/bash', '-lc', action.command]]).map((words) => ({
          ...decideCommand(words),
          part: plain && words.join(' '),
        }));
        const decision = strictest(decisions) ?? byDefault('ask', 'there is no command');
        const note =
          plain || decision.because.some(({ role }) => role === 'rule')
            ? {}
            : {
                builtIn: `${decision.builtIn ?? 'no sandbox'}; the script is not all plain words, so rules for its commands miss`,
              };
        return decision.sandboxed
          ? depending(
              { ...decision, ...note },
              'whether the model asks to leave the sandbox, which needs a person',
            )
          : { ...decision, ...note };
      }
      case 'read': {
        const { access, because } = sandbox.accessTo(resolve(action.path, context));
        return access === 'deny'
          ? byGrant('deny', ...because)
          : untrusted
            ? byGrant('ask', untrusted)
            : byDefault('allow', 'the sandbox can read the whole disk');
      }
      case 'edit': {
        const { access, because, isProtected } = sandbox.accessTo(resolve(action.path, context));
        if (untrusted) return byGrant('ask', untrusted);
        if (access === 'write') {
          return {
            verdict: 'allow',
            because,
            builtIn: because.length > 0 ? undefined : 'the sandbox can write to the project',
          };
        }
        return settle(
          {
            verdict: 'ask',
            because,
            guarded: isProtected,
            builtIn: isProtected ? 'a protected folder' : 'the sandbox cannot write there',
          },
          'sandbox_approval',
        );
      }
      case 'fetch':
        return sandbox.network
          ? byGrant('allow', ...sandbox.network)
          : byDefault('deny', 'the sandbox has no network');
      case 'mcp':
        return settle(
          decideTool(
            grants,
            action.server,
            action.tool,
            approval?.value === 'never' && sandbox.isOff
              ? [approval, ...sandbox.because]
              : undefined,
          ),
        );
    }
  };
}

function prefixMatcher(
  rules: readonly Live<CodexRule>[],
  grants: readonly Grant[],
): (words: string[]) => Live<CodexRule>[] {
  const index = new PrefixIndex<Live<CodexRule>>();
  for (const grant of rules) {
    if (grant.rule.type !== 'prefix') continue;
    const { pattern } = grant.rule;
    const branch = pattern.findIndex((choices) => choices.length > 1);
    index.add(
      pattern
        .slice(0, branch < 0 ? undefined : branch)
        .join(' ')
        .toLowerCase(),
      grant,
    );
  }
  const executables = limitsOf(grants, 'host_executable');
  const lower = (words: readonly string[]): string[] => words.map((word) => word.toLowerCase());
  const find = (words: string[]): Live<CodexRule>[] =>
    index
      .find(words.join(' ').toLowerCase())
      .filter(
        ({ rule }) =>
          rule.type === 'prefix' &&
          (rule.anyCase
            ? matchesPattern(rule.pattern.map(lower), lower(words))
            : matchesPattern(rule.pattern, words)),
      );
  return (words) => {
    const [path = '', ...args] = words;
    const found = find(words);
    const name = basename(path);
    const known = executables.findLast(({ owner }) => owner === name);
    return found.length > 0 || name === path || (known && !known.members.includes(path))
      ? found
      : find([name, ...args]);
  };
}

function decideTool(
  all: readonly Grant<CodexRule>[],
  server: string,
  tool: string,
  unrestricted?: Grant[],
): Decision {
  const grants = all.filter(({ owner }) => owner === server);
  const entry = grants.findLast(
    (grant): grant is ServerGrant =>
      grant.role === 'server' && grant.node.get('enabled') !== undefined,
  );
  const modes = liveRules(grants).flatMap((grant) =>
    grant.rule.type === 'tool' ? { ...grant.rule, grant } : [],
  );
  const refusal =
    (entry?.server.disabled ? entry : undefined) ??
    modes.find((each) => each.mode === 'disabled' && each.tool === tool)?.grant ??
    limitsOf(grants, 'enabled_tools').find(({ members }) => !members.includes(tool));
  if (refusal) return byGrant('deny', refusal);
  const chosen =
    modes.findLast((each) => each.tool === tool) ??
    modes.findLast((each) => each.tool === undefined);
  if (chosen?.mode === 'approve') return byGrant('allow', chosen.grant);
  if (unrestricted) return byGrant('allow', ...unrestricted);
  const decision = chosen
    ? byGrant('ask', chosen.grant)
    : byDefault('ask', 'an MCP tool asks unless it is approved');
  return chosen?.mode === 'prompt'
    ? decision
    : depending(decision, "the tool's own read-only hint, with which it runs unasked");
}
