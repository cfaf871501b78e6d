// `TOKEN=$(gh auth token)` shows the token to no one, as long as the line only signs in with it.
import type { Invocation } from '../shell/invocations.ts';

const TOKEN = '$(gh auth token)';
const GITHUB_URL = /^https:\/\/([\w-]+\.)*github(usercontent)?\.com\//;
const SIGNS_IN = /^authorization: /i;
const LISTS_VARIABLES = /^(env|printenv|set|declare|typeset)$/;

export function onlyUsesToken(invocation: Invocation, all: readonly Invocation[]): boolean {
  if (!printsToken(invocation) || all.filter(printsToken).length > 1) return false;

  const isCaptured = all.some((other) => holdersIn(other).length > 0 || mentionsToken(other));
  return isCaptured && !all.some(mayShowToken);
}

const printsToken = ({ program, operands }: Invocation): boolean =>
  program === 'gh' && operands[0] === 'auth' && operands[1] === 'token';

const mentionsToken = ({ words }: Invocation): boolean =>
  words.some((word) => word.includes(TOKEN));

/** The names of the variables that hold the token. */
function holdersIn({ variables }: Invocation): string[] {
  return [...variables].filter(([, value]) => value.includes(TOKEN)).map(([name]) => name);
}

function mayShowToken(invocation: Invocation): boolean {
  const { program, words, input = '', wraps } = invocation;
  if (program === 'export') return !words.some((word) => word.includes('='));
  if (LISTS_VARIABLES.test(program) && !wraps) return !onlySetsOptions(invocation);
  if (mentionsToken(invocation)) return !signsInToGitHub(invocation);

  const text = `${words.join(' ')} ${input}`;
  return holdersIn(invocation).some((name) => new RegExp(`\\b${name}\\b`).test(text));
}

/** `set -x` prints each command as it is filled in. */
const onlySetsOptions = ({ program, flags }: Invocation): boolean =>
  program === 'set' && flags.size > 0 && !flags.has('-x');

function signsInToGitHub({ program, words, operands, flags }: Invocation): boolean {
  if (program !== 'curl' || flags.has('-v') || flags.has('--verbose')) return false;
  const isInHeader = words.every((word) => !word.includes(TOKEN) || SIGNS_IN.test(word));
  return isInHeader && operands.every((url) => GITHUB_URL.test(url));
}
