import { type HeldCall, type Replay, replayGate } from '../app/gate-replay.ts';
import { groupBy } from '../core/base/collections.ts';
import { worstFirst } from '../core/base/risk.ts';
import { clip, count } from '../core/base/wording.ts';
import { describeAction } from '../core/model/action.ts';
import { MODES, type Mode, gateSettings } from '../gate/settings.ts';
import { type Command, TEXT_OR_JSON, checkChoice } from './command.ts';
import {
  HISTORY_AGENT,
  SINCE,
  unreadLines,
  windowInWords,
  windowJson,
  withHistories,
} from './histories.ts';
import { programFolder } from './program-folder.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';

const MOST_ROWS = 15;

export const gateReplayCommand: Command = {
  name: 'gate replay',
  summary: "Show what the gate would have held among the calls in the agents' histories",
  doing: 'Replaying the calls',
  flags: {
    ...SINCE,
    ...HISTORY_AGENT,
    mode: { choices: MODES, help: 'The mode to try (default: the one that is set)' },
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const project = projectFor(input);
    const chosen = input.value('mode') ?? gateSettings(project.machine.home).mode;
    const mode = checkChoice('--mode', chosen, MODES);
    const replay = await withHistories(input, (query) =>
      replayGate(project, { mode, programFolder: programFolder() }, query),
    );

    const { calls, unread } = replay;
    const held = replay.held.map((call) => ({ ...call, time: new Date(call.time).toISOString() }));
    const json = { ...windowJson(replay), mode, calls, held, unread };
    return printResult(input, json, replayLines(replay, mode));
  },
};

function replayLines(replay: Replay, mode: Mode): string[] {
  const window = windowInWords(replay);
  const skipped = unreadLines(replay.unread);
  if (replay.calls === 0) return [`No history shows a call in this project ${window}.`, ...skipped];

  const share = `${replay.held.length} of ${count(replay.calls, 'call')}`;
  return [
    `In mode ${mode}, the gate would have held ${share} ${window}.`,
    "They were judged on today's checkout, whose files and branches may have changed since.",
    ...skipped,
    ...heldLines(replay.held),
  ];
}

/** Calls that are alike are shown once: the riskiest first, and then the most frequent. */
function heldLines(held: readonly HeldCall[]): string[] {
  if (held.length === 0) return [];
  const alike = groupBy(held, ({ action, reason }) => `${describeAction(action)} ${reason}`);
  const rows = [...alike.values()]
    .flatMap((group) => group.slice(-1).map((last) => ({ ...last, times: group.length })))
    .sort((a, b) => worstFirst(a, b) || b.times - a.times);

  const lines = rows.slice(0, MOST_ROWS).flatMap(({ risk, times, action, gate, reason }) => {
    const verb = gate === 'ask' ? 'asks' : 'refuses';
    return [`${risk}  ${times}x  ${clip(describeAction(action), 80)}`, `  ${verb}: ${reason}`];
  });
  const more = rows.length - MOST_ROWS;
  if (more > 0) lines.push(`and ${more} more, which --format json lists`);
  return ['', ...lines];
}
