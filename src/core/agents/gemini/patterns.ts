// What the `commandRegex` or `argsPattern` of a policy rule matches.
import type { Risk } from '../../base/risk.ts';
import { type BoundedTest, boundedRegex } from '../../matching/bounded.ts';
import { strayAnchors } from '../../matching/regex-anchors.ts';
import { regexShapes } from '../../matching/regex-shapes.ts';
import type { Pieces } from '../../matching/wildcard.ts';
import type { Target } from '../../model/grant.ts';
import { shellTargets } from '../../model/targets.ts';
import { kindOfTool } from './tools.ts';

export type PatternKey = 'commandRegex' | 'argsPattern';

/** A part of a pattern that never matches, while others do. */
export interface DeadPart {
  risk: Risk;
  detail: string;
}

type PatternMeaning =
  | { dead: string }
  | { pattern: BoundedTest; targets: Target[]; inexact: true; deadPart?: DeadPart };

const LOOKAROUND_OR_BACK_REFERENCE = /\(\?<?[=!]|\\[1-9]/;
/** `^word`, where the JSON has a brace, or `"key": `, where it has no space. */
const UNLIKE_COMPACT_JSON = /^(\^(\((\?:)?)*\w|"\w+": )/;
/** A `|` that is in no group. Groups that hold further groups are taken for none. */
const OUTER_BAR = /(?<!\\)\|(?![^(]*\))/;
/** What closes the JSON after the command. */
const AFTER_COMMAND = '"\0}';
const ANCHOR_ADVICE = 'leave out ^, and write " for $';
/** All up to the quote that opens the first value. */
const BEFORE_VALUE = /^[^]*?"\w+":"/;
/** All from the first quote that is not escaped. */
const AFTER_VALUE = /(?<!\\)"[^]*$/;

export function patternMeaning(source: string, key: PatternKey, tool: string): PatternMeaning {
  if (LOOKAROUND_OR_BACK_REFERENCE.test(source)) {
    return { dead: 'Gemini CLI uses RE2, which has no lookaround and no back-references' };
  }
  const regex = compile(source, key);
  if (!regex) return { dead: 'this is not a valid regex' };

  const { dead, deadPart } = key === 'commandRegex' ? byAnchors(regex) : bySpelling(source);
  if (dead) return { dead };

  const kind = kindOfTool(tool) ?? 'shell';
  const targets = regexShapes(regex).flatMap((shape) => targetsOf(kind, valueIn(shape)));
  return { pattern: boundedRegex(regex), targets, inexact: true, deadPart };
}

function byAnchors({ source }: RegExp): { dead?: string; deadPart?: DeadPart } {
  const { blockAll, kinds } = strayAnchors(source, AFTER_COMMAND);
  if (blockAll) {
    return { dead: `commandRegex is tried inside JSON, so ^ and $ never match: ${ANCHOR_ADVICE}` };
  }
  if (kinds.size === 0) return {};

  // Without its `$` part, as in `rm( |$)`, it only misses the command with no arguments.
  const risk = kinds.has('start') ? 'medium' : 'low';
  const detail = `commandRegex is tried inside JSON, so the part with ^ or $ never matches: ${ANCHOR_ADVICE}`;
  return { deadPart: { risk, detail } };
}

function bySpelling(source: string): { dead?: string; deadPart?: DeadPart } {
  const cause = 'argsPattern is tried against JSON with no spaces, such as {"command":"rm x"}';
  const misses = source.split(OUTER_BAR).map((choice) => UNLIKE_COMPACT_JSON.test(choice));
  if (misses.every(Boolean)) return { dead: `${cause}, so this never matches` };
  if (!misses.includes(true)) return {};
  return { deadPart: { risk: 'medium', detail: `${cause}, so a part of this never matches` } };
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
