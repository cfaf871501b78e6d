// The text that a program hands on: to a shell to run, or down a pipe.
import { wordSet } from '../base/collections.ts';
import { firstOperand, hasFlag, valuesOfFlags } from './arguments.ts';
import type { Invocation } from './invocations.ts';
import { type Script, parseScript } from './parse.ts';
import { POWERSHELLS, SHELLS } from './programs.ts';
import { screenText, tmuxTexts } from './terminals.ts';
import { valueFlagsOf } from './value-flags.ts';
import { parseWindows } from './windows.ts';

const TAKES_COMMAND_FLAG = wordSet('su runuser script npx flock');
const COMMAND_FLAG = /^(-[a-z]*c|--command|--call)$/;
/** `-Command`, and what it can be shortened to. */
const POWERSHELL_COMMAND_FLAG = /^-c(o|om\w*)?$/i;
/** `/c` or `/k`. Git Bash needs the slash doubled. */
const CMD_COMMAND_FLAG = /^\/\/?[ck]$/i;
/** A setting whose value git gives to a shell. Captures the command. */
const GIT_COMMAND_SETTING =
  /^(?:alias\.[\w-]+=!|core\.(?:pager|editor|sshCommand|fsmonitor)=)(.*)/is;

/** The scripts that a program gives to a shell. */
export function payloadsOf(invocation: Invocation): Script[] {
  const { program, words } = invocation;
  if (program === 'cmd') return [parseWindows(wordsAfter(CMD_COMMAND_FLAG, words).join(' '))];
  if (POWERSHELLS.has(program)) {
    return words.length > 0 ? [parseWindows(powershellText(words))] : [];
  }
  return bashTexts(invocation)
    .filter((text) => text !== undefined)
    .map((text) => parseScript(text));
}

function powershellText(words: readonly string[]): string {
  const command = wordsAfter(POWERSHELL_COMMAND_FLAG, words).join(' ');
  return command || words.filter((word) => !word.startsWith('-')).join(' ');
}

function bashTexts(invocation: Invocation): (string | undefined)[] {
  const { program, words } = invocation;
  if (SHELLS.has(program)) return [shellText(invocation)];
  if (TAKES_COMMAND_FLAG.has(program)) return [wordsAfter(COMMAND_FLAG, words)[0]];
  if (program === 'env') return valuesOfFlags(invocation, '-S', '--split-string');
  if (program === 'trap') return [words[0]];
  if (program === 'tmux') return tmuxTexts(words);
  if (program === 'screen') return [screenText(words)];
  if (program === 'nix-shell') return [wordsAfter(/^--(run|command)$/, words)[0]];
  if (program === 'git') return gitTexts(invocation);
  return [];
}

function shellText(invocation: Invocation): string | undefined {
  const { program, words, input } = invocation;
  const operand = words[firstOperand(words, valueFlagsOf(program))];
  if (hasFlag(invocation, '-c')) return operand;

  // An operand is a script file, which we cannot see into.
  return operand === undefined ? input : undefined;
}

function gitTexts(invocation: Invocation): (string | undefined)[] {
  const settings = valuesOfFlags(invocation, '-c');
  const configured = settings.map((setting) => GIT_COMMAND_SETTING.exec(setting)?.[1]);
  return [...configured, ...valuesOfFlags(invocation, '--exec', '-x')];
}

function wordsAfter(flag: RegExp, words: readonly string[]): string[] {
  const at = words.findIndex((word) => flag.test(word));
  return at < 0 ? [] : words.slice(at + 1);
}

/** What an invocation prints, where its words tell. */
export function outputOf({ program, words, operands, input }: Invocation): string | undefined {
  switch (program) {
    case 'cat':
      return operands.length === 0 ? input : undefined;
    case 'echo': {
      const startsWithFlag = /^-[neE]+$/.test(words[0] ?? '');
      return words.slice(startsWithFlag ? 1 : 0).join(' ');
    }
    case 'printf': {
      const [format = '', ...values] = words;
      return format.replace(/%s/g, () => values.shift() ?? '').replaceAll('\\n', '\n');
    }
    default:
      return undefined;
  }
}
