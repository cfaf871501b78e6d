import type { Plain } from '../../formats/tree.ts';
import type { RuleGrant } from '../../model/grant.ts';
import {
  type Entry,
  type Pattern,
  type RuleWriter,
  isByPrefix,
  prefixesIn,
} from '../../model/writer.ts';

const prefixRule = (pattern: Plain[], decision: string): Record<string, Plain> => ({
  function: 'prefix_rule',
  pattern,
  decision,
});

export const writer: RuleWriter = {
  allows(patterns, replaced) {
    if (replaced.key === 'approval_mode') {
      return patterns.flatMap((each) => approval(each, replaced));
    }
    if (replaced.key !== 'prefix_rule') return [];

    const justification = replaced.node.get('justification')?.string;
    return prefixesIn(patterns).map((words) => {
      const value = prefixRule([...words], 'allow');
      if (justification) value.justification = justification;
      return { value };
    });
  },

  guards(exception, replaced) {
    // A pattern is a prefix, and so cannot find a flag that comes after other arguments.
    if (replaced.key !== 'prefix_rule' || !isByPrefix(exception)) return [];
    const pattern = [...exception.words, [...(exception.subcommands ?? [])]];
    return [{ keys: ['calls'], appends: true, value: prefixRule(pattern, 'prompt') }];
  },
};

function approval(pattern: Pattern, { owner }: RuleGrant): Entry[] {
  if (pattern.kind !== 'mcp' || pattern.server !== owner) return [];
  const keys = ['mcp_servers', pattern.server, 'tools', pattern.tool, 'approval_mode'];
  return [{ keys, value: 'approve' }];
}
