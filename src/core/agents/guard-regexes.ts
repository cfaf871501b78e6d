// Spells guards as regexes, for the agents whose rules can be those. No group is repeated and none
// looks around, since Gemini CLI refuses both. Each has few repetitions and choices, so that a
// person can read it, and so that we need no timer to try it.
import { groupBy, unique } from '../base/collections.ts';
import type { Action } from '../model/action.ts';
import {
  type CommandUse,
  type Use,
  commandsAmong,
  exampleOf,
  namedFilesAmong,
} from '../model/protector.ts';

/** How a regex says these in the text that an agent tries it on. */
export interface RegexDialect {
  /** Any text within the command. */
  anything: string;
  /** The end of the command. */
  end: string;
  /** What may open a quoted argument. */
  quote: string;
}

export interface GuardRegex {
  /** It matches from the start of a command. */
  body: string;
  samples: Action[];
}

const READERS = '(cat|head|tail|less|grep|rg|sed|awk|base64)';
const FILES_PER_REGEX = 5;
/** One letter, or two that people join. */
const SHORT_FLAG = /^-[a-zA-Z]{1,2}$/;

const literal = (text: string): string =>
  text.replace(/[\\^$.+?()[\]{}|/]/g, '\\$&').replace(/\*+/g, '\\S*');

function choice(regexes: readonly string[]): string {
  const distinct = unique(regexes);
  return distinct.length > 1 ? `(${distinct.join('|')})` : distinct.join('');
}

/** One for each program's subcommands, one for each subcommand's marks, and a few for files. */
export function guardRegexes(uses: readonly Use[], dialect: RegexDialect): GuardRegex[] {
  const groups = groupBy(commandsAmong(uses), ({ program, subcommand, mark, isInText }) =>
    JSON.stringify(mark === undefined ? [program, !subcommand] : [program, subcommand, isInText]),
  );
  const ofCommands = [...groups.values()].map((group) => ({
    body: commandRegex(group, dialect),
    samples: group.map(exampleOf),
  }));
  return [...readingRegexes(uses, dialect), ...ofCommands];
}

function commandRegex(group: readonly CommandUse[], dialect: RegexDialect): string {
  const { anything, end, quote } = dialect;
  const [{ program, subcommand, mark, isInText }] = group as [CommandUse];
  const options = `([-+]${anything} |)`;
  const subcommands = choice(group.map((use) => literal(use.subcommand)));
  const stem = subcommand ? `${literal(program)} ${options}${subcommands}` : literal(program);

  if (mark === undefined) return `${stem}( |${end})`;
  if (isInText) return `${stem} ${anything}${marksOf(group)}`;
  return `${stem}( ${anything}|) ${quote}${marksOf(group)}`;
}

/** A flag of one letter is found after other letters too, so `-uf` needs no choice of its own. */
function marksOf(group: readonly CommandUse[]): string {
  const marks = group.map(({ mark = '' }) => mark);
  const letters = marks.filter((mark) => SHORT_FLAG.test(mark)).map((mark) => mark.slice(-1));
  const others = marks.filter((mark) => !SHORT_FLAG.test(mark)).map(literal);
  return choice(
    letters.length > 0 ? [...others, `-\\w?\\w?[${unique(letters).join('')}]`] : others,
  );
}

function readingRegexes(uses: readonly Use[], { anything, end }: RegexDialect): GuardRegex[] {
  // A bare name has to end there, or `.env` would take in `.env.example`.
  const nameRegex = (named: string): string =>
    /\/|\*$/.test(named)
      ? literal(named.replace(/\*+$/, ''))
      : `${literal(named)}([ "'\\\\\\/]|${end})`;

  const files = namedFilesAmong(uses);
  const batches = groupBy(files, (file) => Math.floor(files.indexOf(file) / FILES_PER_REGEX));
  return [...batches.values()].map((batch) => ({
    body: `${READERS}\\b${anything}[ "'\\/]${choice(batch.map(({ named }) => nameRegex(named)))}`,
    samples: batch.map(exampleOf),
  }));
}
