import type { Context } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import type { ClaudeRule } from './rules.ts';

const LOOKS_ABSOLUTE =
  /^\/(home|Users|etc|root|var|tmp|private|opt|usr|mnt|srv|proc|dev|Volumes)(\/|$)/;

export function slips(
  grants: readonly Grant<ClaudeRule>[],
  { home }: Context,
): (Slip & { source: Source })[] {
  const fetcher = grants.find(
    ({ effect, text }) => effect === 'allow' && /^Bash\((curl|wget)[ :]\*\)$/.test(text),
  );
  return grants.flatMap((grant) => {
    const { source, span, text, effect } = grant;
    const slip = (detail: string, safer: string): (Slip & { source: Source })[] => [
      { source, span, title: text, risk: effect === 'allow' ? 'low' : 'medium', detail, safer },
    ];
    if (grant.role === 'rule' && grant.rule?.type === 'path') {
      const path = text.slice('Read('.length, -1);
      if (LOOKS_ABSOLUTE.test(path) || path.startsWith(`${home}/`)) {
        return slip(
          `one leading slash means ${inProject(source) ? 'the project' : 'the folder of this file'}, not the root of the disk`,
          `write ${grant.rule.tool}(/${path})`,
        );
      }
      if (/^\/[^/]/.test(path) && source.scope === 'user' && effect !== 'allow') {
        return slip(
          'in this file one leading slash means ~/.claude, not the project',
          `write ${grant.rule.tool}(.${path})`,
        );
      }
    }
    if (
      grant.role === 'rule' &&
      effect === 'allow' &&
      /^Edit\((\.?\/)?\.(claude|git|vscode|husky)\/(?!worktrees)/.test(text)
    ) {
      return slip('an edit of a protected path asks, whatever rules allow', 'remove it');
    }
    if (
      grant.role === 'rule' &&
      grant.rule?.type === 'shell' &&
      /^Bash\((\/.*\/|[\w -]+\.\*|\w+(\|\w+)+)\)$/.test(text) &&
      !/ \S*\.\*\)$/.test(text)
    ) {
      return slip(
        'rules are not regexes: only * is special',
        'write one rule for each command, with * as the wildcard',
      );
    }
    if (grant.role === 'rule' && effect === 'deny' && grant.rule?.type === 'host' && fetcher) {
      return [
        {
          source,
          span,
          title: text,
          risk: 'low',
          detail: `this binds the WebFetch tool only, and ${fetcher.text} lets a command reach the same host`,
          safer: `narrow ${fetcher.text}`,
        },
      ];
    }
    if (
      grant.role === 'program' &&
      grant.key.startsWith('PreToolUse') &&
      grant.node.parent?.get('async')?.value === true
    ) {
      return [
        { source, span, title: text, risk: 'low', detail: 'an async hook cannot stop a call' },
      ];
    }
    if (
      grant.role === 'switch' &&
      grant.key === 'disableAllHooks' &&
      grant.value === true &&
      inProject(source)
    ) {
      return slip(
        "this also switches off the user's own hooks, and whatever they guard",
        'remove the hooks that you do not want one by one',
      );
    }
    const matcher =
      grant.role === 'program' && /ToolUse|PermissionRequest/.test(grant.trigger)
        ? grant.node.parent?.parent?.parent?.get('matcher')
        : undefined;
    if (
      matcher?.string &&
      /^(bash|edit|write|read)(\||$)|^\w+\(.*[ :*].*\)$/.test(matcher.string)
    ) {
      const risk = grant.key.startsWith('PreToolUse') ? 'medium' : 'low';
      return [
        {
          source,
          span: matcher.label,
          risk,
          title: `matcher: ${matcher.string}`,
          detail: 'a matcher is compared with the exact tool name, so this hook never runs',
          safer: 'name the tool, as in Bash, and put a pattern in "if"',
        },
      ];
    }
    return [];
  });
}
