// What the `commandRegex` or `argsPattern` of a policy rule matches.
import { type BoundedTest, boundedRegex } from '../../matching/bounded.ts';
import { regexShapes } from '../../matching/regex-shapes.ts';
import type { Pieces } from '../../matching/wildcard.ts';
import type { Target } from '../../model/grant.ts';
import { shellTargets } from '../../model/targets.ts';
import { kindOfTool } from './tools.ts';

export type PatternKey = 'commandRegex' | 'argsPattern';
type PatternMeaning = { dead: string } | { pattern: BoundedTest; targets: Target[]; inexact: true };

const LOOKAROUND_OR_BACK_REFERENCE = /\(\?<?[=!]|\\[1-9]/;
/** A leading `^`, or a final `$` that is not escaped. */
const ANCHORED = /^\^|(?<!\\)\$$/;
/** `^word`, where the JSON has a brace, or `"key": `, where it has no space. */
const UNLIKE_COMPACT_JSON = /^\^\w|^"\w+": /;
/** All up to the quote that opens the first value. */
const BEFORE_VALUE = /^[^]*?"\w+":"/;
/** All from the first quote that is not escaped. */
const AFTER_VALUE = /(?<!\\)"[^]*$/;

export function patternMeaning(source: string, key: PatternKey, tool: string): PatternMeaning {
  const dead = whyDead(source, key);
  if (dead) return { dead };
  const regex = compile(source, key);
  if (!regex) return { dead: 'this is not a valid regex' };

  const kind = kindOfTool(tool) ?? 'shell';
  const targets = regexShapes(regex).flatMap((shape) => targetsOf(kind, valueIn(shape)));
  return { pattern: boundedRegex(regex), targets, inexact: true };
}

function whyDead(source: string, key: PatternKey): string | undefined {
  if (LOOKAROUND_OR_BACK_REFERENCE.test(source)) {
    return 'Gemini CLI uses RE2, which has no lookaround and no back-references';
  }
  // Another alternative may still match.
  if (source.includes('|')) return undefined;
  if (key === 'commandRegex' && ANCHORED.test(source)) {
    return 'commandRegex is tried inside JSON, so ^ and $ never match: leave out ^, and write " for $';
  }
  if (key === 'argsPattern' && UNLIKE_COMPACT_JSON.test(source)) {
    return 'argsPattern is tried against JSON with no spaces, such as {"command":"rm x"}, so this never matches';
  }
  return undefined;
}

/** Turns RE2's spelling into JavaScript's. Undefined for a regex that is not valid. */
function compile(source: string, key: PatternKey): RegExp | undefined {
  const body = source.replaceAll('(?P<', '(?<').replace('(?i)', '');
  const flags = source.includes('(?i)') ? 'i' : '';
  try {
    return new RegExp(key === 'commandRegex' ? `"command":"(?:${body})` : body, flags);
  } catch {
    return undefined;
  }
}

/** What a shape of the JSON arguments says about the value in them. */
const valueIn = (pieces: Pieces): Pieces =>
  pieces.join('\n').replace(BEFORE_VALUE, '').replace(AFTER_VALUE, '').split('\n');

function targetsOf(kind: Target['kind'], pieces: Pieces): Target[] {
  if (kind === 'shell') return shellTargets(pieces);
  if (kind === 'fetch') {
    const hasScheme = /^https?:/.test(pieces[0] ?? '');
    return [{ kind, pieces: hasScheme ? pieces : ['https://example.com/', ...pieces] }];
  }
  const glob = pieces.join('*').replace(/^\* ?/, '**/*');
  return [{ kind: kind === 'read' ? 'read' : 'edit', glob }];
}
