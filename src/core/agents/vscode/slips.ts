import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import type { Table } from './keys.ts';
import { TABLES, type VscodeRule } from './settings.ts';

/** Keys that look right and never take effect. */
const TRAPS: {
  table: Table;
  key: RegExp;
  detail: string;
  allowsOnly?: boolean;
  partsOnly?: boolean;
}[] = [
  {
    table: 'terminal',
    key: /^[^"']*(\||&&|;)/,
    partsOnly: true,
    detail:
      'a line is split into its commands before keys are tried, so this needs "matchCommandLine": true',
  },
  {
    table: 'terminal',
    key: /^\w+=/,
    allowsOnly: true,
    detail: 'a command that sets a variable always asks',
  },
  {
    table: 'terminal',
    key: /^(export|unset)\b/,
    partsOnly: true,
    detail: 'VS Code does not count this as a command',
  },
  {
    table: 'terminal',
    key: /[^\w\s/\\]$/,
    detail:
      'a key that ends in a symbol does not match itself, only longer text: write it as a /regex/',
  },
  {
    table: 'edit',
    key: /^[/~]|(^|\/)\.vscode\/[^/]*\.json$|\.github\/hooks\//,
    allowsOnly: true,
    detail: "an edit outside the workspace, of the editor's settings or of a hook always asks",
  },
];

export function slips(grants: readonly Grant<VscodeRule>[]): (Slip & { source: Source })[] {
  const nameOf = (grant: Grant<VscodeRule>): string | undefined => {
    const key =
      grant.role === 'rule' && grant.rule?.type === 'key'
        ? grant.rule.key
        : grant.key.endsWith(' removed')
          ? grant.owner
          : undefined;
    return key && `${TABLES[grant.key.split(' ')[0] ?? '']} ${key}`;
  };
  const usersGuards = new Set(
    grants.filter(({ effect, source }) => effect === 'ask' && !inProject(source)).map(nameOf),
  );
  return grants.flatMap((grant) => {
    const { source, span } = grant;
    const name = nameOf(grant);
    const title = name?.replace(/^\w+ /, '') ?? grant.text;
    if (inProject(source) && name && grant.effect !== 'ask' && usersGuards.has(name)) {
      return {
        source,
        span,
        title,
        risk: 'medium',
        detail: "this replaces the user's own rule for the same key, which made Copilot ask",
        safer: 'remove it',
      } as const;
    }
    if (
      inProject(source) &&
      grant.role === 'switch' &&
      grant.key === 'chat.useHooks' &&
      grant.value === false
    ) {
      return {
        source,
        span,
        title,
        risk: 'medium',
        detail: "this also switches off the user's own hooks, and whatever they guard",
        safer: 'remove it',
      } as const;
    }
    const rule =
      grant.role === 'rule' && grant.rule?.type === 'key' && !grant.inexact && !grant.dead
        ? grant.rule
        : undefined;
    const trap =
      rule &&
      TRAPS.find(
        ({ table, key, allowsOnly, partsOnly }) =>
          table === rule.table &&
          key.test(rule.key) &&
          !(allowsOnly && grant.effect !== 'allow') &&
          !(partsOnly && rule.wholeLine),
      );
    return trap
      ? ({
          source,
          span,
          title,
          risk: grant.effect === 'allow' ? 'low' : 'medium',
          detail: trap.detail,
        } as const)
      : [];
  });
}
