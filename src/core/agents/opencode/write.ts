import type { Addition } from '../../formats/tree.ts';
import type { RuleGrant, Verdict } from '../../model/grant.ts';
import type { Exception, Pattern, RuleWriter, Sibling } from '../../model/writer.ts';
import { EVERY_AGENT, type Slot, slotOf } from './slot.ts';

type Rule = [pattern: string, verdict: Verdict];

const slotIn = ({ node, source }: RuleGrant): Slot => slotOf(node, source);

/** Only rules for commands are narrowed: a URL takes no pattern, and edits need none. */
export const writer: RuleWriter = {
  allows: (patterns, replaced) => inPlaceOf(replaced, allowing(patterns)),

  // The last match wins, so a guard follows the allows, and stays before the rules that were there.
  guards(exception, replaced) {
    const isInTable = slotIn(replaced).pattern !== undefined;
    const { node } = replaced;
    const siblings = node.parent?.children ?? [];
    const before = isInTable ? siblings[siblings.indexOf(node) + 1]?.key : undefined;
    return guardKeys(exception).map((key): Addition => ({
      keys: ['permission', 'bash', key],
      value: 'ask',
      before,
    }));
  },

  replacement(patterns, replaced) {
    const { pattern = '*' } = slotIn(replaced);
    const question: Rule[] = replaced.toAsk === undefined ? [] : [[pattern, 'ask']];
    return inPlaceOf(replaced, [...question, ...allowing(patterns)]);
  },

  whyKept: (grant) => (grant.role === 'rule' ? whyKept(grant) : undefined),
};

function whyKept(grant: RuleGrant): string | undefined {
  if (grant.persona !== EVERY_AGENT) return "It is one agent's own rule. Revoke it, or edit it.";
  const { table, tool, pattern } = slotIn(grant);
  if (table === 'permission' && tool === 'bash') return undefined;

  const hasOwnKey = grant.source.root?.get('permission', 'bash') !== undefined;
  const isForAllTools = table === 'permission' && tool === '*' && pattern === undefined;
  if (isForAllTools && !hasOwnKey) return undefined;
  return "Of opencode's rules, only those for commands have a narrower form. Revoke it.";
}

/** Members of the table that the grant is in, or a table of commands for its lone verdict. */
function inPlaceOf(replaced: RuleGrant, rules: readonly Rule[]): Sibling[] {
  if (rules.length === 0 || whyKept(replaced)) return [];
  if (slotIn(replaced).pattern !== undefined) {
    return rules.map(([key, value]) => ({ key, value }));
  }
  const bash = Object.fromEntries(rules);
  const isWholeSetting = replaced.node.path.length === 1;
  return [isWholeSetting ? { key: 'permission', value: { bash } } : { key: 'bash', value: bash }];
}

const allowing = (patterns: readonly Pattern[]): Rule[] =>
  patterns.flatMap((pattern) => keyFor(pattern) ?? []).map((key) => [key, 'allow']);

function keyFor(pattern: Pattern): string | undefined {
  if (pattern.kind !== 'shell') return undefined;
  const command = pattern.words.join(' ');
  if (/[*?]/.test(command)) return undefined;
  return command + { nothing: '', arguments: ' *', anything: '*' }[pattern.then];
}

/** `*` spans spaces too, so `git push* -f*` finds the flag right after `push` or anywhere later. */
function guardKeys(exception: Exception): string[] {
  const { words, flags = [], joined = [], operandMarks = [], subcommands = [] } = exception;
  const stem = words.join(' ');
  return [
    ...[...flags, ...joined, ...operandMarks].map((start) => `${stem}* ${start}*`),
    ...subcommands.map((name) => `${stem} ${name} *`),
  ];
}
