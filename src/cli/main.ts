// The entry of the command line, with every command.
import { acceptCommand } from './accept.ts';
import { diffCommand } from './diff.ts';
import { explainCommand } from './explain.ts';
import { gateReplayCommand } from './gate-replay.ts';
import { gateSettingsCommands } from './gate-settings.ts';
import { gateCommands } from './gate.ts';
import { initCommand } from './init.ts';
import { logCommand } from './log.ts';
import { makeSafeCommand } from './make-safe.ts';
import { mcpCommands } from './mcp.ts';
import { narrowCommand } from './narrow.ts';
import { overviewCommand } from './overview.ts';
import { phoneCommands } from './phone.ts';
import { protectCommand } from './protect.ts';
import { runProgram } from './program.ts';
import { relayCommands } from './relay.ts';
import { reviewCommand } from './review.ts';
import { revokeCommand } from './revoke.ts';
import { scanCommand } from './scan.ts';
import { tidyCommand } from './tidy.ts';
import { usageCommand } from './usage.ts';

void runProgram({
  'First steps': [scanCommand, makeSafeCommand, diffCommand],
  'See what your agents may do, and did': [
    explainCommand,
    usageCommand,
    logCommand,
    overviewCommand,
  ],
  'Change the rules, one step at a time': [
    narrowCommand,
    tidyCommand,
    revokeCommand,
    protectCommand,
    reviewCommand,
  ],
  'Keep a team safe': [initCommand, acceptCommand, ...mcpCommands],
  'Hold risky calls for a person: the gate': [
    ...gateCommands,
    ...gateSettingsCommands,
    gateReplayCommand,
  ],
  'Answer held calls on a phone': [...phoneCommands, ...relayCommands],
});
