import { wordSet } from '../../base/collections.ts';
import { resolve } from '../../base/paths.ts';
import type { Action } from '../../model/action.ts';
import {
  type Context,
  type Decide,
  type Decision,
  byDefault,
  depending,
} from '../../model/agent.ts';
import type { Grant, Verdict } from '../../model/grant.ts';
import { parseUrl } from '../../model/targets.ts';
import { decideEdit, decideRead } from './files.ts';
import type { ClaudeRule } from './rules.ts';
import {
  type Session,
  askedInPlan,
  bypassed,
  disablesAuto,
  ruled,
  startSession,
  switchedOn,
} from './session.ts';
import { decideShell } from './shell.ts';

/** Some of the documentation sites that need no rule. */
const OPEN_HOSTS = wordSet(
  'code.claude.com platform.claude.com modelcontextprotocol.io docs.python.org developer.mozilla.org',
);

export function compile(grants: readonly Grant<ClaudeRule>[], context: Context): Decide {
  const session = startSession(grants, context);
  return (action) => settle(session, judge(session, action), action);
}

function judge(session: Session, action: Action): Decision {
  switch (action.kind) {
    case 'shell':
      return decideShell(session, action.command);
    case 'read':
      return decideRead(session, resolve(action.path, session.context));
    case 'edit':
      return decideEdit(session, resolve(action.path, session.context));
    case 'mcp':
      return decideTool(session, action.server, action.tool);
    case 'fetch':
      return decideFetch(session, action.url);
  }
}

function decideTool(session: Session, server: string, tool: string): Decision {
  const spelt = server.replace(/[^\w-]/g, '_');
  const byRule = (effect: Verdict): Decision | undefined =>
    ruled(effect, session.rules.forTool(effect, `mcp__${spelt}__${tool}`));
  return (
    byRule('deny') ??
    byRule('ask') ??
    askedInPlan(session) ??
    byRule('allow') ??
    withoutRule(session)
  );
}

function decideFetch(session: Session, url: string): Decision {
  const { rules } = session;
  const host = parseUrl(url)?.hostname.replace(/\.$/, '') ?? '';
  const byRule = (effect: Verdict): Decision | undefined =>
    ruled(effect, [...rules.forTool(effect, 'WebFetch'), ...rules.forHost(effect, host)]);

  const decision = byRule('deny') ?? byRule('ask') ?? byRule('allow') ?? withoutRule(session);
  if (decision.because.length === 0 && OPEN_HOSTS.has(host)) {
    return byDefault('allow', 'a documentation site that needs no rule');
  }
  return decision;
}

const withoutRule = (session: Session): Decision =>
  bypassed(session) ?? byDefault('ask', 'no rule allows it');

/** What becomes of a question, in a session where no person may be there to answer it. */
function settle(session: Session, decision: Decision, action: Action): Decision {
  if (decision.verdict !== 'ask') return decision;

  const refuser = refuserOf(session);
  if (refuser) return { ...decision, verdict: 'deny', because: [...decision.because, refuser] };
  if (decision.because.some(({ effect }) => effect === 'ask')) return decision;

  if (goesToClassifier(session, action)) {
    return depending(
      { ...decision, because: session.modeGrants, byModel: true },
      'the classifier of the auto mode, which answers in place of a person',
    );
  }
  if (session.modeGrants.length === 0 && !disablesAuto(session.switches)) {
    return depending(
      decision,
      'the mode: no file sets one, and a terminal starts in auto, where a classifier answers',
    );
  }
  return depending(decision, 'a launch flag such as --allowedTools or --permission-mode');
}

/** The setting that turns each question into a refusal. */
function refuserOf(session: Session): Grant | undefined {
  if (session.mode === 'dontAsk') return session.modeGrants[0];
  return switchedOn(session, 'permissions.denyInsteadOfPrompting');
}

/** In the plan mode, edits and MCP tools stay with the person. */
function goesToClassifier({ classifies, mode }: Session, { kind }: Action): boolean {
  if (!classifies) return false;
  return mode === 'auto' || (kind !== 'edit' && kind !== 'mcp');
}
