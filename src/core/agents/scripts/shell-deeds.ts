// The harmful things that a shell script does. A script is full of what would be doubtful on one
// line, such as deleting "$folder", so only what is plain counts.
import { contains } from '../../base/paths.ts';
import { type Concern, type Risk, atLeast } from '../../base/risk.ts';
import type { Span } from '../../formats/tree.ts';
import { shellCauses } from '../../hazards/assess.ts';
import { sendsData } from '../../hazards/file-risk.ts';
import type { Surroundings } from '../../model/action.ts';
import { fileUses } from '../../shell/file-uses.ts';
import { type Invocation, invocationsOf } from '../../shell/invocations.ts';
import { HOME, PROJECT, anchored } from './anchors.ts';
import { spanOf } from './spans.ts';

export interface Deed extends Concern {
  span: Span;
}

/** A script is rated the same on every machine. */
const ANYWHERE: Surroundings = {
  folder: PROJECT,
  home: HOME,
  platform: 'linux',
  extraDangerousCommands: [],
};

export const TALKS: Concern = { risk: 'medium', reason: 'Talks to another machine' };
export const LOCAL_HOST = /\b(localhost|127\.0\.0\.1)(?![\w.-])/;

const COMPUTED = /[$`]/;
/** What a script keeps for itself. */
const OWN_SCRATCH = /te?mp|cache|lock|state|logs?\b|session|backup/i;

/** Hooks keep their state there, out of the way of commits. */
const NOTE_IN_GIT_FOLDER = /\/\.git\/(?!hooks|config|info\/attributes|modules|worktrees)/;

export function shellDeeds(code: string): Deed[] {
  const line = anchored(code);
  const harms = shellCauses(line, ANYWHERE).flatMap(({ concern, command }) => {
    if (!command || !atLeast(concern.risk, 'medium')) return [];
    const risk = riskInScript(concern, command.invocation);
    if (risk === 'low') return [];
    return { risk, reason: concern.reason, span: spanOf(command.invocation, line) };
  });
  const sendings = invocationsOf(line)
    .list.filter(talksToOthers)
    .map((each) => ({ ...TALKS, span: spanOf(each, line) }));
  return [...harms, ...sendings];
}

function talksToOthers(invocation: Invocation): boolean {
  const given = invocation.words.join(' ');
  const onlyCopies = invocation.program === 'rsync' && !given.includes(':');
  return sendsData(invocation) && !onlyCopies && !LOCAL_HOST.test(given);
}

function riskInScript({ id, verb, risk }: Concern, invocation: Invocation): Risk {
  // Scripts often build a command in a variable, and name their own functions by any verb.
  if (id === 'eval' || verb !== undefined) return 'medium';
  if (onlyTakesNotes(invocation)) return 'low';

  const deleted = deletedBy(invocation);
  if (deleted.length === 0 || deleted.some(holdsEverything)) return risk;
  if (deleted.every((path) => COMPUTED.test(path) || OWN_SCRATCH.test(path))) return 'low';
  // A folder that the script keeps in a variable is mostly one that it makes anew.
  return COMPUTED.test(invocation.text) ? 'medium' : risk;
}

function onlyTakesNotes(invocation: Invocation): boolean {
  const uses = fileUses(invocation, ANYWHERE).filter(({ path }) => !path.startsWith('/dev/'));
  const onlyPrints = /^(echo|printf|cat|jq|tee|touch|)$/.test(invocation.program);
  return onlyPrints && uses.length > 0 && uses.every(({ path }) => NOTE_IN_GIT_FOLDER.test(path));
}

function deletedBy(invocation: Invocation): string[] {
  const { program, words, wrapper, feeders } = invocation;
  const search = [invocation, wrapper, ...feeders].find((each) => each?.program === 'find');
  if (search && (program === 'rm' || words.includes('-delete'))) return search.words.slice(0, 1);
  return fileUses(invocation, ANYWHERE).flatMap(({ path, use }) => (use === 'delete' ? path : []));
}

function holdsEverything(path: string): boolean {
  const folder = path.replace(/\/\*$/, '') || '/';
  return contains(folder, HOME) || contains(folder, PROJECT);
}
