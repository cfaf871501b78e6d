import { isAbsolute } from '../../base/paths.ts';
import { type Action, shell } from '../../model/action.ts';
import type { Grant } from '../../model/grant.ts';
import {
  type CommandUse,
  type FileUse,
  type GuardOrder,
  type GuardRule,
  type Protector,
  type Use,
  commandsAmong,
  exampleOf,
} from '../../model/protector.ts';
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

/** One of its samples has each wildcard filled, which no narrower guard matches. */
function bash(verdict: Verdict, pattern: string, example: Action): GuardRule {
  const filled = pattern.replace(/\*+/g, 'more').replace(/^(\w+)more /, '$1 -more ');
  return guard(verdict, `Bash(${pattern})`, [example, shell(filled)]);
}

function commandRule(use: CommandUse, all: readonly Use[], verdict: Verdict): GuardRule {
  const { program, subcommand, mark, option, harmless } = use;
  const example = exampleOf(use);
  const stem = `${program} ${subcommand}`.trim();
  const afterOptions = `${program} ${option?.charAt(0)}* ${subcommand}*`;

  // Each mark again after options would double the rules.
  if (option && harmless) return { ...bash('ask', afterOptions, example), harmless };
  if (mark !== undefined) return markRule(use, verdict);
  if (use.isRare && hasBothSpellings(use, all)) {
    return bash(
      verdict,
      `${program}* ${subcommand}${use.example.endsWith(subcommand) ? '' : ' '}*`,
      example,
    );
  }
  if (option) return bash(verdict, afterOptions, example);
  return bash(verdict, `${stem} *`, example);
}

const hasBothSpellings = ({ program, subcommand }: CommandUse, all: readonly Use[]): boolean =>
  commandsAmong(all).some(
    (other) => other.option && other.program === program && other.subcommand === subcommand,
  );

/** `*` spans spaces too, so `git push* -f*` finds the flag right after `push` or anywhere later. */
function markRule(use: CommandUse, verdict: Verdict): GuardRule {
  const { program, subcommand, mark, isInText } = use;
  const stem = `${program} ${subcommand}`.trim();
  // A rule that ends in `:*` would be read as the older spelling of a prefix.
  const end = mark?.endsWith(':') ? '**' : '*';
  const pattern = isInText ? `${stem} *${mark}*` : `${stem}* ${mark}${end}`;
  return guard(verdict, `Bash(${pattern})`, [exampleOf(use), shell(`${stem} more ${mark}more`)]);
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
  return namingPatterns(named).map((pattern) =>
    guard('ask', `Bash(${pattern})`, [
      shell(pattern.replace(/^\*/, 'cat -n').replaceAll('*', 'more').replace('-n/', 'api/')),
    ]),
  );
}

/** A bare `.env` must be a whole name, or the rule would ask about every `process.env`. */
function namingPatterns(named: string): string[] {
  if (/[*/]/.test(named)) return [`*${named}*`.replace(/\*+/g, '*')];
  return [`* ${named}`, `* ${named} *`, `*/${named}`, `*/${named} *`];
}

/** A lone name counts at any depth, and one leading slash would mean the project. */
function pathOf(glob: string): string {
  if (isAbsolute(glob)) return `/${glob}`;
  if (/^\*\*\/[^/]+$/.test(glob)) return glob.slice('**/'.length);
  return /^(~|\*\*\/)/.test(glob) ? glob : `./${glob}`;
}
