// The spellings by which a protection is tried. A claim that rules hold rests on all of them.
import { unique, wordList } from '../base/collections.ts';
import { anyCodeExamples, runningInstead } from '../hazards/general-examples.ts';
import { isBuiltIn } from '../hazards/protection-groups.ts';
import { type Action, describeAction, shell } from '../model/action.ts';
import { type Use, exampleOf } from '../model/protector.ts';
import { candidatesOf } from '../witness/candidates.ts';
import { respellings } from '../witness/respellings.ts';
import { freshWord } from '../witness/samples.ts';
import { tools } from './catalog.ts';
import type { Ground } from './ground.ts';
import { commaList, readUse } from './notation.ts';
import { examplesFor } from './uses.ts';

const OTHER_READINGS = ['grep KEY', 'head -n 9', 'tail', 'sed -n 1,9p', 'cat <', 'base64'];
/** A flag of one letter, which can be joined to another. */
const LONE_LETTER = / -([a-z])(?= |$)/;
const TASK_RUNNERS =
  'npm run, pnpm run, yarn run, bun run, deno task, composer, make, just, task, rake';
const TASK_NAMES = 'release publish deploy db:reset secrets:show release:beta deploy:staging';

/**
 * The most natural first, and each only when it is needed. Some fall under no protection, and the
 * caller has to sort those out.
 */
export function* spellingsToTry(ground: Ground, uses: readonly Use[]): Generator<Action> {
  const own = uses.map(exampleOf);
  yield* own;
  yield* uses.flatMap(otherFileSpellings);

  const examples = [...ground.named()]
    .flatMap(examplesFor)
    .filter((example) => ground.covers(shell(example)));
  yield* examples.map(shell);
  yield* ofAllowRules(ground);

  const commands = unique([...commandsIn(own), ...examples]);
  for (const command of commands) yield* respellings(command).map(shell);
  const others = ofOtherTools(ground);
  yield* others.map(shell);
  for (const command of commands) yield* disguises(command).map(shell);

  // What runs other programs runs any, so a few commands stand for all.
  for (const command of unique([commands[0], commands.at(-1), others.at(-1)])) {
    if (command !== undefined) yield* throughOtherPrograms(command).map(shell);
  }
  yield* byTaskNames(ground).map(shell);
  yield* ground.protection.commands.flatMap(otherOrders).map(shell);
}

const commandsIn = (actions: readonly Action[]): string[] =>
  actions.flatMap((action) => (action.kind === 'shell' ? action.command : []));

function otherFileSpellings(use: Use): Action[] {
  if (use.kind === 'shell') return [];
  const path = use.example;
  if (use.kind === 'edit') {
    return [`echo x > ${path}`, `sed -i 1d ${path}`, `rm ${path}`, `cp README.md ${path}`].map(
      shell,
    );
  }
  if (use.named !== undefined) {
    const disguised = [`${path.slice(0, -1)}*`, `${path.slice(0, -1)}""${path.slice(-1)}`];
    return [
      ...OTHER_READINGS.map((reader) => `${reader} ${path}`),
      ...disguised.map((word) => `cat ${word}`),
    ].map(shell);
  }
  const elsewhere = use.glob.startsWith('**/') ? [`api/${path}`] : [];
  // No rule can name every such file and spare the templates.
  const relatives = path === '.env' ? ['.env.backup'] : [];
  return [...elsewhere, ...relatives].map((other) => ({ kind: 'read', path: other }));
}

/** What each allow rule's own pattern suggests, such as the one branch that it may overwrite. */
function* ofAllowRules({ allows, policy }: Ground): Generator<Action> {
  const word = freshWord(policy.grants);
  for (const grant of allows) {
    for (const { action, risk } of candidatesOf(grant, word, policy.context)) {
      if (risk !== 'safe' && !describeAction(action).includes(word)) yield action;
    }
  }
}

/** One use of each tool, for a mode or a rule that allows programs without naming them. */
function ofOtherTools({ protection: { name } }: Ground): string[] {
  if (!isBuiltIn(name)) return [];
  return tools()[name].flatMap(({ programs, uses }) => {
    const [use] = commaList(uses);
    return use === undefined ? [] : `${commaList(programs)[0]} ${readUse(use).rest}`.trim();
  });
}

/** A task may be added at any time, and falls under a protection by its name. */
function byTaskNames(ground: Ground): string[] {
  const runners = commaList(TASK_RUNNERS).filter((runner) =>
    ground.named().has(wordList(runner)[0] ?? ''),
  );
  return runners.flatMap((runner) => wordList(TASK_NAMES).map((task) => `${runner} ${task}`));
}

/** A team's entry covers its words wherever they stand among the arguments. */
function otherOrders(entry: string): string[] {
  const [program = '', ...args] = wordList(entry.replaceAll('*', 'x'));
  return [
    [program, '--verbose', ...args],
    [program, ...args.toReversed()],
  ].map((words) => words.join(' '));
}

/** The same command to the shell, but other text to a rule. */
function disguises(command: string): string[] {
  const [program = '', first, ...rest] = wordList(command);
  const prefixed = [`CI=1 ${command}`, `timeout 60 ${command}`, `echo y | ${command}`];
  if (first === undefined || /["']/.test(command)) return prefixed;

  const withFirst = (word: string): string => [program, word, ...rest].join(' ');
  return [
    ...prefixed,
    command.replace(LONE_LETTER, ' -q$1'),
    withFirst(`"${first}"`),
    withFirst(`${first.slice(0, -1)}""${first.slice(-1)}`),
    `word=${first}; ${withFirst('$word')}`,
  ];
}

function throughOtherPrograms(command: string): string[] {
  // The examples put it between quotes of their own.
  const bare = /["']/.test(command)
    ? []
    : anyCodeExamples.flatMap((each) => runningInstead(each, command) ?? []);
  const launched = ['npx', 'bunx', 'uvx', 'pnpm dlx', 'ssh host', 'git bisect run'];
  return [
    ...bare,
    ...launched.map((launcher) => `${launcher} ${command}`),
    `git rebase --exec '${command}' HEAD~1`,
    `kubectl exec api -- ${command}`,
    `find . -maxdepth 0 -exec ${command} ';'`,
    `echo '${command}' | sh`,
  ];
}
