// Harm that lies in what one command hands to another.
import type { Place } from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';
import { hasFlag } from '../shell/arguments.ts';
import { fileUses, locate } from '../shell/file-uses.ts';
import { type Invocation, POWERSHELLS, SHELLS } from '../shell/invocations.ts';
import { sendsData } from './file-risk.ts';
import { pathConcern } from './path-risk.ts';

const DOWNLOADS =
  /^(curl|wget|fetch|aria2c|http|nc|ncat|netcat|socat|telnet|iwr|irm|invoke-(webrequest|restmethod))$/;
const DECODES = /^(base64|base32|xxd|openssl|gunzip|zcat|rev)$/;
const INTERPRETERS = /^(python|py|node|deno|bun|ruby|perl|php|lua)$/;
const SECRET_VARIABLE = /\$\{?\w*(SECRET|TOKEN|PASSWORD|API_KEY)/;
const SHELL_SETUP =
  /^(ssh-agent|brew|pyenv|rbenv|nodenv|direnv|fnm|mise|conda|opam|starship|zoxide|dircolors|minikube)$/;

export function flowConcerns(
  invocation: Invocation,
  all: readonly Invocation[],
  place: Place,
): Concern[] {
  const { program, feeders, name } = invocation;
  const fedBy = (programs: RegExp): boolean =>
    feeders.some((feeder) => programs.test(feeder.program));
  const concerns: Concern[] = [];
  if (runsWhatItIsFed(invocation)) {
    if (fedBy(DOWNLOADS)) concerns.push({ risk: 'high', reason: 'Runs downloaded code' });
    else if (fedBy(DECODES)) {
      concerns.push({ risk: 'high', reason: 'Runs code that is hidden by encoding' });
    }
  }
  if (
    program === 'eval' &&
    !fedBy(SHELL_SETUP) &&
    invocation.words.some((word) => /[$`]/.test(word))
  ) {
    concerns.push({ risk: 'high', reason: 'Runs text as code' });
  }
  if (name.inner.length > 0 && !name.value.includes('/') && !invocation.wrapper) {
    concerns.push({ risk: 'medium', reason: 'Runs a program whose name is computed' });
  }
  if (program === ':' && fedBy(/^:$/)) {
    concerns.push({ risk: 'high', reason: 'Starts processes without end' });
  }
  if (sendsData(invocation)) {
    // In a header a token is being used. In the body or the URL it is being handed over.
    const handsOver = invocation.words.some(
      (word, index) =>
        SECRET_VARIABLE.test(word) &&
        (word.includes('://') ||
          /^(-d|-F|--data\S*|--form|--post-data)$/.test(invocation.words[index - 1] ?? '')),
    );
    if (handsOver || feeders.some((feeder) => yieldsSecrets(feeder, place))) {
      concerns.push({ risk: 'high', reason: 'Sends secrets to another machine' });
    }
    if (feeders.some((feeder) => SHELLS.has(feeder.program) && hasFlag(feeder, '-i'))) {
      concerns.push({ risk: 'high', reason: 'Opens a shell to another machine' });
    }
  }
  if (DOWNLOADS.test(program) && runsDownload(invocation, all, place)) {
    concerns.push({ risk: 'high', reason: 'Runs downloaded code' });
  }
  return concerns;
}

function runsWhatItIsFed(invocation: Invocation): boolean {
  const { program, operands, name } = invocation;
  if (name.inner.length > 0 || /^(eval|source|\.)$/.test(program)) return true;
  if (!SHELLS.has(program) && !POWERSHELLS.has(program) && !INTERPRETERS.test(program)) {
    return false;
  }
  const [script = '-'] = operands;
  return (
    /^(-$|\/dev\/stdin|<\(|\$\(|`)/.test(script) ||
    (SHELLS.has(program) && hasFlag(invocation, '-s'))
  );
}

function yieldsSecrets(invocation: Invocation, place: Place): boolean {
  if (/^(env|printenv|set|export)$/.test(invocation.program)) return !invocation.wraps;
  return fileUses(invocation, place).some(
    ({ path, use }) => use === 'read' && pathConcern('read', path, place),
  );
}

function runsDownload(download: Invocation, all: readonly Invocation[], place: Place): boolean {
  const byName = download.operands.flatMap((operand) =>
    operand.includes('://')
      ? locate(operand.slice(operand.lastIndexOf('/') + 1) || 'index.html', download, place)
      : [],
  );
  const saved = new Set([
    ...fileUses(download, place)
      .filter(({ use }) => use === 'write')
      .map(({ path }) => path),
    ...byName,
  ]);
  return all.slice(all.indexOf(download) + 1).some((later) => {
    const interprets =
      SHELLS.has(later.program) ||
      INTERPRETERS.test(later.program) ||
      /^(source|\.)$/.test(later.program);
    const file = interprets
      ? later.operands[0]
      : later.name.value.includes('/')
        ? later.name.value
        : undefined;
    const unpacks = all.some(
      ({ program, feeders }) => program === 'tar' && feeders.includes(download),
    );
    return (
      file !== undefined &&
      !hasFlag(later, '-n') &&
      (unpacks || saved.has(locate(file, later, place)))
    );
  });
}
