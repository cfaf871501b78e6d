import { didYouMean } from '../core/base/wording.ts';
import { UserError, isForUser, systemFailure } from '../workspace/errors.ts';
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

const commands: Command[] = [
  scan,
  diff,
  explain,
  revoke,
  tidy,
  review,
  ...gateCommands,
  ...mcpCommands,
  ...phoneCommands,
  ...relayCommands,
];

async function main(given: string[]): Promise<number> {
  const [first, ...rest] = given;
  const wantsHelp = first === 'help' || given.includes('--help') || given.includes('-h');
  if (first === '--version') return (print(`${VERSION}\n`), 0);
  const words = first === 'help' ? rest : given;
  const namesNone = words[0] === undefined || words[0].startsWith('-');
  if (wantsHelp && namesNone) return (print(overview(commands)), 0);
  const ownFlag = first?.startsWith('--') ? didYouMean(first, ['--version', '--help']) : '';
  if (ownFlag) throw new UserError(`There is no flag ${first}.${ownFlag}`);
  const args = namesNone ? ['scan', ...words] : words;
  const command = commands.find(({ name }) =>
    name.split(' ').every((word, index) => args[index] === word),
  );
  const family = commands.filter(({ name }) => name.startsWith(`${args[0]} `));
  if (!command && family.length > 0 && wantsHelp) return (print(overview(family)), 0);
  if (!command) {
    const typed = args.slice(0, family.length > 0 ? 2 : 1).join(' ');
    const names = (family.length > 0 ? family : commands).map(({ name }) => name);
    const hint = family.length > 0 && args.length === 1 ? '' : didYouMean(typed, names);
    throw new UserError(
      `There is no command "${typed}".${hint || family.length === 0 ? hint : ` There are ${names.join(', ')}.`} See grantwatch --help.`,
    );
  }
  if (wantsHelp) return (print(helpFor(command)), 0);
  return command.run(parseInput(command, args.slice(command.name.split(' ').length)));
}

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    tell(
      `grantwatch: ${isForUser(error) ? error.message : (systemFailure(error) ?? `internal error: ${error instanceof Error ? error.stack : String(error)}`)}`,
    );
    process.exitCode = 2;
  },
);
