import { didYouMean } from '../core/wording.ts';
import { UserError, codeOf, isForUser } from '../workspace/errors.ts';
import { type Command, helpFor, overview, parseInput } from './command.ts';
import { diff } from './diff.ts';
import { explain } from './explain.ts';
import { gateCommands } from './gate.ts';
import { mcpCommands } from './mcp.ts';
import { phoneCommands } from './phone.ts';
import { relayCommands } from './relay.ts';
import { review } from './review.ts';
import { revoke } from './revoke.ts';
import { scan } from './scan.ts';
import { print, tell } from './terminal.ts';
import { tidy } from './tidy.ts';

const commands: Command[] = [scan, diff, explain, revoke, tidy, review, ...gateCommands, ...mcpCommands, ...phoneCommands, ...relayCommands];

async function main(given: string[]): Promise<number> {
  const wantsHelp = given.includes('--help') || given.includes('-h');
  if (given[0] === '--version') return print(`${VERSION}\n`), 0;
  if (given[0] === 'help' || (wantsHelp && given[0]?.startsWith('-'))) return print(overview(commands)), 0;
  const args = given[0] === undefined || given[0].startsWith('-') ? ['scan', ...given] : given;
  const command = commands.find(({ name }) => name.split(' ').every((word, index) => args[index] === word));
  const family = commands.filter(({ name }) => name.startsWith(`${args[0]} `));
  if (!command && family.length > 0 && wantsHelp) return print(overview(family)), 0;
  if (!command) {
    const typed = args.slice(0, family.length > 0 ? 2 : 1).join(' ');
    throw new UserError(`There is no command "${typed}".${didYouMean(typed, commands.map(({ name }) => name))} See grantwatch --help.`);
  }
  if (wantsHelp) return print(helpFor(command)), 0;
  return command.run(parseInput(command, args.slice(command.name.split(' ').length)));
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : 2));

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    tell(`grantwatch: ${isForUser(error) ? error.message : `internal error: ${error instanceof Error ? error.stack : String(error)}`}`);
    process.exitCode = 2;
  },
);
