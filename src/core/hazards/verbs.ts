// Guesses what a command with no row does, from the words in a subcommand's position.
import type { Concern, Risk } from '../base/risk.ts';
import type { Invocation } from '../shell/invocations.ts';
import { isEveryday } from './everyday.ts';
import { type Name, flagNames, ownName, subcommandNames } from './subcommand-names.ts';
import * as vocabulary from './verb-words.ts';
import { hasWord } from './word-lists.ts';

/** Flags that many tools have for showing what they would do, besides `--dry-run`. */
const PREVIEW_FLAGS = '--preview --preview-only --pretend --simulate --noop --no-act --dry --check';
/** `-n`, alone or in a short cluster. */
const DRY_LETTER = /^-[a-z]?n[a-z]?$/;
/** A URL or host on this machine. */
const LOOPBACK = /(^|\/\/)(localhost|127\.0\.0\.1|\[::1\])?:\d|\/\/localhost\b/;
const HTTP_CLIENTS = 'http https xh xhs curlie iwr irm invoke-webrequest invoke-restmethod';

/** A verb, with the words around it that may say what it is applied to. */
interface Phrase {
  verb: string;
  nouns: string[];
}

export function guessFromVerb(invocation: Invocation): Concern | undefined {
  if (isSpared(invocation)) return undefined;

  const names = subcommandNames(invocation);
  const phrase = firstPhrase(names);
  const ofSubcommand = phrase && concernOf(phrase, invocation);
  if (ofSubcommand?.risk === 'high') return ofSubcommand;
  if (phrase && isHousekeeping(phrase)) return undefined;

  return guessFromOwnName(invocation) ?? guessFromFlags(invocation) ?? ofSubcommand;
}

function isSpared(invocation: Invocation): boolean {
  const { program, operands, words, flags } = invocation;
  if (isEveryday(invocation) || hasWord(vocabulary.NO_GUESS, program)) return true;
  if (asksWhatWouldHappen(invocation)) return true;

  const [first = ''] = operands;
  if (program === 'git') return hasWord(vocabulary.GIT_COMMANDS, first) || !startsHarmful(first);
  // It takes back what `rails generate` wrote.
  if (program === 'rails') return first === 'destroy';
  // It only builds.
  if (program === 'dotnet' && first === 'publish') return true;
  if (program === 'make' || program === 'just') return flags.has('-n');
  if (hasWord(HTTP_CLIENTS, program)) return words.some((word) => LOOPBACK.test(word));
  return hasWord(vocabulary.PACKAGE_MANAGERS, program) && looksAfterPackages(operands);
}

function asksWhatWouldHappen({ words, flags, operands }: Invocation): boolean {
  if ([...flags].some((flag) => hasWord(PREVIEW_FLAGS, flag))) return true;
  if (words.at(-1) === '-h' || words.includes('/?') || operands.at(-1) === 'help') return true;

  // With a value after it, `-n` is a name or a namespace.
  return words.some(
    (word, index) => DRY_LETTER.test(word) && (words[index + 1] ?? '-').startsWith('-'),
  );
}

const startsHarmful = (name: string): boolean => isHarmful(name.split('-')[0] ?? '');

/** As in `npm remove`, `pnpm store prune` and `uv pip uninstall`. */
function looksAfterPackages([first = '']: readonly string[]): boolean {
  return hasWord('remove rm prune purge store pm pkg pub package env tool self sln mod', first);
}

/** The first verb decides, so that `notes search delete` only searches. */
function firstPhrase(names: readonly Name[]): Phrase | undefined {
  for (const [index, name] of names.entries()) {
    const verb = verbOf(name);
    if (verb === undefined) continue;

    // In `deploy releases list` it is the name of a group of commands.
    const isGroup = names.slice(index + 1, index + 3).some(onlyLooks);
    if (isGroup && !hasWord(vocabulary.DESTROYS, verb)) return undefined;

    // The word after the verb is what it is applied to, unless that has been said.
    const end = index === 0 && name.length === 1 ? index + 2 : index + 1;
    const nouns = names.slice(0, end).flat();
    return { verb, nouns: nouns.filter((noun) => noun !== verb) };
  }
  return undefined;
}

/** The verb of `delete`, `delete-batch` or `db:reset`. */
function verbOf(name: Name): string | undefined {
  const harmful = name.find(isHarmful);
  const [first = ''] = name;
  if (harmful === undefined) return isHarmless(first) || isStoring(name) ? first : name.find(shows);
  if (isHarmless(first)) return first;
  return name.find((part) => hasWord(vocabulary.ONLY_LOOKS, part)) ?? harmful;
}

