// Finds the prefix rules that match a command.
import { basename } from '../../base/paths.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import type { Grant } from '../../model/grant.ts';
import { type Live, limitsOf } from '../merging.ts';
import type { CodexRule } from './config.ts';

type Rule = Live<CodexRule>;

export const matchesPattern = (pattern: readonly string[][], words: readonly string[]): boolean =>
  pattern.every((choices, index) => index < words.length && choices.includes(words[index] ?? ''));

const lower = (words: readonly string[]): string[] => words.map((word) => word.toLowerCase());

function matches({ rule }: Rule, words: readonly string[]): boolean {
  if (rule.type !== 'prefix') return false;
  if (rule.anyCase) return matchesPattern(rule.pattern.map(lower), lower(words));
  return matchesPattern(rule.pattern, words);
}

/** Each rule goes under its words before the first choice. */
function indexOf(rules: readonly Rule[]): PrefixIndex<Rule> {
  const index = new PrefixIndex<Rule>();
  for (const grant of rules) {
    if (grant.rule.type !== 'prefix') continue;
    const { pattern } = grant.rule;
    const branch = pattern.findIndex((choices) => choices.length > 1);
    const head = branch < 0 ? pattern : pattern.slice(0, branch);
    index.add(head.join(' ').toLowerCase(), grant);
  }
  return index;
}

export function prefixMatcher(
  rules: readonly Rule[],
  grants: readonly Grant[],
): (words: string[]) => Rule[] {
  const index = indexOf(rules);
  const executables = limitsOf(grants, 'host_executable');
  const find = (words: string[]): Rule[] =>
    index.find(words.join(' ').toLowerCase()).filter((rule) => matches(rule, words));

  return (words) => {
    const [path = '', ...args] = words;
    const found = find(words);
    const name = basename(path);
    if (found.length > 0 || name === path) return found;

    // A path counts as its program's name, unless host_executable lists other paths for that name.
    const known = executables.findLast(({ owner }) => owner === name);
    if (known && !known.members.includes(path)) return [];
    return find([name, ...args]);
  };
}
