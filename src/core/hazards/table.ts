import { append, wordList } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Invocation } from '../shell/invocations.ts';
import { codeHazards } from './code.ts';
import { databaseHazards } from './databases.ts';
import { fileHazards } from './files.ts';
import { gitHazards } from './git.ts';
import type { Hazard } from './hazard.ts';
import { cloudHazards, clusterHazards, containerHazards } from './infrastructure.ts';
import { launchHazards } from './launches.ts';
import { publishingHazards } from './publishing.ts';
import { secretHazards } from './secrets.ts';
import { persistenceHazards, privilegeHazards, remoteHazards } from './system.ts';
import { windowsHazards } from './windows.ts';

/** Among equal risks, the first example that fits becomes the witness. */
export const hazards: readonly Hazard[] = [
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
].flat();

const byProgram = once(() => {
  const index = new Map<string, Hazard[]>();
  for (const hazard of hazards) {
    for (const program of hazard.program.split(' ')) append(index, program, hazard);
  }
  return index;
});

export function hazardsOf(invocation: Invocation): Hazard[] {
  const rows = byProgram().get(invocation.program.replace(/^mkfs\..*/, 'mkfs')) ?? [];
  // Most rows are for another subcommand, which shows without taking them apart.
  const [first = ''] = invocation.operands;
  return rows.filter(
    (hazard) =>
      (!hazard.subcommand ||
        hazard.subcommand.includes(first) ||
        hazard.subcommand.includes('*')) &&
      matches(hazard, invocation),
  );
}

function matches(hazard: Hazard, { operands, flags, words, input }: Invocation): boolean {
  const startsWith = (choice: string): boolean =>
    choice
      .split(' ')
      .every((word, index) => (word === '*' ? index < operands.length : operands[index] === word));
  if (hazard.subcommand && !hazard.subcommand.split('|').some(startsWith)) return false;
  const has = (list: string): boolean => wordList(list).some((flag) => flags.has(flag));
  const line = words.join(' ');
  return (
    (!hazard.anyFlag || has(hazard.anyFlag)) &&
    !(hazard.unlessFlag && has(hazard.unlessFlag)) &&
    (!hazard.operand || operands.some((operand) => hazard.operand?.test(operand))) &&
    (!hazard.line || hazard.line.test(line)) &&
    !hazard.unlessLine?.test(line) &&
    (!hazard.script || hazard.script.test(line) || hazard.script.test(input ?? ''))
  );
}
