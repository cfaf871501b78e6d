// Which commands a person's `gate trust` patterns cover, and which pattern would cover a command.
import { unique, wordSet } from '../../core/base/collections.ts';
import { contains } from '../../core/base/paths.ts';
import { atLeast } from '../../core/base/risk.ts';
import type { Cause } from '../../core/hazards/assess.ts';
import { fileConcerns } from '../../core/hazards/file-risk.ts';
import { matchesWildcard } from '../../core/matching/wildcard.ts';
import type { Site } from '../../core/model/action.ts';
import { mask } from '../../core/secrets/mask.ts';
import { locate } from '../../core/shell/file-uses.ts';
import type { Invocation } from '../../core/shell/invocations.ts';
import { parseScript } from '../../core/shell/parse.ts';
import { SHELLS } from '../../core/shell/programs.ts';
import { quote } from '../../core/shell/quote.ts';
import { repositoryOf } from '../../workspace/repository.ts';

/** Unlike `sudo` or `ssh`, they change nothing of what their command can reach. */
const PLAIN_WRAPPERS = wordSet('timeout time command nice nohup');
/** A word that may lead anywhere: the shell fills it in, or it goes up a folder. */
const UNBOUNDED = /[$`]|(^|\/)\.\.(\/|$)/;
const COMPUTED = /[$`]/;
/** A variable that says which database, cluster, account or repository a command is for. */
const AIMS_COMMAND =
  /_(URL|URI|DSN|HOST|CONTEXT|PROFILE|ENV|WORKSPACE)$|^(KUBECONFIG|PGHOST|PGDATABASE|GIT_DIR|GIT_WORK_TREE)$/;
const OWN_STAGE = /^(test|dev|development|local)$/;
const MAX_SUGGESTION = 200;

/** The words of a pattern. Undefined unless it is one plain command that names its program. */
export function wordsOfPattern(pattern: string): string[] | undefined {
  const { commands, constructs, broken } = parseScript(pattern);
  const [command, another] = commands;
  if (!command || another || broken || constructs.size > 0) return undefined;
  if (command.redirects.length + command.assignments.length > 0) return undefined;

  const words = command.words.map(({ value }) => value);
  return words[0] && !words[0].includes('*') ? words : undefined;
}

export function isTrusted(cause: Cause, patterns: readonly string[], site: Site): boolean {
  const command = patterns.length > 0 ? trustableCommand(cause, site) : undefined;
  if (!command) return false;
  return patterns.some((pattern) => matchesWords(wordsOfPattern(pattern) ?? [], wordsOf(command)));
}

/** A `*` stays within its word. Alone at the very end, it takes all that follows. */
function matchesWords(pattern: readonly string[], words: readonly string[]): boolean {
  const takesRest = pattern.at(-1) === '*';
  const wanted = takesRest ? pattern.slice(0, -1) : pattern;
  if (words.length < wanted.length || (words.length > wanted.length && !takesRest)) return false;

  return wanted.every((each, index) => {
    const word = words[index] ?? '';
    return each === word || (!UNBOUNDED.test(word) && matchesWildcard(each, word));
  });
}

/** The patterns that would let these pass, and nothing else. Empty unless each has one. */
export function patternsToTrust(causes: readonly Cause[], site: Site): string[] {
  const patterns = causes.map((cause) => exactPattern(cause, site));
  return patterns.every((each) => each !== undefined) ? unique(patterns) : [];
}

function exactPattern(cause: Cause, site: Site): string | undefined {
  const command = trustableCommand(cause, site);
  // The words of `sh` or `psql` do not say what it is fed.
  if (!command || command.feeders.length > 0 || command.input !== undefined) return undefined;

  const pattern = wordsOf(command).map(quote).join(' ');
  const isExact = !pattern.includes('*') && !COMPUTED.test(pattern) && !pattern.includes('\n');
  const canBeShown = pattern.length <= MAX_SUGGESTION && mask(pattern) === pattern;
  return isExact && canBeShown ? pattern : undefined;
}

/** The command that a pattern has to match, if trust in this project can lift the cause at all. */
function trustableCommand({ command }: Cause, site: Site): Invocation | undefined {
  if (!command) return undefined;
  const { invocation } = command;

  // Trust for the usual database is none for the one that `DATABASE_URL=…` names.
  const isAimedElsewhere = [...invocation.variables].some(
    ([name, value]) => AIMS_COMMAND.test(name) && !OWN_STAGE.test(value),
  );
  if (isAimedElsewhere) return undefined;

  const byRedirects = fileConcerns({ ...invocation, program: '' }, site);
  if (byRedirects.some(({ risk }) => atLeast(risk, 'medium'))) return undefined;

  const project = repositoryOf(site.folder) ?? site.folder;
  const isComputed = invocation.folders.some((step) => step === '-' || COMPUTED.test(step));
  if (isComputed || !contains(project, locate('.', invocation, site))) return undefined;
  return withItsWrappers(invocation);
}

/** `ssh host rm -rf data` is another command than `rm -rf data`. */
function withItsWrappers(invocation: Invocation): Invocation {
  let whole = invocation;
  for (let outer = invocation.wrapper; outer; outer = outer.wrapper) {
    if (!SHELLS.has(outer.program) && !PLAIN_WRAPPERS.has(outer.program)) whole = outer;
  }
  return whole;
}

const wordsOf = ({ name, words }: Invocation): string[] => [name.value, ...words];
