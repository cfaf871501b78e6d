import { append, wordList } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Invocation } from '../shell/invocations.ts';
import { cloudHazards } from './clouds.ts';
import { clusterHazards } from './clusters.ts';
import { codeHazards } from './code.ts';
import { containerHazards } from './containers.ts';
import { databaseHazards } from './databases.ts';
import { fileHazards } from './files.ts';
import { gitHazards } from './git.ts';
import type { Hazard } from './hazard.ts';
import { launchHazards } from './launches.ts';
import { publishingHazards } from './publishing.ts';
import { secretHazards } from './secrets.ts';
import { persistenceHazards, privilegeHazards, remoteHazards } from './system.ts';
import { windowsHazards } from './windows.ts';

const TABLES = [
  gitHazards,
  fileHazards,
  databaseHazards,
  containerHazards,
  clusterHazards,
  cloudHazards,
  publishingHazards,
  secretHazards,
  remoteHazards,
  persistenceHazards,
  privilegeHazards,
  launchHazards,
  codeHazards,
  windowsHazards,
] as const;

/** The rows for agents' launches have no id: they come from the profiles, and are tested there. */
export type HazardId = Extract<(typeof TABLES)[number][number], { id: string }>['id'];

/** Among equal risks, the first example that fits becomes the witness. */
export const hazards: readonly Hazard[] = TABLES.flat();

const byProgram = once(() => {
  const index = new Map<string, Hazard[]>();
  for (const hazard of hazards) {
    for (const program of hazard.program.split(' ')) append(index, program, hazard);
  }
  return index;
});

export function hazardsOf(invocation: Invocation): Hazard[] {
  const program = invocation.program.replace(/^mkfs\..*/, 'mkfs');
  const rows = byProgram().get(program) ?? [];
  return rows.filter((hazard) => matches(hazard, invocation));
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
  // Most rows are for another subcommand, which shows without taking them apart.
  if (!choices.includes(operands[0] ?? '') && !choices.includes('*')) return false;

  const isGiven = (word: string, index: number): boolean =>
    word === '*' ? index < operands.length : operands[index] === word;
  return choices.split('|').some((choice) => choice.split(' ').every(isGiven));
}

const hasAny = (flags: ReadonlySet<string>, list: string): boolean =>
  wordList(list).some((flag) => flags.has(flag));
