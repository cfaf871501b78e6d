// What the rest of a command line means for a look at one of its commands. The look is taken
// before any of the line has run.
import { statSync } from 'node:fs';
import { wordSet } from '../../../core/base/collections.ts';
import { resolve } from '../../../core/base/paths.ts';
import type { CommandInLine } from '../../../core/hazards/assess.ts';
import type { Site } from '../../../core/model/action.ts';
import { valuesOfFlags } from '../../../core/shell/arguments.ts';
import type { Invocation } from '../../../core/shell/invocations.ts';
import { type Construct, parseScript, writes } from '../../../core/shell/parse.ts';
import { realPath } from '../../../workspace/machine.ts';

/** With these, a command that is written later may run first. */
const OUT_OF_ORDER: Construct[] = ['control', 'function', 'background', 'arithmetic'];
/** They start their command here, and with the words as given. */
const PLAIN_WRAPPERS = wordSet('timeout time command');
const MAY_CHANGE_FOLDER = wordSet('cd pushd popd chdir set-location sl push-location source .');
/** A `cd` that the line starts with, and that all the rest comes after. */
const LEADING_CD = /^\s*cd\s[^;&|\n]+(&&|;|\n)/;
/** A variable that sends git or `cd` somewhere else. */
const REDIRECTING = /\b(GIT_(DIR|WORK_TREE|INDEX_FILE|CONFIG\w*|\w+_PATHSPECS)|CDPATH|HOME)\s*=/;
/** A `..` after a name, which may be a link to anywhere. */
const BACKS_OUT = /(^|\/)(?!\.\.?\/)[^/]+\/+(\.\/+)*\.\.(\/|$)/;
/** Another user's home, the last folder as in `cd -`, or git's `:(magic)`. */
const SPECIAL_START = /^(~[^/]|-$|:)/;
/** Several short flags in one word, each of which is listed by itself as well. */
const CLUSTER = /^-[a-zA-Z]{2,}$/;

const GIT_FLAGS = wordSet('-C --no-pager');
const READERS = wordSet(
  'cd pwd ls cat head tail wc grep rg diff stat du echo printf test [ true set cut tr nl jq date which',
);
const READING_GIT = /^(status|diff|log|show|fetch|rev-parse|ls-files|worktree list|branch$)( |$)/;

/** The commands of the line that may have run by the time that this one does. */
export function commandsBefore({ line, invocation, all }: CommandInLine): Invocation[] {
  if (mayRunOutOfOrder(line)) return all.filter((other) => other !== invocation);
  return all.slice(0, all.indexOf(invocation));
}

function mayRunOutOfOrder(line: string): boolean {
  const { constructs } = parseScript(line);
  return OUT_OF_ORDER.some((construct) => constructs.has(construct));
}

/** Whether it leaves the work tree as it is. What a wrapper starts is listed by itself. */
export function onlyReads({ program, operands, flags, redirects, wraps }: Invocation): boolean {
  if (redirects.some((each) => writes(each) && each.file?.value !== '/dev/null')) return false;
  if (program === 'git') return READING_GIT.test(operands.join(' ')) && !flags.has('--output');
  if (program === 'sort' || program === 'uniq') return operands.length === 0 && !flags.has('-o');
  return wraps || program === '' || READERS.has(program);
}

/** Whether it has no flag but these, and those of git itself that a look can follow. */
export function hasOnlyFlags({ flags }: Invocation, known: ReadonlySet<string>): boolean {
  return [...flags].every((flag) => known.has(flag) || GIT_FLAGS.has(flag) || CLUSTER.test(flag));
}

/** The real folder that a command runs in, if the line leaves no doubt of it. */
export function workingFolder(command: CommandInLine, site: Site): string | undefined {
  const { line, invocation } = command;
  const isRedirected = REDIRECTING.test(line) || site.env?.GIT_DIR !== undefined;
  // Bash and PowerShell do not agree on what a backslash is.
  const isAmbiguous = site.platform === 'win32' && line.includes('\\');
  if (isRedirected || isAmbiguous || !runsHere(invocation) || !isSureOfCd(command)) {
    return undefined;
  }

  const ownSteps = invocation.program === 'git' ? valuesOfFlags(invocation, '-C') : [];
  let folder = realPath(site.folder);
  for (const step of [...invocation.folders, ...ownSteps]) {
    const next = pathIn(folder, step, site);
    if (!next || !statSync(next, { throwIfNoEntry: false })?.isDirectory()) return undefined;
    folder = realPath(next);
  }
  return folder;
}

function runsHere({ wrapper }: Invocation): boolean {
  return !wrapper || (PLAIN_WRAPPERS.has(wrapper.program) && runsHere(wrapper));
}

/** Any other `cd` may be skipped, or end with its subshell. */
function isSureOfCd(command: CommandInLine): boolean {
  const { line, all } = command;
  const moves = commandsBefore(command).filter(({ program }) => MAY_CHANGE_FOLDER.has(program));
  if (moves.length === 0) return true;
  return moves.length === 1 && moves[0] === all[0] && LEADING_CD.test(line) && !isDetached(line);
}

const isDetached = (line: string): boolean => parseScript(line).constructs.has('background');

/** The absolute path that a word means in a folder, if the word alone tells. */
export function pathIn(folder: string, word: string, site: Site): string | undefined {
  const isUnclear = word === '' || /[$`]/.test(word) || SPECIAL_START.test(word);
  return isUnclear || BACKS_OUT.test(word) ? undefined : resolve(word, site, folder);
}
