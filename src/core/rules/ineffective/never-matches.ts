import type { Decision } from '../../model/agent.ts';
import type { RuleGrant } from '../../model/grant.ts';
import type { Remark } from './remark.ts';

/** An escape or a character class, in which `^` and `$` are no anchors. */
const ESCAPE_OR_CLASS = /\\.|\[[^\]]*\]/g;
/** Text after the end of the line, or before its start. */
const TEXT_BEYOND_ANCHOR = /\$[\w ]|[\w ]\^/;

/** A regex that no command can match. `decisions` are those for its samples. */
export function neverMatches(
  { inexact, text, targets }: RuleGrant,
  decisions: readonly Decision[],
): Remark | undefined {
  if (!inexact || targets.length === 0) return undefined;
  const structure = text.replace(ESCAPE_OR_CLASS, '_');
  if (!TEXT_BEYOND_ANCHOR.test(structure) || structure.includes('|')) return undefined;
  if (decisions.some(({ verdict }) => verdict === 'allow')) return undefined;

  return {
    risk: 'low',
    detail: 'this regex never matches: ^ and $ stand for the start and the end of the command',
    safer: 'write \\$ or \\^ for the character itself',
  };
}
