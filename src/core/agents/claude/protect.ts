import { isAbsolute } from '../../base/paths.ts';
import type { Action } from '../../model/action.ts';
import type { Grant } from '../../model/grant.ts';
import {
  type CommandUse,
  type FileUse,
  type GuardOrder,
  type GuardRule,
  type Protector,
  type Use,
  exampleOf,
} from '../../model/protector.ts';
import { commandWildcard, namingWildcards } from '../guard-wildcards.ts';
import { home } from './profile.ts';
import type { ClaudeRule } from './rules.ts';
import { disablesAuto, startSession } from './session.ts';

type Verdict = GuardOrder['verdict'];

export const protector: Protector = {
  file: (scope, machine) => `${scope === 'user' ? home(machine) : '.claude'}/settings.json`,
  rules: (uses, { verdict }) =>
    uses.flatMap((use) =>
      use.kind === 'shell' ? commandRule(use, uses, verdict) : fileRules(use, verdict),
    ),
  refuses: () => true,
  limit: () => 'its rules compare text, and no list of them has every spelling',
  proviso({ grants, context }) {
    const { modeGrants, switches } = startSession(grants as Grant<ClaudeRule>[], context);
    if (modeGrants.length > 0 || disablesAuto(switches)) return undefined;
    return 'The table takes Claude Code to ask you. With no permissions.defaultMode, a terminal starts in auto, where a classifier answers for what no guard names.';
  },
};

function guard(verdict: Verdict, value: string, samples: Action[]): GuardRule {
  return { keys: ['permissions', verdict], appends: true, value, verdict, samples };
}

function commandRule(use: CommandUse, all: readonly Use[], verdict: Verdict): GuardRule {
  const { pattern, samples, harmless } = commandWildcard(use, all);
  // A rule that ends in `:*` would be read as the older spelling of a prefix.
  const rule = `Bash(${pattern.replace(/:\*$/, ':**')})`;
  return { ...guard(harmless === undefined ? verdict : 'ask', rule, samples), harmless };
}

function fileRules(use: FileUse, verdict: Verdict): GuardRule[] {
  const { kind, glob, named } = use;
  if (named === undefined) {
    return [
      guard(verdict, `${kind === 'read' ? 'Read' : 'Edit'}(${pathOf(glob)})`, [exampleOf(use)]),
    ];
  }
  // A Read rule that refuses binds `cat` and its like too. One that asks does not.
  if (verdict === 'deny') return [];
  return namingWildcards(named).map(({ pattern, samples }) =>
    guard('ask', `Bash(${pattern})`, samples),
  );
}

/** A lone name counts at any depth, and one leading slash would mean the project. */
function pathOf(glob: string): string {
  if (isAbsolute(glob)) return `/${glob}`;
  if (/^\*\*\/[^/]+$/.test(glob)) return glob.slice('**/'.length);
  return /^(~|\*\*\/)/.test(glob) ? glob : `./${glob}`;
}
