// The commands that tmux and screen start, or type into a terminal.
import { firstOperand } from './arguments.ts';
import { quote } from './quote.ts';

const TMUX_VALUE_FLAGS = '-L -S -f -T';
/** For each of tmux's commands that runs a shell command, its flags that take a value. */
const TMUX_STARTERS: readonly (readonly [names: RegExp, valueFlags: string])[] = [
  [/^new(-s\w*)?$/, '-c -e -F -f -n -s -t -x -y'],
  [/^(neww|new-w\w*|respawn[pw]|respawn-\w+)$/, '-c -e -F -n -t'],
  [/^split(w|-\w+)?$/, '-c -e -F -l -p -t'],
  [/^(run|run-shell|if|if-shell|pipep|pipe-pane)$/, '-c -d -t'],
  [/^(popup|display-popup)$/, '-b -c -d -e -h -s -S -t -T -w -x -y'],
];
const TMUX_TYPES = /^send(-keys?)?$/;
/** The name of a key that ends the line or gives it up, such as `Enter`, `C-m` or `C-c`. */
const LINE_END_KEY = /^(Enter|KPEnter|Escape|[CM]-.|\^.)$/i;

const SCREEN_VALUE_FLAGS = '-S -c -e -h -p -s -t -T -Logfile';
/** A cluster of flags that attaches to a session or lists them, so that no command follows. */
const SCREEN_ATTACHES = /^-([dDA]*[rRx]+[dD]*|ls|list|wipe)$/;
/** How screen's `stuff` spells the end of a line. */
const SCREEN_LINE_END = /\\[nr]|\\01[25]|\^[MJ]|\r/g;

export function tmuxTexts(words: readonly string[]): string[] {
  const commands: string[][] = [[]];
  for (const word of afterFlags(words, TMUX_VALUE_FLAGS)) {
    if (word === ';') commands.push([]);
    else commands.at(-1)?.push(word);
  }
  return commands.map(tmuxText).filter((text) => text !== '');
}

function tmuxText([name = '', ...args]: readonly string[]): string {
  if (TMUX_TYPES.test(name)) return afterFlags(args, '-c -N -t').map(typed).join('');

  const starter = TMUX_STARTERS.find(([names]) => names.test(name));
  if (!starter) return '';

  // One word goes to a shell. Several are run as they are.
  const command = afterFlags(args, starter[1]);
  return command.length === 1 ? command.join('') : asLine(command);
}

function typed(key: string): string {
  if (LINE_END_KEY.test(key)) return '\n';
  return key === 'Space' ? ' ' : key;
}

export function screenText(words: readonly string[]): string | undefined {
  const command = afterFlags(words, SCREEN_VALUE_FLAGS);
  const flags = words.slice(0, words.length - command.length);

  const at = words.findIndex((word) => /^-[a-zA-Z]*X$/.test(word));
  const isAttached = flags.some((flag) => SCREEN_ATTACHES.test(flag));
  if (at >= 0 && (at < flags.length || isAttached)) return sentToScreen(words.slice(at + 1));
  return isAttached || command.length === 0 ? undefined : asLine(command);
}

/** The words after `-X` are a command for a running session. */
function sentToScreen(words: readonly string[]): string | undefined {
  const [name, ...args] = afterFlags(words, SCREEN_VALUE_FLAGS);
  if (name === 'stuff') return args.join(' ').replace(SCREEN_LINE_END, '\n');
  if (name === 'screen' || name === 'exec') return asLine(afterFlags(args, SCREEN_VALUE_FLAGS));
  return undefined;
}

function afterFlags(words: readonly string[], valueFlags: string): string[] {
  return words.slice(firstOperand(words, new Set(valueFlags.split(' '))));
}

const asLine = (words: readonly string[]): string => words.map(quote).join(' ');
