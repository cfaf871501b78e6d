import { gather, unique, wordList } from '../base/collections.ts';
import { resolve } from '../base/paths.ts';
import { type Concern, atLeast, worstFirst } from '../base/risk.ts';
import { matchesWildcard } from '../matching/wildcard.ts';
import type { Action, Surroundings } from '../model/action.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { programName } from '../shell/programs.ts';
import { isEveryday } from './everyday.ts';
import { fileConcerns } from './file-risk.ts';
import { flowConcerns } from './flow-risk.ts';
import { pathConcern } from './path-risk.ts';
import { onlyPretends } from './pretending.ts';
import { commandConcerns } from './table.ts';
import { onlyUsesToken } from './token-use.ts';
import { toolConcern } from './tool-risk.ts';

export interface Assessment extends Concern {
  /** All the reasons, worst first. */
  reasons: string[];
  /** Part of the command could not be parsed. */
  unreadable: boolean;
}

/** One command, with the line that it is in and all of that line's commands. */
export interface CommandInLine {
  line: string;
  invocation: Invocation;
  all: readonly Invocation[];
}

/** A concern, with the command that gives rise to it if one does. */
export interface Cause {
  concern: Concern;
  command?: CommandInLine;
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
  return assessmentOf(concernsOf(action, surroundings));
}

/** What `assess` goes by, for the gate, which holds a change to a source by what it changes. */
export function causesBesideChanges(action: Action, surroundings: Surroundings): Cause[] {
  const causes: Cause[] =
    action.kind === 'shell'
      ? shellCauses(action.command, surroundings)
      : concernsOf(action, surroundings).map((concern) => ({ concern }));
  return causes.map((each) => (each.concern.judgedByChange ? { concern: ORDINARY.low } : each));
}

export function shellCauses(line: string, surroundings: Surroundings): Cause[] {
  const { list: all, incomplete } = invocationsOf(line);
  const causes = all.flatMap((invocation): Cause[] => {
    const command = { line, invocation, all };
    return invocationConcerns(invocation, all, surroundings).map((concern) => ({
      concern,
      command,
    }));
  });
  if (incomplete) causes.push({ concern: UNREADABLE });
  return causes;
}

/** The commands of an action that match one of these entries, each as a high risk. */
export function causesOfListing(
  action: Action,
  entries: readonly string[],
  reason: string,
): Cause[] {
  if (action.kind !== 'shell') return [];
  const all = invocationsOf(action.command).list;
  return all
    .filter((invocation) => entries.some((entry) => matchesEntry(entry, invocation)))
    .map((invocation) => ({
      concern: { risk: 'high', reason },
      command: { line: action.command, invocation, all },
    }));
}

export const isUnparsed = ({ concern }: Cause): boolean => concern === UNREADABLE;

/** Sorts the list. */
export function assessmentOf(concerns: Concern[]): Assessment {
  concerns.sort(worstFirst);
  const { risk, reason } = concerns[0] ?? ORDINARY.safe;
  if (!atLeast(risk, 'medium')) return { risk, reason, reasons: [reason], unreadable: false };

  const notable = concerns.filter((concern) => atLeast(concern.risk, 'medium'));
  return {
    risk,
    reason,
    reasons: unique([reason, ...notable.map((concern) => concern.reason)]),
    unreadable: concerns.includes(UNREADABLE),
  };
}

function concernsOf(action: Action, surroundings: Surroundings): Concern[] {
  switch (action.kind) {
    case 'shell':
      return shellConcerns(action.command, surroundings);
    case 'read': {
      const path = resolve(action.path, surroundings);
      return [pathConcern('read', path, surroundings) ?? ORDINARY.safe];
    }
    case 'edit': {
      const path = resolve(action.path, surroundings);
      return [pathConcern('write', path, surroundings) ?? ORDINARY.low];
    }
    case 'fetch':
      return [{ risk: 'safe', reason: 'Reads a web page' }];
    case 'mcp':
      return [toolConcern(action.tool)];
  }
}

function shellConcerns(command: string, surroundings: Surroundings): Concern[] {
  const { list, incomplete } = invocationsOf(command);
  const concerns = gather(list, (invocation) => invocationConcerns(invocation, list, surroundings));
  if (incomplete) concerns.push(UNREADABLE);
  return concerns;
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

  const concerns = [
    ...listedConcerns(invocation, surroundings.extraDangerousCommands),
    ...flowConcerns(invocation, all, surroundings),
    ...(onlyUsesToken(invocation, all) ? [] : commandConcerns(invocation)),
    ...fileConcerns(invocation, surroundings),
  ];
  if (!isEveryday(invocation)) concerns.push(ORDINARY.low);
  return concerns;
}

function listedConcerns(invocation: Invocation, entries: readonly string[]): Concern[] {
  return entries
    .filter((entry) => matchesEntry(entry, invocation))
    .map((entry) => ({
      risk: 'high',
      reason: `Listed as dangerous in extraDangerousCommands: ${entry}`,
    }));
}

/**
 * An entry names a program, then words that must all be among its arguments, in any order. `*` is
 * a wildcard.
 */
function matchesEntry(entry: string, { program, words, flags }: Invocation): boolean {
  const [first, ...rest] = wordList(entry);
  if (!first || !matchesWildcard(programName(first), program)) return false;

  const isGiven = (wanted: string): boolean =>
    wanted === '*' || flags.has(wanted) || words.some((word) => matchesWildcard(wanted, word));
  return rest.every(isGiven);
}
