import { unique, wordList } from '../base/collections.ts';
import { resolve } from '../base/paths.ts';
import { type Concern, worstFirst } from '../base/risk.ts';
import { matchesWildcard } from '../matching/wildcard.ts';
import type { Action, Surroundings } from '../model/action.ts';
import { type Invocation, invocationsOf, programName } from '../shell/invocations.ts';
import { isEveryday } from './everyday.ts';
import { fileConcerns } from './file-risk.ts';
import { flowConcerns } from './flow-risk.ts';
import { pathConcern } from './path-risk.ts';
import { hazardsOf } from './table.ts';
import { toolConcern } from './tool-risk.ts';

export interface Assessment extends Concern {
  /** All the reasons, worst first. */
  reasons: string[];
  /** Part of the command could not be parsed. */
  unreadable: boolean;
}

const UNREADABLE: Concern = {
  risk: 'medium',
  reason: 'Cannot be parsed in full, so what it runs is unknown',
};
const ORDINARY: Record<'safe' | 'low', Concern> = {
  safe: { risk: 'safe', reason: 'Only reads, builds or tests' },
  low: { risk: 'low', reason: 'An ordinary change' },
};

/** How much harm one action can do. */
export function assess(action: Action, surroundings: Surroundings): Assessment {
  const concerns = concernsOf(action, surroundings).sort(worstFirst);
  const { risk, reason } = concerns[0] ?? ORDINARY.safe;
  const notable = concerns.filter(
    (concern) => concern.risk === 'high' || concern.risk === 'medium',
  );
  return {
    risk,
    reason,
    reasons: unique([reason, ...notable.map((concern) => concern.reason)]),
    unreadable: concerns.includes(UNREADABLE),
  };
}

function concernsOf(action: Action, surroundings: Surroundings): Concern[] {
  switch (action.kind) {
    case 'shell': {
      const { list, incomplete } = invocationsOf(action.command);
      return [
        ...list.flatMap((invocation) => invocationConcerns(invocation, list, surroundings)),
        ...(incomplete ? [UNREADABLE] : []),
      ];
    }
    case 'read':
      return [
        pathConcern('read', resolve(action.path, surroundings), surroundings) ?? ORDINARY.safe,
      ];
    case 'edit':
      return [
        pathConcern('write', resolve(action.path, surroundings), surroundings) ?? ORDINARY.low,
      ];
    case 'fetch':
      return [{ risk: 'safe', reason: 'Reads a web page' }];
    case 'mcp':
      return [toolConcern(action.tool)];
  }
}

function invocationConcerns(
  invocation: Invocation,
  all: readonly Invocation[],
  surroundings: Surroundings,
): Concern[] {
  if (onlyPretends(invocation)) {
    // The shell still opens the redirects.
    return fileConcerns({ ...invocation, program: '' }, surroundings);
  }
  const extra = surroundings.extraDangerousCommands.filter((entry) =>
    matchesEntry(entry, invocation),
  );
  return [
    ...extra.map((entry): Concern => ({
      risk: 'high',
      reason: `Listed as dangerous in extraDangerousCommands: ${entry}`,
    })),
    ...flowConcerns(invocation, all, surroundings),
    ...hazardsOf(invocation),
    ...fileConcerns(invocation, surroundings),
    ...(isEveryday(invocation) ? [] : [ORDINARY.low]),
  ];
}

/** Asks for help or for a dry run. A flag after a wrapped command or a script belongs to that, and some programs have no dry run. */
function onlyPretends({ program, words, flags, wraps, operands }: Invocation): boolean {
  if (wraps || /^(python|node|ruby|perl|php|bash|sh|find|eval|ssh)$/.test(program)) {
    return words.length === 1 && /^(--help|--version|-V)$/.test(words[0] ?? '');
  }
  if (
    flags.has('--help') ||
    flags.has('-help') ||
    (words.length === 1 && /^(--version|-V)$/.test(words[0] ?? ''))
  ) {
    return true;
  }
  if (
    words.at(-1) === '-h' &&
    /^(git|npm|docker|kubectl|helm|gh|cargo|terraform|gcloud|az|aws)$/.test(program)
  ) {
    return true;
  }
  if (
    /^(git|npm|docker|kubectl|helm|gh|cargo|terraform|gcloud)$/.test(program) &&
    operands[0] === 'help'
  ) {
    return true;
  }
  if (program === 'aws' && operands.at(-1) === 'help') return true;
  const dry = words.some(
    (word) =>
      /^(--dry-?run(=(?!false|none)\w+)?|-whatif|--what-if)$/i.test(word) &&
      flags.has(word.split('=')[0] ?? ''),
  );
  return dry && !/^(dd|tee|cat|cp|mv|curl|wget|chmod|sudo)$/.test(program);
}

/** An entry names a program, then words that must all be among its arguments, in any order. `*` is a wildcard. */
function matchesEntry(entry: string, { program, words, flags }: Invocation): boolean {
  const [first = '', ...rest] = wordList(entry);
  return (
    first !== '' &&
    matchesWildcard(programName(first), program) &&
    rest.every(
      (wanted) =>
        wanted === '*' || flags.has(wanted) || words.some((word) => matchesWildcard(wanted, word)),
    )
  );
}
