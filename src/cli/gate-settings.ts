// The commands that change the gate's settings, and show its log.
import { mask } from '../core/secrets/mask.ts';
import { catchUp } from '../gate/ask/courier.ts';
import { damagedNotes } from '../gate/ask/held.ts';
import { isLauncherOld } from '../gate/install/launcher.ts';
import { describeEntry, readLog } from '../gate/log.ts';
import { MAX_TIMEOUT, MODES, changeGateSettings } from '../gate/settings.ts';
import { trust, trustedProject, untrust } from '../gate/trust.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Command, TEXT_OR_JSON, checkChoice } from './command.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

const SHOWN = 50;

export function warnOfOldCopy(): void {
  if (!isLauncherOld(thisMachine())) return;
  tell('The hooks run a copy of an earlier Grantwatch. To update it, run gate install again.');
}

const log: Command = {
  name: 'gate log',
  summary: 'Show the calls that were held or denied',
  flags: { all: { help: `Not just the last ${SHOWN}` }, ...TEXT_OR_JSON },
  run(input) {
    const { home } = thisMachine();
    catchUp(home);
    for (const path of damagedNotes(home)) {
      tell(
        `${path} is damaged, or from a newer Grantwatch, so the log may lack a call that waited.`,
      );
    }
    const all = readLog(home);
    const entries = input.has('all') ? all : all.slice(-SHOWN);
    const lines =
      entries.length > 0 ? entries.flatMap(describeEntry) : ['No call has been held or denied.'];
    return printResult(input, { entries }, lines);
  },
};

const setMode: Command = {
  name: 'gate mode',
  operands: MODES.join('|'),
  summary: 'Choose which calls need a person',
  flags: TEXT_OR_JSON,
  run(input) {
    const mode = checkChoice('The mode', input.operands[0] ?? '', MODES);
    changeGateSettings(thisMachine().home, { mode });
    if (mode === 'careful') warnOfOldCopy();
    return printResult(input, { mode }, [`The gate's mode is ${mode}.`]);
  },
};

const setPatience: Command = {
  name: 'gate timeout',
  operands: 'SECONDS',
  summary: 'Choose how long a call waits for a person',
  flags: TEXT_OR_JSON,
  run(input) {
    const timeout = Number(input.operands[0]);
    if (!Number.isInteger(timeout) || timeout < 1 || timeout > MAX_TIMEOUT) {
      throw new UserError(
        `The timeout must be a whole number of seconds from 1 to ${MAX_TIMEOUT}.`,
      );
    }
    changeGateSettings(thisMachine().home, { timeout });
    return printResult(input, { timeout }, [`A call waits ${timeout} s for a person.`]);
  },
};

const here = (): { home: string; folder: string } => ({
  home: thisMachine().home,
  folder: toCorePath('.'),
});

const trustCommand: Command = {
  name: 'gate trust',
  operands: 'PATTERN',
  summary: 'Stop holding a command for its risk, for you in this project',
  flags: TEXT_OR_JSON,
  run(input) {
    const pattern = input.operands[0]?.trim() ?? '';
    trust(here(), pattern);
    warnOfOldCopy();

    const project = trustedProject(here().folder);
    const shown = mask(pattern);
    return printResult(input, { project, pattern: shown }, [
      `Trusted in ${project}: ${shown}`,
      "The gate does not hold it for its risk. The agent's own rules still decide.",
    ]);
  },
};

const untrustCommand: Command = {
  name: 'gate untrust',
  operands: 'PATTERN',
  summary: 'Hold a trusted command again',
  flags: TEXT_OR_JSON,
  run(input) {
    const pattern = input.operands[0]?.trim() ?? '';
    untrust(here(), pattern);

    const project = trustedProject(here().folder);
    const shown = mask(pattern);
    return printResult(input, { project, pattern: shown }, [`Not trusted in ${project}: ${shown}`]);
  },
};

export const gateSettingsCommands: Command[] = [
  log,
  setMode,
  setPatience,
  trustCommand,
  untrustCommand,
];
