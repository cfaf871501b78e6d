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
import { type Session, byMode, ruled, startSession, switchedOn } from './session.ts';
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
  const { rules, context, mode } = session;
  const byRules = (find: (effect: Verdict) => Grant[], planAsks: boolean): Decision =>
    ruled('deny', find('deny')) ??
    ruled('ask', find('ask')) ??
    (mode === 'plan' && planAsks ? byMode(session, 'ask') : ruled('allow', find('allow'))) ??
    (mode === 'bypassPermissions'
      ? byMode(session, 'allow')
      : byDefault('ask', 'no rule allows it'));

  switch (action.kind) {
    case 'shell':
      return decideShell(session, action.command);
    case 'read':
      return decideRead(session, resolve(action.path, context));
    case 'edit':
      return decideEdit(session, resolve(action.path, context));
    case 'mcp':
      return byRules(
        (effect) =>
          rules.forTool(effect, `mcp__${action.server.replace(/[^\w-]/g, '_')}__${action.tool}`),
        true,
      );
    case 'fetch': {
      const host = parseUrl(action.url)?.hostname.replace(/\.$/, '') ?? '';
      const decision = byRules(
        (effect) => [...rules.forTool(effect, 'WebFetch'), ...rules.forHost(effect, host)],
        false,
      );
      return decision.because.length === 0 && OPEN_HOSTS.has(host)
        ? byDefault('allow', 'a documentation site that needs no rule')
        : decision;
    }
  }
}

/** What becomes of a question, in a session where no person may be there to answer it. */
function settle(session: Session, decision: Decision, { kind }: Action): Decision {
  if (decision.verdict !== 'ask') return decision;
  const refuser =
    session.mode === 'dontAsk'
      ? session.modeGrants[0]
      : switchedOn(session, 'permissions.denyInsteadOfPrompting');
  if (refuser) return { ...decision, verdict: 'deny', because: [...decision.because, refuser] };
  if (decision.because.some(({ effect }) => effect === 'ask')) return decision;
  const classifies =
    session.classifies && (session.mode === 'auto' || (kind !== 'edit' && kind !== 'mcp'));
  if (classifies) {
    return depending(
      { ...decision, because: session.modeGrants },
      'the classifier of the auto mode, which answers in place of a person',
    );
  }
  const startsInAuto =
    session.modeGrants.length === 0 &&
    session.switches.get('permissions.disableAutoMode')?.value !== 'disable';
  return depending(
    decision,
    startsInAuto
      ? 'the mode: no file sets one, and a terminal starts in auto, where a classifier answers'
      : 'a launch flag such as --allowedTools or --permission-mode',
  );
}
