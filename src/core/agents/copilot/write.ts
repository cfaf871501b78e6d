import type { RuleGrant } from '../../model/grant.ts';
import { type Entry, type Pattern, type RuleWriter, prefixesIn } from '../../model/writer.ts';

export const writer: RuleWriter = {
  allows(patterns, replaced) {
    if (replaced.category !== 'terminal') {
      return patterns.flatMap((each) => entryFor(each, replaced));
    }
    // The reader finds dead an entry that is longer or shorter than what Copilot CLI compares.
    return prefixesIn(patterns).map((words) => ({ value: words.join(' ') }));
  },

  // It stores no rule that asks or refuses.
  guards: () => [],
};

function entryFor(pattern: Pattern, { category, key }: RuleGrant): Entry[] {
  if (pattern.kind === 'mcp' && category === 'mcp') {
    return [{ value: { kind: 'mcp', serverName: pattern.server, toolName: pattern.tool } }];
  }
  if (pattern.kind === 'fetch' && key === 'allowedUrls') return [{ value: pattern.host }];
  return [];
}
