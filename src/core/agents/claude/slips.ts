import type { Context } from '../../model/agent.ts';
import type { Grant, ProgramGrant, RuleGrant, SwitchGrant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import type { ClaudeRule } from './rules.ts';

/** A path that starts with a folder at the root of a usual disk. */
const LOOKS_ABSOLUTE =
  /^\/(home|Users|etc|root|var|tmp|private|opt|usr|mnt|srv|proc|dev|Volumes)(\/|$)/;

/** A rule for curl or wget with any arguments. */
const ANY_DOWNLOAD = /^Bash\((curl|wget)[ :]\*\)$/;
/** An Edit rule for a folder that Claude Code protects. */
const PROTECTED_EDIT = /^Edit\((\.?\/)?\.(claude|git|vscode|husky)\/(?!worktrees)/;
/** `Bash(/npm/)`, `Bash(npm.*)` or `Bash(ls|cat)`. */
const REGEX_RULE = /^Bash\((\/.*\/|[\w -]+\.\*|\w+(\|\w+)+)\)$/;
/** A last argument such as `file.*`, which is a glob. */
const ENDS_IN_GLOB = / \S*\.\*\)$/;
/** The hook events whose matcher names a tool. */
const TOOL_EVENT = /ToolUse|PermissionRequest/;
/** A tool's name in lower case, or a permission rule in place of a name. */
const WRONG_MATCHER = /^(bash|edit|write|read)(\||$)|^\w+\(.*[ :*].*\)$/;

type Placed = Slip & { source: Source };

export function slips(grants: readonly Grant<ClaudeRule>[], { home }: Context): Placed[] {
  const fetcher = grants.find(({ effect, text }) => effect === 'allow' && ANY_DOWNLOAD.test(text));
  return grants.map((grant) => slipIn(grant, home, fetcher)).filter((found) => found !== undefined);
}

function slipIn(grant: Grant<ClaudeRule>, home: string, fetcher?: Grant): Placed | undefined {
  switch (grant.role) {
    case 'rule':
      return (
        leadingSlash(grant, home) ??
        protectedEdit(grant) ??
        regexRule(grant) ??
        bypassedHost(grant, fetcher)
      );
    case 'program':
      return asyncHook(grant) ?? wrongMatcher(grant);
    case 'switch':
      return hooksOff(grant);
    default:
      return undefined;
  }
}

function slip({ source, span, text, effect }: Grant, detail: string, safer?: string): Placed {
  return { source, span, title: text, risk: effect === 'allow' ? 'low' : 'medium', detail, safer };
}

function leadingSlash(grant: RuleGrant<ClaudeRule>, home: string): Placed | undefined {
  const { rule, source, text, effect } = grant;
  if (rule?.type !== 'path') return undefined;

  const path = text.slice(`${rule.tool}(`.length, -1);
  if (LOOKS_ABSOLUTE.test(path) || path.startsWith(`${home}/`)) {
    const anchor = inProject(source) ? 'the project' : 'the folder of this file';
    return slip(
      grant,
      `one leading slash means ${anchor}, not the root of the disk`,
      `write ${rule.tool}(/${path})`,
    );
  }
  if (/^\/[^/]/.test(path) && source.scope === 'user' && effect !== 'allow') {
    return slip(
      grant,
      'in this file one leading slash means ~/.claude, not the project',
      `write ${rule.tool}(.${path})`,
    );
  }
  return undefined;
}

function protectedEdit(grant: RuleGrant): Placed | undefined {
  if (grant.effect !== 'allow' || !PROTECTED_EDIT.test(grant.text)) return undefined;
  return slip(grant, 'an edit of a protected path asks, whatever rules allow', 'remove it');
}

function regexRule(grant: RuleGrant<ClaudeRule>): Placed | undefined {
  if (grant.rule?.type !== 'shell') return undefined;
  if (!REGEX_RULE.test(grant.text) || ENDS_IN_GLOB.test(grant.text)) return undefined;
  return slip(
    grant,
    'rules are not regexes: only * is special',
    'write one rule for each command, with * as the wildcard',
  );
}

function bypassedHost(grant: RuleGrant<ClaudeRule>, fetcher?: Grant): Placed | undefined {
  if (!fetcher || grant.effect !== 'deny' || grant.rule?.type !== 'host') return undefined;
  const detail = `this binds the WebFetch tool only, and ${fetcher.text} lets a command reach the same host`;
  return { ...slip(grant, detail, `narrow ${fetcher.text}`), risk: 'low' };
}

const runsBeforeCall = ({ key }: ProgramGrant): boolean => key.startsWith('PreToolUse');

function asyncHook(grant: ProgramGrant): Placed | undefined {
  if (!runsBeforeCall(grant) || grant.node.parent?.get('async')?.value !== true) return undefined;
  return { ...slip(grant, 'an async hook cannot stop a call'), risk: 'low' };
}

function wrongMatcher(grant: ProgramGrant): Placed | undefined {
  if (!TOOL_EVENT.test(grant.trigger)) return undefined;
  const hook = grant.node.parent;
  const group = hook?.parent?.parent;
  const matcher = group?.get('matcher');
  if (!matcher?.string || !WRONG_MATCHER.test(matcher.string)) return undefined;

  return {
    source: grant.source,
    span: matcher.label,
    risk: runsBeforeCall(grant) ? 'medium' : 'low',
    title: `matcher: ${matcher.string}`,
    detail: 'a matcher is compared with the exact tool name, so this hook never runs',
    safer: 'name the tool, as in Bash, and put a pattern in "if"',
  };
}

function hooksOff(grant: SwitchGrant): Placed | undefined {
  if (grant.key !== 'disableAllHooks' || grant.value !== true) return undefined;
  if (!inProject(grant.source)) return undefined;
  return slip(
    grant,
    "this also switches off the user's own hooks, and whatever they guard",
    'remove the hooks that you do not want one by one',
  );
}
