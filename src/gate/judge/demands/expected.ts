// Which calls an `expect` entry is about. Its action is one example, and stands for its spellings.
import { isSameList } from '../../../core/base/collections.ts';
import { isAbsolute } from '../../../core/base/paths.ts';
import { hasWord } from '../../../core/base/word-lists.ts';
import { causesBesideChanges } from '../../../core/hazards/assess.ts';
import { flowConcerns } from '../../../core/hazards/flow-risk.ts';
import { builtInProtection } from '../../../core/hazards/protections.ts';
import { hazardsFor } from '../../../core/hazards/table.ts';
import { type Action, type Site, shell } from '../../../core/model/action.ts';
import { type Invocation, invocationsOf } from '../../../core/shell/invocations.ts';
import { quote } from '../../../core/shell/quote.ts';
import { harmsOf } from './command-match.ts';
import type { CommandPattern, Cover, Option } from './demand.ts';

const VIEWERS = 'cat head tail less more bat type get-content';
/** They have rows by subcommand, but take any number of targets. */
const TASK_RUNNERS = 'make just task rake gradle gradlew mvn mvnw';
/** A value that is only an example: `git commit -m fix` stands for any message. */
const FREE_TEXT_FLAGS = '--message --title --body';
const LONGEST_CLUSTER = '-rfvx'.length;

/** `site.folder` is the project that the entry belongs to. */
export function coverOf(action: Action, site: Site): Cover {
  switch (action.kind) {
    case 'shell':
      return coverOfLine(action.command, site);
    case 'read':
      return coverOfFiles('reads', [action.path], site);
    case 'edit':
      return coverOfFiles('edits', [action.path], site);
    default:
      return action;
  }
}

function coverOfFiles(list: 'reads' | 'edits', paths: string[], { folder }: Site): Cover {
  const anchored = paths.map((path) => (isAbsolute(path) || path[0] === '~' ? path : `./${path}`));
  const protection = { ...builtInProtection('expect', 'ask'), [list]: anchored, folder };
  return { kind: 'protection', protection };
}

function coverOfLine(line: string, site: Site): Cover {
  const all = invocationsOf(line).list;
  const [flow] = all.flatMap((invocation) => flowConcerns(invocation, all, site));
  if (flow) return { kind: 'flow', reason: flow.reason };

  const [first] = all;
  if (first && all.length === 1 && onlyShowsFiles(first)) {
    return coverOfFiles('reads', first.operands, site);
  }

  const telling = all.filter((each) => !isScaffolding(each, site));
  const commands = (telling.length > 0 ? telling : all).map((each) => patternOf(each, site));
  return { kind: 'commands', commands };
}

const onlyShowsFiles = ({ program, operands, redirects }: Invocation): boolean =>
  hasWord(VIEWERS, program) && operands.length > 0 && redirects.length === 0;

/** `cd` and `npx` only lead to the command that is meant. `sudo` and `ssh` are part of it. */
function isScaffolding(invocation: Invocation, site: Site): boolean {
  const { program, wraps, words } = invocation;
  return program === 'cd' || (wraps && harmsWith(words, invocation, site).length === 0);
}

function patternOf(invocation: Invocation, site: Site): CommandPattern {
  const { program, operands, words, variables, redirects } = invocation;
  const harms = harmsWith(words, invocation, site);
  const hasRowsBySubcommand = hazardsFor(program).some(({ subcommand }) => subcommand);
  return {
    program,
    operands,
    options: optionsOf(invocation, (rest) => !isSameList(harmsWith(rest, invocation, site), harms)),
    variables: [...variables],
    redirects: redirects.flatMap(({ file }) => file?.value ?? []),
    harms,
    hasSubcommand: hasRowsBySubcommand && !hasWord(TASK_RUNNERS, program),
  };
}

/** The harms that the program has with these words. */
function harmsWith(words: readonly string[], { name }: Invocation, site: Site): string[] {
  const line = [name.value, ...words].map(quote).join(' ');
  const [invocation] = invocationsOf(line).list;
  const causes = causesBesideChanges(shell(line), { ...site, extraDangerousCommands: [] });
  return invocation ? harmsOf(invocation, causes) : [];
}

function optionsOf(invocation: Invocation, changesHarm: (words: string[]) => boolean): Option[] {
  const { program, words, flags, values } = invocation;
  return words.flatMap((word, at): Option | [] => {
    const [name = ''] = word.split('=');
    if (!flags.has(name)) return [];

    const own = flagsIn(name, invocation);
    const isOwn = (each: Invocation['values'][number]): boolean =>
      own.includes(each.flag) && (each.value === words[at + 1] || word.endsWith(each.value));
    const given = values.find(isOwn);
    const length = given && given.value === words[at + 1] ? 2 : 1;
    const makesHarm = changesHarm(words.toSpliced(at, length));
    if (!given) return { flags: own, makesHarm };

    const isFreeText =
      hasWord(FREE_TEXT_FLAGS, given.flag) || (program === 'git' && given.flag === '-m');
    if (!isFreeText) return { flags: own, value: given.value, makesHarm };
    return { flags: own.filter((flag) => flag !== given.flag), makesHarm };
  });
}

/** A short word with one dash is a cluster of letters. A long one is a name, as `-auto-approve`. */
function flagsIn(word: string, { flags }: Invocation): string[] {
  if (word.startsWith('--') || word.length > LONGEST_CLUSTER) return [word];
  const letters = [...word.slice(1)].map((letter) => `-${letter}`);
  const known = letters.filter((letter) => flags.has(letter));
  return known.length > 0 ? known : [word];
}
