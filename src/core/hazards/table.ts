import { wordList } from '../base/collections.ts';
import { memoize, memoizeByAll, once } from '../base/memo.ts';
import type { Concern } from '../base/risk.ts';
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import { backupHazards } from './backups.ts';
import { cloudHazards } from './clouds.ts';
import { clusterHazards } from './clusters.ts';
import { codeHazards } from './code.ts';
import { containerHazards } from './containers.ts';
import { databaseHazards } from './databases.ts';
import { diskHazards } from './disks.ts';
import { fileHazards } from './files.ts';
import { forgeHazards } from './forges.ts';
import { gitHazards } from './git.ts';
import type { Hazard, Row } from './hazard.ts';
import { launchHazards } from './launches.ts';
import { migrationHazards } from './migrations.ts';
import { publishingHazards } from './publishing.ts';
import { requestHazards } from './requests.ts';
import { secretHazards } from './secrets.ts';
import { serviceHazards } from './services.ts';
import { storeHazards } from './stores.ts';
import { persistenceHazards, privilegeHazards, remoteHazards } from './system.ts';
import { guessFromVerb } from './verbs.ts';
import { versionControlHazards } from './version-control.ts';
import { windowsHazards } from './windows.ts';

export const TABLES = [
  gitHazards,
  fileHazards,
  databaseHazards,
  containerHazards,
  clusterHazards,
  cloudHazards,
  serviceHazards,
  publishingHazards,
  secretHazards,
  remoteHazards,
  persistenceHazards,
  privilegeHazards,
  launchHazards,
  codeHazards,
  forgeHazards,
  versionControlHazards,
  requestHazards,
  migrationHazards,
  storeHazards,
  backupHazards,
  diskHazards,
  windowsHazards,
] as const;

export type HazardId = ReturnType<(typeof TABLES)[number]['rows']>[number]['id'];

/** Every row. Among equal risks, the first example that fits becomes the witness. */
export const allHazards = once((): Row<HazardId>[] =>
  TABLES.flatMap((table): Row<HazardId>[] => table.rows()),
);

/** The rows for one program, in the same order. Only the tables that cover it are built. */
export const hazardsFor = memoize((name): Row<HazardId>[] => {
  const program = name.startsWith('mkfs.') ? 'mkfs' : name;
  return TABLES.filter((table) => hasWord(table.programs, program))
    .flatMap((table): Row<HazardId>[] => table.rows())
    .filter((row) => hasWord(row.program, program));
});

export function hazardsOf(invocation: Invocation): Row<HazardId>[] {
  const { program, operands } = invocation;
  return hazardsAfter(program, operands[0] ?? '').filter((hazard) => matches(hazard, invocation));
}

/** Most of a program's rows are for another subcommand. */
const hazardsAfter = memoizeByAll((program: string, first: string): Row<HazardId>[] =>
  hazardsFor(program).filter(
    ({ subcommand }) => !subcommand || subcommand.includes(first) || subcommand.includes('*'),
  ),
);

/** What the rows say of a command, or else what its verb suggests. */
export function commandConcerns(invocation: Invocation): Concern[] {
  const rows = hazardsOf(invocation);
  // A row that only knows of a change leaves room for a verb that says more.
  if (rows.some(({ id }) => id !== 'service-change')) return rows;

  const guess = guessFromVerb(invocation);
  return guess ? [...rows, guess] : rows;
}

function matches(hazard: Hazard, invocation: Invocation): boolean {
  const { operands, flags, words, input = '' } = invocation;
  const { subcommand, anyFlag, unlessFlag, operand, script } = hazard;
  if (subcommand && !hasSubcommand(operands, subcommand)) return false;
  if (anyFlag && !hasAny(flags, anyFlag)) return false;
  if (unlessFlag && hasAny(flags, unlessFlag)) return false;
  if (operand && !operands.some((each) => operand.test(each))) return false;
  if (hazard.when && !hazard.when(invocation)) return false;

  const line = words.join(' ');
  if (hazard.line && !hazard.line.test(line)) return false;
  if (hazard.unlessLine?.test(line)) return false;
  return !script || script.test(line) || script.test(input);
}

function hasSubcommand(operands: readonly string[], choices: string): boolean {
  const isGiven = (word: string, index: number): boolean =>
    word === '*' ? index < operands.length : operands[index] === word;
  return wordsOfChoices(choices).some((words) => words.every(isGiven));
}

const wordsOfChoices = memoize((choices) => choices.split('|').map((choice) => choice.split(' ')));

const hasAny = (flags: ReadonlySet<string>, list: string): boolean =>
  flagsIn(list).some((flag) => flags.has(flag));

const flagsIn = memoize(wordList);
