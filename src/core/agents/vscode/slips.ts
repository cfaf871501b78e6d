import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import { erasureOf } from './auto-approve.ts';
import type { Table } from './keys.ts';
import type { VscodeRule } from './settings.ts';

type PlacedSlip = Slip & { source: Source };

interface Trap {
  table: Table;
  key: RegExp;
  detail: string;
  allowsOnly?: boolean;
  /** It is no trap with `matchCommandLine`. */
  partsOnly?: boolean;
}

/** Keys that look right and never take effect. */
const TRAPS: Trap[] = [
  {
    table: 'terminal',
    // An operator before any quote.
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
    // A path outside the workspace, a JSON file in .vscode, or anything in .github/hooks.
    key: /^[/~]|(^|\/)\.vscode\/[^/]*\.json$|\.github\/hooks\//,
    allowsOnly: true,
    detail: "an edit outside the workspace, of the editor's settings or of a hook always asks",
  },
];

export function slips(grants: readonly Grant<VscodeRule>[]): PlacedSlip[] {
  const usersGuards = new Set(
    grants
      .filter(({ effect, source }) => effect === 'ask' && !inProject(source))
      .map((grant) => slotOf(grant)?.id),
  );
  return grants.flatMap((grant) => overrideOfUser(grant, usersGuards) ?? trapIn(grant) ?? []);
}

/** The key that a grant sets or removes. `id` tells it from the same key in another table. */
function slotOf(grant: Grant<VscodeRule>): { id: string; key: string } | undefined {
  const slot = (table: Table, key?: string): ReturnType<typeof slotOf> =>
    key ? { id: `${table} ${key}`, key } : undefined;
  if (grant.role === 'rule' && grant.rule?.type === 'key') {
    return slot(grant.rule.table, grant.rule.key);
  }
  const erased = erasureOf(grant);
  return erased?.erasure === 'removed' ? slot(erased.table, grant.owner) : undefined;
}

/** A project's setting that takes away a guard of the user's own. */
function overrideOfUser(
  grant: Grant<VscodeRule>,
  usersGuards: ReadonlySet<string | undefined>,
): PlacedSlip | undefined {
  const { source, span } = grant;
  if (!inProject(source)) return undefined;

  const slot = slotOf(grant);
  if (slot && grant.effect !== 'ask' && usersGuards.has(slot.id)) {
    const detail = "this replaces the user's own rule for the same key, which made Copilot ask";
    return { source, span, title: slot.key, risk: 'medium', detail, safer: 'remove it' };
  }
  if (grant.role === 'switch' && grant.key === 'chat.useHooks' && grant.value === false) {
    const detail = "this also switches off the user's own hooks, and whatever they guard";
    return { source, span, title: grant.text, risk: 'medium', detail, safer: 'remove it' };
  }
  return undefined;
}

function trapIn(grant: Grant<VscodeRule>): PlacedSlip | undefined {
  if (grant.role !== 'rule' || grant.inexact || grant.dead) return undefined;
  const { rule, effect, source, span } = grant;
  if (rule?.type !== 'key') return undefined;

  const trap = TRAPS.find(({ table, key, allowsOnly, partsOnly }) => {
    if (allowsOnly && effect !== 'allow') return false;
    if (partsOnly && rule.wholeLine) return false;
    return table === rule.table && key.test(rule.key);
  });
  if (!trap) return undefined;

  const risk = effect === 'allow' ? 'low' : 'medium';
  return { source, span, title: rule.key, risk, detail: trap.detail };
}
