// Harm that lies in what one command hands to another.
import { wordSet } from '../base/collections.ts';
import { basename } from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';
import type { Site } from '../model/action.ts';
import { hasFlag } from '../shell/arguments.ts';
import { fileUses, locate } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { POWERSHELLS, SHELLS } from '../shell/programs.ts';
import { sendsData } from './file-risk.ts';
import { pathConcern } from './path-risk.ts';

/** Programs whose output can come from another machine. */
const DOWNLOADS = wordSet(
  'curl wget fetch aria2c http nc ncat netcat socat telnet iwr irm invoke-webrequest invoke-restmethod',
);
/** Programs that turn unreadable text back into code. */
const DECODES = wordSet('base64 base32 xxd openssl gunzip zcat rev');
const INTERPRETERS = /^(python|py|node|deno|bun|ruby|perl|php|lua)$/;
/** A variable that is named for a secret, such as `$GITHUB_TOKEN`. */
const SECRET_VARIABLE = /\$\{?\w*(SECRET|TOKEN|PASSWORD|API_KEY)/;
/** Tools whose manuals say to run their output: `eval "$(ssh-agent)"`. */
const SHELL_SETUP = wordSet(
  'ssh-agent brew pyenv rbenv nodenv direnv fnm mise conda opam starship zoxide dircolors minikube',
);
/** A script that is standard input, or the output of another command. */
const FED_SCRIPT = /^(-$|\/dev\/stdin|<\(|\$\(|`)/;
/** The flags of curl and wget whose value is the body of the request. */
const BODY_FLAG = /^(-d|-F|--data\S*|--form|--post-data)$/;
const PRINTS_ENVIRONMENT = /^(env|printenv|set|export)$/;

interface FlowHazard extends Concern {
  holds: (invocation: Invocation, place: Site, all: readonly Invocation[]) => boolean;
}

/** Among equal risks, the first that holds gives the reason. */
const FLOWS: readonly FlowHazard[] = [
  { risk: 'high', reason: 'Runs downloaded code', holds: runsDownloadedText },
  { risk: 'high', reason: 'Runs code that is hidden by encoding', holds: runsDecodedText },
  { id: 'eval', risk: 'high', reason: 'Runs text as code', holds: evaluatesUnknownText },
  { risk: 'medium', reason: 'Runs a program whose name is computed', holds: hasComputedName },
  { risk: 'high', reason: 'Starts processes without end', holds: isForkBomb },
  {
    id: 'send-secrets',
    risk: 'high',
    reason: 'Sends secrets to another machine',
    holds: sendsSecrets,
  },
  { risk: 'high', reason: 'Opens a shell to another machine', holds: sendsShell },
  { risk: 'high', reason: 'Runs downloaded code', holds: downloadsWhatRunsLater },
];

export function flowConcerns(
  invocation: Invocation,
  all: readonly Invocation[],
  place: Site,
): Concern[] {
  return FLOWS.filter(({ holds }) => holds(invocation, place, all));
}

function isFedBy({ feeders }: Invocation, programs: ReadonlySet<string>): boolean {
  for (const feeder of feeders) if (programs.has(feeder.program)) return true;
  return false;
}

function runsDownloadedText(invocation: Invocation): boolean {
  return isFedBy(invocation, DOWNLOADS) && runsWhatItIsFed(invocation);
}

function runsDecodedText(invocation: Invocation): boolean {
  // A download that is also decoded is named once, as a download.
  if (isFedBy(invocation, DOWNLOADS)) return false;
  return isFedBy(invocation, DECODES) && runsWhatItIsFed(invocation);
}

function runsWhatItIsFed(invocation: Invocation): boolean {
  const { program, operands, name } = invocation;
  if (name.inner.length > 0 || program === 'eval' || isSource(program)) return true;

  const [script = '-'] = operands;
  if (SHELLS.has(program)) return FED_SCRIPT.test(script) || hasFlag(invocation, '-s');
  if (POWERSHELLS.has(program) || INTERPRETERS.test(program)) return FED_SCRIPT.test(script);
  return false;
}

function isSource(program: string): boolean {
  return program === 'source' || program === '.';
}

function evaluatesUnknownText(invocation: Invocation): boolean {
  if (invocation.program !== 'eval' || isFedBy(invocation, SHELL_SETUP)) return false;
  return invocation.words.some((word) => /[$`]/.test(word));
}

function hasComputedName({ name, wrapper }: Invocation): boolean {
  // In `$(npm bin)/tsc` only the folder is computed.
  return name.inner.length > 0 && !name.value.includes('/') && !wrapper;
}

/** The function in `:(){ :|:& };:` pipes into itself. */
function isForkBomb(invocation: Invocation): boolean {
  return invocation.program === ':' && isFedBy(invocation, wordSet(':'));
}

function sendsSecrets(invocation: Invocation, place: Site): boolean {
  if (!sendsData(invocation)) return false;
  if (handsOverVariable(invocation.words)) return true;
  return invocation.feeders.some((feeder) => yieldsSecrets(feeder, place));
}

/** In a header a token is being used. In the body or the URL it is being handed over. */
function handsOverVariable(words: readonly string[]): boolean {
  return words.some((word, index) => {
    if (!SECRET_VARIABLE.test(word)) return false;
    return word.includes('://') || BODY_FLAG.test(words[index - 1] ?? '');
  });
}

function yieldsSecrets(invocation: Invocation, place: Site): boolean {
  if (PRINTS_ENVIRONMENT.test(invocation.program)) return !invocation.wraps;
  return fileUses(invocation, place).some(
    ({ path, use }) => use === 'read' && pathConcern('read', path, place),
  );
}

function sendsShell(invocation: Invocation): boolean {
  return invocation.feeders.some(isInteractiveShell) && sendsData(invocation);
}

function isInteractiveShell(invocation: Invocation): boolean {
  return SHELLS.has(invocation.program) && hasFlag(invocation, '-i');
}

function downloadsWhatRunsLater(
  download: Invocation,
  place: Site,
  all: readonly Invocation[],
): boolean {
  if (!DOWNLOADS.has(download.program)) return false;

  const saved = savedFiles(download, place);
  // An archive can hold a file of any name.
  const isUnpacked = all.some(
    ({ program, feeders }) => program === 'tar' && feeders.includes(download),
  );
  return all.slice(all.indexOf(download) + 1).some((later) => {
    const file = fileRunBy(later);
    if (file === undefined) return false;
    return isUnpacked || saved.includes(locate(file, later, place));
  });
}

/** Where a download may end up: in the files that it writes, or under the name in its URL. */
function savedFiles(download: Invocation, place: Site): string[] {
  const written = fileUses(download, place)
    .filter(({ use }) => use === 'write')
    .map(({ path }) => path);
  const namedByUrl = download.operands
    .filter((operand) => operand.includes('://'))
    .map((url) => locate(basename(url) || 'index.html', download, place));
  return [...written, ...namedByUrl];
}

function fileRunBy(invocation: Invocation): string | undefined {
  const { program, operands, name } = invocation;
  // `bash -n` only checks the syntax.
  if (hasFlag(invocation, '-n')) return undefined;
  if (SHELLS.has(program) || INTERPRETERS.test(program) || isSource(program)) return operands[0];
  return name.value.includes('/') ? name.value : undefined;
}
