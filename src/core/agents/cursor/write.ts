import type { Pattern, RuleWriter } from '../../model/writer.ts';
import { CLI_LISTS } from './read.ts';

export const writer: RuleWriter = {
  allows: (patterns, { key }) =>
    patterns.flatMap((pattern) => entryFor(pattern, key) ?? []).map((value) => ({ value })),

  // The editor's files have no guards, and the CLI's can only refuse.
  guards: () => [],
};

function entryFor(pattern: Pattern, list: string): string | undefined {
  if (list === CLI_LISTS.allow) return cliEntry(pattern);
  if (list === 'terminalAllowlist' && pattern.kind === 'shell') return wordsOf(pattern);
  if (list === 'mcpAllowlist' && pattern.kind === 'mcp') return `${pattern.server}:${pattern.tool}`;
  return undefined;
}

/** An entry always takes more arguments, and a colon in its first word would start a pattern. */
function wordsOf({ words, then }: Extract<Pattern, { kind: 'shell' }>): string | undefined {
  return then === 'arguments' && !words[0]?.includes(':') ? words.join(' ') : undefined;
}

function cliEntry(pattern: Pattern): string | undefined {
  switch (pattern.kind) {
    case 'shell': {
      const words = wordsOf(pattern);
      return words && `Shell(${words})`;
    }
    case 'fetch':
      return `WebFetch(${pattern.host})`;
    case 'mcp':
      return `Mcp(${pattern.server}:${pattern.tool})`;
    default:
      // The documentation does not say that `~` is expanded.
      if (pattern.folder.startsWith('~')) return undefined;
      return `${pattern.kind === 'read' ? 'Read' : 'Write'}(${pattern.folder}/**)`;
  }
}