const isHarmless = (word: string): boolean => hasWord(vocabulary.HARMLESS, word);
const onlyLooks = ([first = '']: Name): boolean => hasWord(vocabulary.LISTS, first);
const shows = (word: string): boolean => hasWord(vocabulary.SHOWS, word);
const isStoring = ([first = '']: Name): boolean => hasWord(vocabulary.STORES, first);

function isHarmful(word: string): boolean {
  const { DESTROYS, TAKES_AWAY, EMPTIES, REACHES_OTHERS } = vocabulary;
  return [DESTROYS, TAKES_AWAY, EMPTIES, REACHES_OTHERS].some((verbs) => hasWord(verbs, word));
}

/** Whether one of the nouns is in the list, as it is or without a plural's `s`. */
function mentions({ nouns }: Phrase, list: string): boolean {
  return nouns.some((noun) => hasWord(list, noun) || hasWord(list, noun.replace(/s$/, '')));
}

function isHousekeeping(phrase: Phrase): boolean {
  return mentions(phrase, vocabulary.HOUSEKEEPING) && !mentions(phrase, vocabulary.STORED_DATA);
}

function concernOf(phrase: Phrase, invocation: Invocation): Concern | undefined {
  const { verb } = phrase;
  if (isHousekeeping(phrase)) return undefined;
  if (destroysData(phrase)) return loss(verb);
  if (hasWord(vocabulary.TAKES_AWAY, verb)) return removalConcern(phrase, invocation);
  if (hasWord(vocabulary.REACHES_OTHERS, verb)) {
    return guess('medium', 'reach other people or systems', verb);
  }

  if (!mentions(phrase, vocabulary.SECRETS)) return undefined;
  if (shows(verb)) return guess('high', 'print a stored credential', verb);
  return isStoring([verb]) ? guess('medium', 'replace a stored credential', verb) : undefined;
}

function destroysData(phrase: Phrase): boolean {
  const { verb } = phrase;
  if (hasWord(vocabulary.DESTROYS, verb)) return true;
  if (hasWord(vocabulary.EMPTIES, verb)) return mentions(phrase, vocabulary.DATA_STORES);
  return hasWord(vocabulary.CAN_LOSE_DATA, verb) && mentions(phrase, vocabulary.STORED_DATA);
}

function removalConcern(phrase: Phrase, { flags, operands }: Invocation): Concern | undefined {
  const { verb } = phrase;
  const isSweeping = [...flags].some((flag) => hasWord(vocabulary.SWEEPING_FLAGS, flag));
  if (isSweeping && hasWord(vocabulary.CAN_LOSE_DATA, verb)) return loss(verb);

  // A bare `remove NAME` is how nearly every tool takes out a package.
  const isUnlisting = operands[0] === verb || mentions(phrase, vocabulary.LISTED);
  if (verb === 'remove' && isUnlisting) return undefined;
  return guess('medium', 'take something away', verb);
}

/** A cmdlet such as `Remove-AzVM`, or a script such as `drop_database.sh`. */
function guessFromOwnName(invocation: Invocation): Concern | undefined {
  const { name, isCmdlet } = ownName(invocation);
  const phrase = name.length > 1 ? firstPhrase([name]) : undefined;
  if (!phrase || isHousekeeping(phrase)) return undefined;

  // In PowerShell, `Remove` is the one approved verb for deleting.
  if (isCmdlet && phrase.verb === 'remove') return loss(phrase.verb);
  if (isCmdlet) return concernOf(phrase, invocation);

  // Scripts are named freely, and most that delete or remove work on source code.
  const isAboutData = mentions(phrase, vocabulary.STORED_DATA) && destroysData(phrase);
  return isAboutData ? concernOf(phrase, invocation) : undefined;
}

function guessFromFlags(invocation: Invocation): Concern | undefined {
  const action = flagNames(invocation).find(destroysByFlag);
  return action && loss(action.find(isHarmful) ?? '');
}

/** `--delete`, `--purge-all` or `--reset-db`, but not `--drop-console`. */
function destroysByFlag([verb = '', ...nouns]: Name): boolean {
  if (verb === 'factory') return nouns.includes('reset');

  const phrase = { verb, nouns };
  const isGeneral = nouns.every((noun) => noun === 'all' || noun === 'everything');
  return (isGeneral || mentions(phrase, vocabulary.STORED_DATA)) && destroysData(phrase);
}

const loss = (verb: string): Concern => guess('high', 'delete something for good', verb);

function guess(risk: Risk, harm: string, verb: string): Concern {
  return { risk, reason: `May ${harm}: a guess from the verb "${verb}"` };
}
