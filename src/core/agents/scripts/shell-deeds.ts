// The harmful things that a shell script does. A script is full of what would be doubtful on one
// line, such as deleting "$folder", so only what is plain counts.
import { contains } from '../../base/paths.ts';
import { type Concern, type Risk, atLeast } from '../../base/risk.ts';
import type { Span } from '../../formats/tree.ts';
import { shellCauses } from '../../hazards/assess.ts';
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

export const SENDS: Concern = { risk: 'medium', reason: 'Sends data to another machine' };
export const LOCAL_HOST = /\b(localhost|127\.0\.0\.1)(?![\w.-])/;

const BODY_FLAG = /^(-[a-zA-Z]*[dFT]$|-d.|--(data|form|json|upload|post))/;
const COMPUTED = /[$`]/;
/** What a script keeps for itself. */
const OWN_SCRATCH = /te?mp|cache|lock|state|logs?\b|session|backup/i;

const ONLY_WRITES = /^(echo|printf|cat|jq|tee|touch|cp|rsync|)$/;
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
    .list.filter(sendsToOthers)
    .map((each) => ({ ...SENDS, span: spanOf(each, line) }));
  return [...harms, ...sendings];
}

/** A download, or a question to the project's forge, is everyday work for a hook. */
function sendsToOthers({ program, words }: Invocation): boolean {
  if (LOCAL_HOST.test(words.join(' '))) return false;
  if (program === 'curl' || program === 'wget') return words.some((word) => BODY_FLAG.test(word));
  if (program === 'scp' || program === 'rsync') return words.at(-1)?.includes(':') === true;
  return /^(nc|ncat|netcat|socat)$/.test(program);
}

function riskInScript({ id, verb, risk }: Concern, invocation: Invocation): Risk {
  // Scripts often build a command in a variable, and name their own functions by any verb.
  if (id === 'eval' || verb !== undefined) return 'medium';
  if (onlyTakesNotes(invocation) || makesExecutable(invocation)) return 'low';

  const deleted = deletedBy(invocation);
  if (deleted.length === 0 || deleted.some(holdsEverything)) return risk;
  if (deleted.every((path) => COMPUTED.test(path) || OWN_SCRATCH.test(path))) return 'low';
  // A folder that the script keeps in a variable is mostly one that it makes anew.
  return COMPUTED.test(invocation.text) ? 'medium' : risk;
}

function onlyTakesNotes(invocation: Invocation): boolean {
  if (!ONLY_WRITES.test(invocation.program)) return false;
  const written = fileUses(invocation, ANYWHERE).filter(
    ({ path, use }) => use === 'write' && !path.startsWith('/dev/'),
  );
  return written.length > 0 && written.every(({ path }) => NOTE_IN_GIT_FOLDER.test(path));
}

const makesExecutable = ({ program, words }: Invocation): boolean =>
  program === 'chmod' && /^([ua]?\+x|0?755)$/.test(words[0] ?? '');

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
