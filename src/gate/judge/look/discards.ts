// The git commands that throw uncommitted work away do no harm where there is none.
import { existsSync } from 'node:fs';
import { unique, wordSet } from '../../../core/base/collections.ts';
import type { Concern } from '../../../core/base/risk.ts';
import { listSome } from '../../../core/base/wording.ts';
import { DELETES_OUTPUT } from '../../../core/hazards/deletion-risk.ts';
import { hasFlag, valuesOfFlags } from '../../../core/shell/arguments.ts';
import type { Invocation } from '../../../core/shell/invocations.ts';
import { realPath } from '../../../workspace/machine.ts';
import type { WorkTree } from '../../../workspace/work-tree.ts';
import type { Checkout } from './checkouts.ts';
import { DELETES_OWN_FOLDER, movesFiles } from './deletion.ts';
import { commandsBefore, hasOnlyFlags, onlyReads, pathIn, workingFolder } from './line.ts';
import type { Look, Sight } from './look.ts';
import { isOutput } from './output.ts';
import { temporaryFolders } from './temporary.ts';

interface Discard {
  /** As written. With none, the whole checkout. */
  paths: string[];
  /** Where the new content comes from. By default, the index. */
  revision?: string;
}

/** A checkout, and the folder of it that a command runs in. */
interface Scene extends Checkout {
  folder: string;
}

const NOTHING_TO_LOSE: Concern = { risk: 'low', reason: 'There is no uncommitted work to lose' };

