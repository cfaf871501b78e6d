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
  { programs: 'npx bunx pnpx uvx cross-env dotenv xvfb-run wsl' },
  { programs: 'timeout flock chroot taskset', skip: 1 },
  { programs: 'eval watch', reparses: true },
  { programs: 'npm pnpm yarn bundle mise asdf rbenv pyenv composer', subcommand: 'exec' },
  { programs: 'pnpm yarn', subcommand: 'dlx' },
  { programs: 'npm bun', subcommand: 'x' },
  {
    programs: 'uv poetry pipenv pipx pdm hatch conda mamba micromamba pixi op doppler',
    subcommand: 'run',
  },
  { programs: 'uv', subcommand: 'tool run' },
  { programs: 'direnv aws-vault', subcommand: 'exec', skip: 1 },
  { programs: 'git', subcommand: 'submodule foreach', reparses: true },
  { programs: 'git', subcommand: 'bisect run' },
  { programs: 'ssh', skip: 1, reparses: true },
  { programs: 'docker podman docker-compose kubectl oc', subcommand: 'exec', skip: 1 },
  { programs: 'docker podman', subcommand: 'compose exec', skip: 1 },
];

const byProgram = new Map<string, Wrapper[]>();
for (const wrapper of WRAPPERS) {
  for (const program of wordList(wrapper.programs)) append(byProgram, program, wrapper);
}

/** The wrapper that these words call, and where its command starts. That is their length if no command follows. */
export function findWrapped(
  program: string,
  words: readonly string[],
): { wrapper: Wrapper; start: number } | undefined {
  if (program === 'command' && /^-[vV]$/.test(words[0] ?? '')) return undefined;
  for (const wrapper of byProgram.get(program) ?? []) {
    const next = (from: number): number => firstOperand(words, valueFlagsOf(program), from);
    let start = next(0);
    const fits = (wrapper.subcommand?.split(' ') ?? []).every((word) => {
      const found = words[start] === word;
      start = next(start + 1);
      return found;
    });
    if (!fits || start + (wrapper.skip ?? 0) > words.length) continue;
    if (wrapper.skip) start = next(start + wrapper.skip);
    while (/^\w+=/.test(words[start] ?? '') && !wrapper.reparses) start++;
    return { wrapper, start };
  }
  return undefined;
}
