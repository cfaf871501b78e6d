// What stands between the brackets of a Bash or PowerShell rule.
import type { Pieces } from '../../matching/wildcard.ts';
import { shellTargets } from '../../model/targets.ts';
import type { Meaning } from './rules.ts';

/** `:*` with more after it, as in `git:* --force`. */
const INNER_PREFIX_MARK = /^\S+( \S+)*:\* \S/;
/** A task name or a path, of which the colon is a part, as in `npm run test:* --watch`. */
const COLON_IN_NAME = /\b(run|make|yarn|pnpm|rake|rails|task|artisan) \S+:\* |\/\S*:\* /;
/** A leading `^`, a group such as `git (add|rm)`, a last word `.*`, or a class such as `\s+`. */
const REGEX_SYNTAX = /^\^|^[\w -]+\([\w -]+(\|[\w -]+)+\)|^\w+( \w+)* \.[*+]$|\\[sdw][+*]/;
/** Commands with commas between them, as in `ls:*, cat:*`. */
const COMMAND_LIST = /^[\w -]+(:\*| \*)?(, [\w -]+(:\*| \*)?)+$/;
/** Commands whose arguments are prose, in which a comma is usual. */
const TAKES_PROSE = /^(echo|printf|git commit) /;
const UNESCAPED_STARS = /(?<!\\)\*+/;
/** Blanks, other than a single space. */
const WIDE_GAP = /[ \t]{2,}|\t/g;
const QUOTE = /["']/;

export function shellMeaning(tool: 'Bash' | 'PowerShell', written: string): Meaning {
  const content = written.includes('*') ? written.replace(WIDE_GAP, ' ') : written;
  const dead = whyDead(content);
  if (dead) return { dead };

  const shapes = shapesOf(content);
  return { rule: { type: 'shell', tool, shapes }, targets: shellTargets(...shapes) };
}

function whyDead(content: string): string | undefined {
  if (content === ':*') return 'there is no command before :*';
  if (/\s:\*$/.test(content)) return 'the space before :* makes it match nothing';
  if (INNER_PREFIX_MARK.test(content) && !COLON_IN_NAME.test(content)) {
    return ':* works only at the end of a rule; elsewhere write a space and *';
  }
  if (content.endsWith(':*') && content.slice(0, -2).includes('*') && !QUOTE.test(content)) {
    return 'before :*, another * is taken as a literal star; end the rule with a space and *';
  }
  if (REGEX_SYNTAX.test(content) && !QUOTE.test(content)) {
    return 'rules are not regexes: only * is special';
  }
  if (COMMAND_LIST.test(content) && !TAKES_PROSE.test(content)) {
    return 'a rule holds one command: write one rule for each';
  }
  return undefined;
}

/** A prefix rule has two shapes: with arguments, and with none. */
function shapesOf(content: string): Pieces[] {
  const stem = content.slice(0, -2);
  const isPrefix =
    content.endsWith(':*') || (content.endsWith(' *') && !UNESCAPED_STARS.test(stem));
  if (isPrefix) return [[`${stem} `, ''], [stem]];

  return [content.split(UNESCAPED_STARS).map((piece) => piece.replaceAll('\\*', '*'))];
}
