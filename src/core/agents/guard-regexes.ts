// Spells guards as regexes, for the agents whose rules can be those. No group is repeated and none
// looks around, since Gemini CLI refuses both. Each has few repetitions and choices, so that a
// person can read it, and so that we need no timer to try it.
import { groupBy, unique, wordList } from '../base/collections.ts';
import { type Action, shell } from '../model/action.ts';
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

const READERS = wordList('cat head tail less grep rg sed awk base64');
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
  const ofFiles = fileBatches(uses).map((batch) => ({
    body: readingRegex(READERS, batch, dialect),
    samples: batch.map(exampleOf),
  }));
  const ofCommands = commandGroups(uses).map((group) => ({
    body: commandRegex(group, dialect),
    samples: group.map(exampleOf),
  }));
  return [...ofFiles, ...ofCommands];
}

/**
 * For an agent in which a question can outrank a refusal. The samples of each regex show all that
 * it takes in, so that one which would lift a refusal is left out. Narrower ones follow it.
 */
export function narrowingRegexes(uses: readonly Use[], dialect: RegexDialect): GuardRegex[] {
  const ofFiles = fileBatches(uses).flatMap((batch) =>
    [READERS, ...READERS.map((reader) => [reader])].map((readers) => ({
      body: readingRegex(readers, batch, dialect),
      samples: readers.flatMap((reader) =>
        batch.map(({ example }) => shell(`${reader} ${example}`)),
      ),
    })),
  );
  const ofCommands = commandGroups(uses).flatMap((group) => {
    const plain = group.filter(({ option }) => !option);
    const wide = { body: commandRegex(group, dialect), samples: group.flatMap(widestSamples) };
    if (plain.length === 0) return [wide];
    return [wide, { body: commandRegex(plain, dialect, ''), samples: plain.flatMap(plainSamples) }];
  });
  return [...ofFiles, ...ofCommands];
}

/** Its example, and the shortest command that its regex matches. */
function plainSamples(use: CommandUse): Action[] {
  const { program, subcommand, mark = '' } = use;
  return [exampleOf(use), shell([program, subcommand, mark].filter(Boolean).join(' '))];
}

function widestSamples(use: CommandUse): Action[] {
  const { program, subcommand, mark = '' } = use;
  if (!subcommand) return plainSamples(use);
  return [...plainSamples(use), shell(`${program} --more ${subcommand} ${mark}`.trim())];
}

function commandGroups(uses: readonly Use[]): CommandUse[][] {
  const groups = groupBy(commandsAmong(uses), ({ program, subcommand, mark, isInText }) =>
    JSON.stringify(mark === undefined ? [program, !subcommand] : [program, subcommand, isInText]),
  );
  return [...groups.values()];
}

/** `options` is what may stand before the subcommand. */
function commandRegex(
  group: readonly CommandUse[],
  { anything, end, quote }: RegexDialect,
  options = `([-+]${anything} |)`,
): string {
  const [{ program, subcommand, mark, isInText }] = group as [CommandUse];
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

type NamedFile = ReturnType<typeof namedFilesAmong>[number];

function fileBatches(uses: readonly Use[]): NamedFile[][] {
  const files = namedFilesAmong(uses);
  return [...groupBy(files, (file) => Math.floor(files.indexOf(file) / FILES_PER_REGEX)).values()];
}

function readingRegex(
  readers: readonly string[],
  files: readonly NamedFile[],
  { anything, end }: RegexDialect,
): string {
  // A bare name has to end there, or `.env` would take in `.env.example`.
  const nameRegex = (named: string): string =>
    /\/|\*$/.test(named)
      ? literal(named.replace(/\*+$/, ''))
      : `${literal(named)}([ "'\\\\\\/]|${end})`;

  const names = choice(files.map(({ named }) => nameRegex(named)));
  return `${choice(readers)}\\b${anything}[ "'\\/]${names}`;
}
