// An everyday verb reaches other systems once the command is aimed at a deployed stage.
import { hasWord } from '../base/word-lists.ts';
import type { Concern } from '../base/risk.ts';
import type { Invocation } from '../shell/invocations.ts';
import { isEveryday } from './everyday.ts';
import { isSpared } from './spared.ts';
import { subcommandNames } from './subcommand-names.ts';
import * as vocabulary from './verb-words.ts';

const STAGE_FLAGS = `-e -t -o --env --environment --stage --target --target-org --profile --branch
  --channel --context --network`;
const DEPLOYED_STAGES = 'prod production staging live mainnet';
/** Such as `RAILS_ENV`. `NODE_ENV` says how to build, and not for where. */
const STAGE_VARIABLE = /^(?!NODE_)(\w+_ENV|ENV|STAGE)$/;
const MENTIONS_STAGE = new RegExp(DEPLOYED_STAGES.replaceAll(' ', '|'));
const DEPLOYED = /^(prod|production|staging)$/;

export function guessFromStage(invocation: Invocation): Concern | undefined {
  if (!namesStage(invocation) || isEveryday(invocation) || isSpared(invocation)) return undefined;

  const parts = subcommandNames(invocation).flat();
  const isHarmless = (part: string): boolean =>
    hasWord(vocabulary.HARMLESS, part) && !changes(part);
  // After a package manager, `run` only introduces the name of a script.
  const isRunner = hasWord(vocabulary.PACKAGE_MANAGERS, invocation.program);
  const verb = parts.find((part) => changes(part) && !(isRunner && part === 'run'));
  if (verb === undefined || parts.some(isHarmless)) return undefined;
  return { risk: 'medium', reason: `May change a deployed stage: a guess from the verb "${verb}"` };
}

const changes = (word: string): boolean => hasWord(vocabulary.CHANGES_STAGE, word);

function namesStage({ words, variables }: Invocation): boolean {
  for (const [name, value] of variables) {
    if (DEPLOYED.test(value) && STAGE_VARIABLE.test(name)) return true;
  }
  const line = words.join(' ');
  if (!MENTIONS_STAGE.test(line)) return false;

  const parts = line.replaceAll('=', ' ').split(' ');
  return parts.some(
    (part, index) => hasWord(DEPLOYED_STAGES, part) && hasWord(STAGE_FLAGS, parts[index - 1] ?? ''),
  );
}
