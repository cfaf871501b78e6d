// A shell or an interpreter that is started bare runs whatever is typed into it later.
import { hasFlag } from '../shell/arguments.ts';
import type { Invocation } from '../shell/invocations.ts';
import { POWERSHELLS, SHELLS } from '../shell/programs.ts';
import { isInterpreter } from './code-writes.ts';

const STANDARD_INPUT = /^(-|\/dev\/(stdin|tty|fd\/0))$/;
/** The flags with which an interpreter does one thing and ends. */
const ONE_JOB = /^(-[cempvVh?]|--(version|help|eval|print|test|run|check|ini|info|v8-options)\b)/;
const POWERSHELL_JOB = /^-(c|com\w*|f|file|e|ec|enc\w*|v|version|h|help|-version|-help)$/i;
const PROMPTS = /^(irb|pry|jshell|ghci|iex|nu|xonsh)$/;
/** Python's modules that are a prompt, as in `python -m code`. */
const PROMPT_MODULES = /^(code|asyncio|pdb)$/;
/** The programs that give the commands which they start no terminal to read. */
const KEEPS_INPUT = /^(xargs|parallel|nohup)$/;

export function opensSession(invocation: Invocation): boolean {
  return waitsForCode(invocation) && !isFed(invocation);
}

function waitsForCode(invocation: Invocation): boolean {
  const { program, operands, words, wraps, wrapper } = invocation;
  const hasNoScript = operands.length === 0 || STANDARD_INPUT.test(operands[0] ?? '');
  if (hasFlag(invocation, '--version', '--help')) return false;

  if (SHELLS.has(program)) {
    return !hasFlag(invocation, '-c', '-n') && (hasNoScript || words[0] === '-s');
  }
  if (POWERSHELLS.has(program)) {
    if (words.some((word) => /^-noexit$/i.test(word))) return true;
    return hasNoScript && !words.some((word) => POWERSHELL_JOB.test(word));
  }
  if (isInterpreter(program)) return interpreterWaits(invocation, hasNoScript);
  if (PROMPTS.test(program)) return hasNoScript;
  if (PROMPT_MODULES.test(program)) return wrapper?.words[0] === '-m';

  switch (program) {
    case 'cmd':
      return !words.some((word) => /^\/\/?[c?]$/i.test(word));
    case 'sudo':
    case 'doas':
      return !wraps && hasFlag(invocation, '-i', '-s', '--login', '--shell');
    case 'su':
    case 'script':
      return !wraps;
    case 'ssh':
      return operands.length === 1 && !hasFlag(invocation, '-N', '-T', '-G', '-O', '-W');
    default:
      return false;
  }
}

function interpreterWaits({ program, operands, words }: Invocation, hasNoScript: boolean): boolean {
  if (operands[0] === 'repl') return true;
  if (program === 'bun') return false;
  if (program === 'php') return words.length === 0 || words[0] === '-a';

  // To Perl and Ruby, `-i` means editing in place.
  const staysOpen = !/^(perl|ruby)$/.test(program) && /^(-i|--interactive)$/.test(words[0] ?? '');
  return staysOpen || (hasNoScript && !words.some((word) => ONE_JOB.test(word)));
}

/** Whether its input comes from a pipe, a file or the line, and so cannot be typed. */
function isFed({ redirects, feeders, wrapper }: Invocation): boolean {
  const isRedirected = redirects.some(
    ({ operator, file }) => operator.startsWith('<') && !STANDARD_INPUT.test(file?.value ?? ''),
  );
  const [first] = feeders;
  if (isRedirected || (first && !passesOnTyping(first))) return true;
  return wrapper !== undefined && (KEEPS_INPUT.test(wrapper.program) || isFed(wrapper));
}

/** As in `cat | sh`. */
const passesOnTyping = (invocation: Invocation): boolean =>
  invocation.program === 'cat' &&
  invocation.operands.every((path) => STANDARD_INPUT.test(path)) &&
  !isFed(invocation);
