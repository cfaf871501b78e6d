// Finds the command that the arguments name, runs it, and turns a failure into an exit code.
import { didYouMean } from '../core/base/wording.ts';
import { UserError, isForUser, systemFailure } from '../workspace/errors.ts';
import { type Command, parseInput } from './command.ts';
import { type Jobs, helpFor, overview } from './help.ts';
import { withProgress } from './progress.ts';
import { print, tell } from './terminal.ts';

export async function runProgram(jobs: Jobs): Promise<void> {
  try {
    process.exitCode = await main(jobs, process.argv.slice(2));
  } catch (error) {
    tell(`grantwatch: ${describeFailure(error)}`);
    process.exitCode = 2;
  }
}

async function main(jobs: Jobs, given: string[]): Promise<number> {
  const commands = Object.values(jobs).flat();
  const [first, ...rest] = given;
  if (first === '--version') return show(`${VERSION}\n`);
  if (first === 'help') return show(helpOn(jobs, rest));
  if (given.includes('--help') || given.includes('-h')) return show(helpOn(jobs, given));

  refuseMisspeltFlag(first);
  const words = namesCommand(given) ? given : ['scan', ...given];
  const command = commandIn(commands, words);
  if (!command) throw noSuchCommand(commands, words);
  const args = words.slice(command.name.split(' ').length);
  const run = (): Promise<number> | number => command.run(parseInput(command, args));
  return command.doing === undefined ? run() : withProgress(command.doing, run);
}

function show(text: string): 0 {
  print(text);
  return 0;
}

const namesCommand = ([first]: string[]): boolean => first !== undefined && !first.startsWith('-');

const commandIn = (commands: Command[], words: string[]): Command | undefined =>
  commands.find(({ name }) => name.split(' ').every((word, index) => words[index] === word));

/** The commands of two words that share the first, such as `gate`. */
const familyOf = (commands: Command[], [first]: string[]): Command[] =>
  commands.filter(({ name }) => name.startsWith(`${first} `));

function helpOn(jobs: Jobs, words: string[]): string {
  if (!namesCommand(words)) return overview(jobs);
  const commands = Object.values(jobs).flat();
  const command = commandIn(commands, words);
  if (command) return helpFor(command);
  const family = familyOf(commands, words);
  if (family.length > 0) return overview(jobs, (each) => family.includes(each));
  throw noSuchCommand(commands, words);
}

/** Any other flag in the first place is one of `scan`. */
function refuseMisspeltFlag(first: string | undefined): void {
  if (!first?.startsWith('--')) return;
  const hint = didYouMean(first, ['--version', '--help']);
  if (hint) throw new UserError(`There is no flag ${first}.${hint}`);
}

function noSuchCommand(commands: Command[], words: string[]): UserError {
  const failure = (typed: string, hint: string): UserError =>
    new UserError(`There is no command "${typed}".${hint} See grantwatch --help.`);

  const family = familyOf(commands, words).map(({ name }) => name);
  if (family.length === 0) {
    const [typed = ''] = words;
    const names = commands.map(({ name }) => name);
    return failure(typed, didYouMean(typed, names));
  }
  const typed = words.slice(0, 2).join(' ');
  const hint = words.length > 1 ? didYouMean(typed, family) : '';
  return failure(typed, hint || ` There are ${family.join(', ')}.`);
}

function describeFailure(error: unknown): string {
  if (isForUser(error)) return error.message;
  const details = error instanceof Error ? error.stack : String(error);
  return systemFailure(error) ?? `internal error: ${details}`;
}
