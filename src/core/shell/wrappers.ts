import { append, wordList } from '../base/collections.ts';
import { firstOperand } from './arguments.ts';
import { valueFlagsOf } from './value-flags.ts';

/** A program that runs the command in its arguments. */
export interface Wrapper {
  programs: string;
  /** The words that must come first. */
  subcommand?: string;
  /** How many operands of its own stand before the command. */
  skip?: number;
  /** It joins the words and gives them to a shell. */
  reparses?: boolean;
}

const WRAPPERS: readonly Wrapper[] = [
  {
    programs:
      'sudo doas pkexec env nice ionice nohup stdbuf time command builtin exec setsid xargs parallel busybox caffeinate unbuffer',
  },
  { programs: 'npx bunx pnpx uvx cross-env dotenv xvfb-run wsl wine' },
  { programs: 'timeout flock chroot taskset', skip: 1 },
  { programs: 'eval watch', reparses: true },
  { programs: 'npm pnpm yarn bundle mise asdf rbenv pyenv composer', subcommand: 'exec' },
  { programs: 'pnpm yarn', subcommand: 'dlx' },
  { programs: 'npm bun', subcommand: 'x' },
  {
    programs:
      'uv poetry pipenv pipx pdm hatch conda mamba micromamba pixi op doppler infisical dotenvx railway heroku zellij',
    subcommand: 'run',
  },
  { programs: 'uv', subcommand: 'tool run' },
  { programs: 'direnv aws-vault chamber', subcommand: 'exec', skip: 1 },
  { programs: 'git', subcommand: 'submodule foreach', reparses: true },
  { programs: 'git', subcommand: 'bisect run' },
  { programs: 'ssh', skip: 1, reparses: true },
  { programs: 'docker podman docker-compose kubectl oc', subcommand: 'exec', skip: 1 },
  { programs: 'docker podman', subcommand: 'compose exec', skip: 1 },
  { programs: 'docker podman', subcommand: 'compose run', skip: 1 },
  { programs: 'docker-compose', subcommand: 'run', skip: 1 },
];

const byProgram = new Map<string, Wrapper[]>();
for (const wrapper of WRAPPERS) {
  for (const program of wordList(wrapper.programs)) append(byProgram, program, wrapper);
}

interface Wrapped {
  wrapper: Wrapper;
  /** Where the command starts among the words. That is their length if no command follows. */
  start: number;
}

/** The wrapper that these words call, if any. */
export function findWrapped(program: string, words: readonly string[]): Wrapped | undefined {
  // `command -v` only looks the command up.
  if (program === 'command' && /^-[vV]$/.test(words[0] ?? '')) return undefined;

  for (const wrapper of byProgram.get(program) ?? []) {
    const start = commandStart(wrapper, words, valueFlagsOf(program));
    if (start !== undefined) return { wrapper, start };
  }
  return undefined;
}

/** Undefined if the words are not a call of this wrapper. */
function commandStart(
  { subcommand, skip = 0, reparses }: Wrapper,
  words: readonly string[],
  valueFlags: ReadonlySet<string>,
): number | undefined {
  let start = firstOperand(words, valueFlags);
  if (subcommand?.startsWith(words[start] ?? ' ') === false) return undefined;
  for (const word of subcommand?.split(' ') ?? []) {
    if (words[start] !== word) return undefined;
    start = firstOperand(words, valueFlags, start + 1);
  }

  if (start + skip > words.length) return undefined;
  if (skip > 0) start = firstOperand(words, valueFlags, start + skip);

  // A shell reads assignments itself. Otherwise they are the wrapper's, as in `env A=1 make`.
  if (reparses) return start;
  while (/^\w+=/.test(words[start] ?? '')) start++;
  return start;
}