const DISCARD_FLAGS = wordSet(
  '-q --quiet -f --force --discard-changes -r -S --staged -W --worktree -s --source',
);
const CLEAN_FLAGS = wordSet('-q --quiet -f --force -d -x -X');
const FORCE_FLAGS = wordSet('-f --force');
/** A discard with no revision only takes work away, and gets a look of its own. */
const ONLY_DISCARDS = /^(checkout -- |checkout \.$|worktree remove |restore (?!.*-[sS]))/;
/** The first name that holds a wildcard, and all after it. */
const FROM_WILDCARD = /(^|\/)[^/]*[*?[{\\].*$/s;

export const lookAtDiscard: Look = async (sight) => {
  const scene = sceneOf(sight, DISCARD_FLAGS);
  const discard = scene && (await discardBy(sight.invocation, scene.files));
  const paths = discard && pathsIn(scene, discard.paths, sight);
  if (!paths) return undefined;
  if (onlySwitches(sight.invocation, discard)) return NOTHING_TO_LOSE;

  // Where git knows no such path, the command may well run in another folder than we think.
  const { files } = scene;
  const areKnown = await Promise.all(paths.map((path) => files.tracksAnyIn(path)));
  if (!areKnown.every(Boolean)) return undefined;

  const work = await files.unstagedIn(paths);
  if (discard.revision === undefined) return outcome(sight, work);

  const commit = await files.commit(discard.revision);
  if (!commit) return undefined;
  const staged = await files.stagedIn(paths);
  return outcome(sight, [...work, ...staged, ...(await files.inTheWayOf(commit, paths))]);
};

/** A branch may be named like a file. Unless it is forced, git keeps the work as it switches. */
function onlySwitches(invocation: Invocation, { paths }: Discard): boolean {
  const namesOnlyBranch = invocation.operands[0] === 'checkout' && paths.length === 0;
  return namesOnlyBranch && !hasFlag(invocation, '-f', '--force');
}

async function discardBy(invocation: Invocation, files: WorkTree): Promise<Discard | undefined> {
  const [subcommand, ...operands] = invocation.operands;
  switch (subcommand) {
    case 'checkout':
      return discardByCheckout(invocation, files);
    case 'switch':
      return { paths: [], revision: operands[0] };
    case 'rm':
      return { paths: operands, revision: 'HEAD' };
    case 'restore': {
      const usual = hasFlag(invocation, '-S', '--staged') ? 'HEAD' : undefined;
      return {
        paths: operands,
        revision: valuesOfFlags(invocation, '-s', '--source').at(-1) ?? usual,
      };
    }
    default:
      return undefined;
  }
}

async function discardByCheckout(invocation: Invocation, files: WorkTree): Promise<Discard> {
  const { words } = invocation;
  const [first, ...rest] = invocation.operands.slice(1);
  if (first === undefined) return { paths: [], revision: 'HEAD' };

  const startsWithRevision = words.includes('--')
    ? words.indexOf(first) < words.indexOf('--')
    : (await files.commit(first)) !== undefined;
  return startsWithRevision ? { paths: rest, revision: first } : { paths: [first, ...rest] };
}

export const lookAtClean: Look = async (sight) => {
  const { invocation } = sight;
  const named = invocation.operands.slice(1);
  const scene = sceneOf(sight, CLEAN_FLAGS);
  const paths = scene && pathsIn(scene, named.length > 0 ? named : ['.'], sight);
  if (!paths) return undefined;

  const { files } = scene;
  if (!paths.every((path) => existsSync(`${files.folder}/${path}`))) return undefined;
  const untracked = hasFlag(invocation, '-X') ? [] : await files.untrackedIn(paths);
  const ignored = hasFlag(invocation, '-x', '-X') ? await files.ignoredIn(paths) : [];
  return outcome(sight, untracked, ignored);
};

export const lookAtWorktree: Look = async (sight) => {
  const { invocation, line, site } = sight;
  const named = invocation.operands[2] ?? '';
  const isTemporary = temporaryFolders(line).includes(named);
  if (isTemporary && !commandsBefore(sight).some(movesFiles)) {
    return DELETES_OWN_FOLDER;
  }

  const scene = sceneOf(sight, FORCE_FLAGS);
  const path = scene && pathIn(scene.folder, named, site);
  const files = path ? sight.checkouts.holding(realPath(path))?.files : undefined;
  if (!path || files?.folder !== realPath(path)) return undefined;

  const all = [''];
  const work = await Promise.all([
    files.unstagedIn(all),
    files.stagedIn(all),
    files.untrackedIn(all),
  ]);
  return outcome(sight, work.flat(), await files.ignoredIn(all));
};

/** Undefined where what is there now says nothing sure of what the command will find. */
function sceneOf(sight: Sight, knownFlags: ReadonlySet<string>): Scene | undefined {
  const { invocation } = sight;
  if (!invocation.isLiteral || !hasOnlyFlags(invocation, knownFlags)) return undefined;
  if (!commandsBefore(sight).every(makesNoWork)) return undefined;

  const folder = workingFolder(sight, sight.site);
  const checkout = sight.checkouts.holding(folder);
  return checkout && folder ? { ...checkout, folder } : undefined;
}

function makesNoWork(invocation: Invocation): boolean {
  const { program, words, redirects } = invocation;
  const discards =
    program === 'git' && redirects.length === 0 && ONLY_DISCARDS.test(words.join(' '));
  return discards || onlyReads(invocation);
}

/** As git lists them. A wildcard stands for the whole folder that it starts in. */
function pathsIn(scene: Scene, words: readonly string[], { site }: Sight): string[] | undefined {
  if (words.length === 0) return [''];

  const paths: string[] = [];
  for (const word of words) {
    if (!pathIn(scene.folder, word, site)) return undefined;
    const stem = pathIn(scene.folder, word.replace(FROM_WILDCARD, '$1.'), site);
    const relative = stem && scene.relative(stem);
    if (relative === undefined) return undefined;
    paths.push(relative);
  }
  return paths;
}

/** An ignored file is work too, unless a build or a test makes it again. */
function outcome({ concern }: Sight, changed: string[], ignored: string[] = []): Concern {
  const work = unique([...changed, ...ignored.filter((path) => !isOutput(path))]);
  if (work.length > 0) return { ...concern, reason: `${concern.reason}: ${listSome(work, 3)}` };
  return ignored.length > 0 ? DELETES_OUTPUT : NOTHING_TO_LOSE;
}
