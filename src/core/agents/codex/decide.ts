import { isSamePath, resolve } from '../../base/paths.ts';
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
import type { Grant, ServerGrant, SwitchGrant } from '../../model/grant.ts';
import { type Live, limitsOf, liveRules, strongestSwitches, withoutReplaced } from '../merging.ts';
import { forcesRemoval, plainCommands } from './commands.ts';
import type { CodexRule } from './config.ts';
import { prefixMatcher } from './prefixes.ts';
import { Sandbox } from './sandbox.ts';
import { APPROVAL } from './switches.ts';

export const distrust = (grants: readonly Grant[], { folder }: Context): Grant | undefined =>
  grants.find((grant) => grant.key === 'projects.untrusted' && isSamePath(grant.folder, folder));

/** The merged settings that a session starts with. */
interface Session {
  grants: readonly Grant<CodexRule>[];
  sandbox: Sandbox;
  approval?: SwitchGrant;
  /** The mark of an untrusted project, which counts only where no approval policy is set. */
  untrusted?: Grant;
  /** A model answers in place of a person. */
  autoReviews: boolean;
  rulesFor(words: string[]): Live<CodexRule>[];
}

function startSession(all: readonly Grant<CodexRule>[], context: Context): Session {
  const grants = withoutReplaced(all, (key) => key !== 'host_executable');
  const rules = liveRules(grants);
  const switches = strongestSwitches(grants);
  const approval = switches.get(APPROVAL.key);
  return {
    grants,
    sandbox: new Sandbox(rules, switches, context),
    approval,
    untrusted: approval ? undefined : distrust(grants, context),
    autoReviews: switches.get('approvals_reviewer')?.value === 'auto_review',
    rulesFor: prefixMatcher(rules, grants),
  };
}

export function compile(grants: readonly Grant<CodexRule>[], context: Context): Decide {
  const session = startSession(grants, context);
  return (action) => {
    switch (action.kind) {
      case 'shell':
        return decideShell(session, action.command);
      case 'read':
        return decideRead(session, resolve(action.path, context));
      case 'edit':
        return decideEdit(session, resolve(action.path, context));
      case 'fetch':
        return decideFetch(session);
      case 'mcp':
        return settle(session, decideTool(session, action.server, action.tool));
    }
  };
}

/** A question is refused where the approval policy forbids that kind of question. */
function settle(
  { approval, autoReviews }: Session,
  decision: Decision,
  kind?: 'rules' | 'sandbox_approval',
): Decision {
  if (decision.verdict !== 'ask') return decision;

  const forbidsKind = kind !== undefined && approval?.node.get('granular', kind)?.value === false;
  if (approval && (approval.value === 'never' || forbidsKind)) {
    return { ...decision, verdict: 'deny', because: [...decision.because, approval] };
  }
  if (!autoReviews) return decision;
  return depending({ ...decision, byModel: true }, 'the model that answers in place of a person');
}

function decideShell(session: Session, line: string): Decision {
  const plain = plainCommands(line);
  const decisions = plain
    ? plain.map((words) => ({ ...decideCommand(session, words), part: words.join(' ') }))
    : [decideScript(session, line)];

  const decision = strictest(decisions) ?? byDefault('ask', 'there is no command');
  if (!decision.sandboxed) return decision;
  return depending(decision, 'whether the model asks to leave the sandbox, which needs a person');
}

/** A script that is not all plain words is one command to Codex: the shell that runs it. */
function decideScript(session: Session, script: string): Decision {
  const decision = decideCommand(session, ['/bin/bash', '-lc', script]);
  if (decision.because.some(({ role }) => role === 'rule')) return decision;

  const cause = decision.builtIn ?? 'no sandbox';
  return {
    ...decision,
    builtIn: `${cause}; the script is not all plain words, so rules for its commands miss`,
  };
}

function decideCommand(session: Session, words: string[]): Decision {
  const { sandbox, untrusted } = session;
  const byRule = strictest(session.rulesFor(words).map((grant) => byGrant(grant.effect, grant)));
  if (byRule?.verdict === 'allow') return { ...byRule, sandboxed: sandbox.hidesPaths };
  if (byRule) return settle(session, byRule, 'rules');
  if (forcesRemoval(words)) return settle(session, byGuard('ask', 'rm with -f always asks'));
  if (untrusted) return byGrant('ask', untrusted);
  return {
    verdict: 'allow',
    sandboxed: !sandbox.isOff,
    because: sandbox.because,
    builtIn: sandbox.isOff ? undefined : 'a command with no rule runs in the sandbox',
  };
}

function decideRead({ sandbox, untrusted }: Session, path: string): Decision {
  const { access, because } = sandbox.accessTo(path);
  if (access === 'deny') return byGrant('deny', ...because);
  if (untrusted) return byGrant('ask', untrusted);
  return byDefault('allow', 'the sandbox can read the whole disk');
}

function decideEdit(session: Session, path: string): Decision {
  if (session.untrusted) return byGrant('ask', session.untrusted);

  const { access, because, isProtected } = session.sandbox.accessTo(path);
  if (access === 'write') {
    const builtIn = because.length > 0 ? undefined : 'the sandbox can write to the project';
    return { verdict: 'allow', because, builtIn };
  }
  const builtIn = isProtected ? 'a protected folder' : 'the sandbox cannot write there';
  const question: Decision = { verdict: 'ask', because, guarded: isProtected, builtIn };
  return settle(session, question, 'sandbox_approval');
}

function decideFetch({ sandbox }: Session): Decision {
  if (sandbox.network) return byGrant('allow', ...sandbox.network);
  return byDefault('deny', 'the sandbox has no network');
}

function decideTool(
  { grants, approval, sandbox }: Session,
  server: string,
  tool: string,
): Decision {
  const own = grants.filter(({ owner }) => owner === server);
  const modes = liveRules(own).flatMap((grant) =>
    grant.rule.type === 'tool' ? { ...grant.rule, grant } : [],
  );
  const refusal =
    disabledServer(own) ??
    modes.find((each) => each.mode === 'disabled' && each.tool === tool)?.grant ??
    limitsOf(own, 'enabled_tools').find(({ members }) => !members.includes(tool));
  if (refusal) return byGrant('deny', refusal);

  const chosen =
    modes.findLast((each) => each.tool === tool) ??
    modes.findLast((each) => each.tool === undefined);
  if (chosen?.mode === 'approve') return byGrant('allow', chosen.grant);
  if (approval?.value === 'never' && sandbox.isOff) {
    return byGrant('allow', approval, ...sandbox.because);
  }
  if (chosen?.mode === 'prompt') return byGrant('ask', chosen.grant);

  const question = chosen
    ? byGrant('ask', chosen.grant)
    : byDefault('ask', 'an MCP tool asks unless it is approved');
  return depending(question, "the tool's own read-only hint, with which it runs unasked");
}

/** The strongest table that says whether the server is enabled, if it says no. */
function disabledServer(grants: readonly Grant[]): Grant | undefined {
  const entry = grants.findLast(
    (grant): grant is ServerGrant =>
      grant.role === 'server' && grant.node.get('enabled') !== undefined,
  );
  return entry?.server.disabled ? entry : undefined;
}
