// Guesses what a command with no row does, from the words in a subcommand's position.
import { wordList } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Concern, Risk } from '../base/risk.ts';
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import { isEveryday } from './everyday.ts';
import { isSpared } from './spared.ts';
import { type Name, flagNames, ownName, subcommandNames } from './subcommand-names.ts';
import { guessFromStage } from './stages.ts';
import * as vocabulary from './verb-words.ts';

export type GuessId = `guessed-${'loss' | 'removal' | 'reach' | 'secret-read' | 'secret-change'}`;

/** A verb, with the words around it that may say what it is applied to. */
interface Phrase {
  verb: string;
  nouns: string[];
}

export function guessFromVerb(invocation: Invocation): Concern | undefined {
  return (
    guessFromHarmfulVerb(invocation) ?? guessFromRelease(invocation) ?? guessFromStage(invocation)
  );
}

/** Anywhere but alone in the first place, `release` is a kind of build or a thing to look at. */
function guessFromRelease(invocation: Invocation): Concern | undefined {
  const [first, second] = invocation.operands;
  if (first !== 'release' || invocation.flags.has('--snapshot') || isSpared(invocation)) {
    return undefined;
  }
  if (second !== undefined && !hasWord(vocabulary.RELEASE_STEPS, second)) return undefined;
  return reach(first);
}

function guessFromHarmfulVerb(invocation: Invocation): Concern | undefined {
  if (isEveryday(invocation) || !hasTellingWord(invocation) || isSpared(invocation)) {
    return undefined;
  }

  const names = subcommandNames(invocation);
  if (names[0]?.some((part) => part === 'config' || part === 'cache')) return undefined;

  const phrase = firstPhrase(names);
  const ofSubcommand = phrase && concernOf(phrase, invocation);
  if (ofSubcommand?.risk === 'high') return ofSubcommand;
  if (phrase && isHousekeeping(phrase)) return undefined;

  // In `build --delete` the flag is about what is built. An import can drop what was there.
  const isSettled = phrase !== undefined && isHarmless(phrase.verb) && phrase.verb !== 'import';
  const ofFlags =
    (isSettled ? undefined : lossByFlag(invocation, phrase)) ?? reachByFlag(invocation);
  return guessFromOwnName(invocation) ?? ofFlags ?? ofSubcommand;
}

/** Any word that a guess can rest on, anywhere in a text. */
const tellingWord = once(() => {
  const words = wordList(`${vocabulary.HARMFUL} ${vocabulary.SECRETS} replace`);
  return new RegExp(words.join('|'));
});

/** Most commands have none, which shows without taking their words apart. */
function hasTellingWord({ program, words }: Invocation): boolean {
  return tellingWord().test(`${program} ${words.join(' ')}`.toLowerCase());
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
  if (isHarmless(first)) return first;
  if (harmful === undefined) return isStoring(name) ? first : name.find(shows);
  return name.find((part) => hasWord(vocabulary.ONLY_LOOKS, part)) ?? harmful;
}

const isHarmless = (word: string): boolean => hasWord(vocabulary.HARMLESS, word);
const onlyLooks = ([first = '']: Name): boolean => hasWord(vocabulary.LISTS, first);
const shows = (word: string): boolean => hasWord(vocabulary.SHOWS, word);
const isStoring = ([first = '']: Name): boolean => hasWord(vocabulary.STORES, first);
const isHarmful = (word: string): boolean => hasWord(vocabulary.HARMFUL, word);

/** Whether one of the nouns is in the list, as it is or without a plural's `s`. */
function mentions({ nouns }: Phrase, list: string): boolean {
  return nouns.some((noun) => hasWord(list, noun) || hasWord(list, noun.replace(/s$/, '')));
}

function isHousekeeping(phrase: Phrase): boolean {
  // To publish a plugin is no housekeeping, but Laravel's `vendor:publish` only copies files.
  if (hasWord(vocabulary.REACHES_OTHERS, phrase.verb)) {
    return mentions(phrase, vocabulary.COPIED_IN);
  }
  return mentions(phrase, vocabulary.HOUSEKEEPING) && !mentions(phrase, vocabulary.STORED_DATA);
}

function concernOf(phrase: Phrase, invocation: Invocation): Concern | undefined {
  const { verb } = phrase;
  if (isHousekeeping(phrase)) return undefined;
  if (destroysData(phrase)) return loss(verb);
  if (hasWord(vocabulary.TAKES_AWAY, verb)) return removalConcern(phrase, invocation);
  if (reachesOthers(phrase, invocation)) {
    return reach(verb);
  }

  if (!mentions(phrase, vocabulary.SECRETS)) return undefined;
  // It writes a kubeconfig, and prints nothing.
  if (invocation.operands.includes('get-credentials')) return undefined;
  if (shows(verb)) return guess('guessed-secret-read', 'high', 'print a stored credential', verb);
  return isStoring([verb])
    ? guess('guessed-secret-change', 'medium', 'replace a stored credential', verb)
    : undefined;
}

function reachesOthers(phrase: Phrase, { operands }: Invocation): boolean {
  const { verb } = phrase;
  if (verb === 'send') return mentions(phrase, vocabulary.MESSAGES);
  // Pushing commits is ordinary, and seldom needs a URL. Pushing to a registry does.
  if (verb === 'push') return operands.some((operand) => operand.includes('://'));
  return hasWord(vocabulary.REACHES_OTHERS, verb);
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
  return guess('guessed-removal', 'medium', 'take something away', verb);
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

function lossByFlag(invocation: Invocation, phrase: Phrase | undefined): Concern | undefined {
  if (phrase?.verb === 'import' && invocation.flags.has('--replace')) return loss('replace');

  const action = flagNames(invocation).find(destroysByFlag);
  return action && loss(action.find(isHarmful) ?? '');
}

/** `--push` or `--upload-app`, but not `--upload-dir`. */
function reachByFlag(invocation: Invocation): Concern | undefined {
  const reaches = ([verb = '', noun = 'app']: Name): boolean =>
    hasWord('upload deploy submit push broadcast', verb) && hasWord('app package all', noun);
  const [verb] = flagNames(invocation).find(reaches) ?? [];
  return verb === undefined ? undefined : reach(verb);
}

/** `--delete`, `--purge-all` or `--reset-db`, but not `--drop-console`. */
function destroysByFlag([verb = '', ...nouns]: Name): boolean {
  if (verb === 'factory') return nouns.includes('reset');

  const phrase = { verb, nouns };
  const isGeneral = nouns.every((noun) => noun === 'all' || noun === 'everything');
  return (isGeneral || mentions(phrase, vocabulary.STORED_DATA)) && destroysData(phrase);
}

const loss = (verb: string): Concern =>
  guess('guessed-loss', 'high', 'delete something for good', verb);
const reach = (verb: string): Concern =>
  guess('guessed-reach', 'medium', 'reach other people or systems', verb);

function guess(id: GuessId, risk: Risk, harm: string, verb: string): Concern {
  return { id, verb, risk, reason: `May ${harm}: a guess from the verb "${verb}"` };
}
