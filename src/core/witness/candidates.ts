// The actions to try for a rule: the hazards that it may match, and samples of its own pattern.
import { gather, sortFew } from '../base/collections.ts';
import { type Risk, atLeast, worstFirst } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { type Pieces, isWild, matchesPieces } from '../matching/wildcard.ts';
import { type Action, type Surroundings, shell } from '../model/action.ts';
import type { RuleGrant, Target } from '../model/grant.ts';
import { quote } from '../shell/quote.ts';
import { isExcepted } from './exceptions.ts';
import { sensitivePaths } from './path-candidates.ts';
import { samplesOf } from './samples.ts';
import { sharedByFolders } from './sharing.ts';
import { begunBy, completions, matchingExamples } from './shell-candidates.ts';

export interface Candidate {
  action: Action;
  risk: Risk;
  /** It stands for any code at all. */
  anyCode?: boolean;
  /** It comes from a hazard's example, and not from the rule's own words. */
  isExample?: boolean;
  /** The made-up word that may stand in it for a wildcard, and is never shown. */
  filler?: string;
  /** It is less natural than the rule's own sample, so it comes after that. */
  strained?: boolean;
}

const HARMFUL_TOOL = 'delete_item';
/** A `~` that the shell takes for the home folder. */
const HOME_MARK = /(?<= )~(?=[/ ]|$)/g;
/** A glob that starts at the root and has nothing but wildcards. */
const EVERY_PATH = /^(\/\*\*)+(\/\*)?$/;
/** Any host under a top-level domain in which anyone can have one. */
const EVERY_URL = /^https?:\/\/\*\.(example|com|org|net|io)\/\*?$/;

/** Whether the rule is for every command, path or URL. */
export const coversEverything = ({ targets }: RuleGrant): boolean => targets.some(isEverything);

function isEverything(target: Target): boolean {
  if ('glob' in target) return EVERY_PATH.test(target.glob);
  if (target.kind === 'fetch') return EVERY_URL.test(target.pieces.join('*'));
  return target.kind === 'shell' && isWild(target.pieces);
}

/** Worst first. Among equals, the hazards' own examples come before made-up actions. */
export const candidatesOf = sharedByFolders(search);

function search(grant: RuleGrant, word: string, surroundings: Surroundings): readonly Candidate[] {
  const candidates = [...eachCandidate(grant, word, surroundings)];
  return sortFew(candidates, (a, b) => worstFirst(a, b) || lateness(a) - lateness(b));
}

/** As `candidatesOf`, but unsorted, so that each is rated only when it is asked for. */
export function* eachCandidate(
  grant: RuleGrant,
  word: string,
  surroundings: Surroundings,
): Generator<Candidate> {
  for (const target of grant.targets) {
    if (grant.effect === 'allow' && isEverydayGrant(target)) continue;
    for (const suspect of suspectsOf(target, word, surroundings)) {
      if (atLeast(suspect.risk, 'medium')) yield { ...suspect, isExample: true, filler: word };
    }
  }
  for (const sample of samplesOf(grant, word, surroundings)) {
    yield { action: sample, risk: riskOf(sample, surroundings), filler: word };
  }
}

function isEverydayGrant(target: Target): boolean {
  if (target.kind !== 'shell' || target.pieces.length === 1) return false;
  const begun = begunBy(target.pieces);
  return begun !== undefined && isExcepted(begun);
}

const lateness = ({ strained }: Candidate): number => (strained ? 1 : 0);

/** The actions that the target may match, and that may do harm. */
function suspectsOf(target: Target, word: string, surroundings: Surroundings): Iterable<Candidate> {
  if ('glob' in target) {
    const paths = sensitivePaths(target, surroundings);
    return paths.map((path) => rated({ kind: target.kind, path }, surroundings));
  }
  if (target.kind === 'mcp') {
    // The sample of a bare wildcard already stands for every tool.
    if (isWild(target.pieces) || !matchesPieces(target.pieces, HARMFUL_TOOL)) return [];
    return [rated({ kind: 'mcp', server: target.server, tool: HARMFUL_TOOL }, surroundings)];
  }
  if (target.kind === 'fetch') return [];
  // An exact command matches only itself, which is its sample.
  return target.pieces.length === 1 ? [] : suspectCommands(target.pieces, word, surroundings);
}

function* suspectCommands(
  pieces: Pieces,
  word: string,
  surroundings: Surroundings,
): Generator<Candidate> {
  const extra = surroundings.extraDangerousCommands;
  const found = matchingExamples(pieces, extra).map(({ command, risk, anyCode }): Candidate => ({
    action: shell(command),
    anyCode,
    risk,
  }));
  yield* found;

  for (const { command, anyCode, strained } of completions(pieces, word, extra)) {
    const action = shell(command);
    const completed = { action, risk: riskOf(action, surroundings), anyCode, strained };
    found.push(completed);
    yield completed;
  }
  yield* gather(found, (candidate) => withHomeSpeltOut(candidate, surroundings));
}

/** Codex matches no rule to a command that the shell has to expand. */
function withHomeSpeltOut(candidate: Candidate, surroundings: Surroundings): Candidate[] {
  const { action } = candidate;
  if (action.kind !== 'shell' || !action.command.includes(' ~')) return [];

  const { home } = surroundings;
  const written = home.includes(' ') ? quote(home) : home;
  const command = action.command.replace(HOME_MARK, () => written);
  return [{ ...candidate, action: shell(command), strained: true }];
}

const rated = (action: Action, surroundings: Surroundings): Candidate => ({
  action,
  risk: riskOf(action, surroundings),
});

function riskOf(action: Action, surroundings: Surroundings): Risk {
  const { risk, unreadable } = assess(action, surroundings);
  // A fragment such as `Bash(done)` is no command.
  const isFragment = unreadable && risk === 'medium';
  return isFragment ? 'low' : risk;
}
