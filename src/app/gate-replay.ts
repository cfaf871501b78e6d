// What the gate would have held among the calls in the agents' histories. It judges them on the
// checkout as it is, asks nobody and logs nothing.
import { setImmediate as breathe } from 'node:timers/promises';
import { gatedProfiles } from '../core/agents/profiles.ts';
import { memoize } from '../core/base/memo.ts';
import type { Risk } from '../core/base/risk.ts';
import { finish } from '../core/base/steps.ts';
import { type Call, type Hold, refusal } from '../core/calls/call.ts';
import { unseen } from '../core/calls/write-effects.ts';
import { describeAction } from '../core/model/action.ts';
import type { MaskedAction } from '../core/rules/results.ts';
import { type Masked, mask } from '../core/secrets/mask.ts';
import { asSeenFrom } from '../core/usage/past-call.ts';
import { type Repeated, groupRepeated } from '../core/usage/tally.ts';
import { inspectionOf } from '../gate/judge/closer-look.ts';
import { readDemands } from '../gate/judge/demands/read.ts';
import { type Judging, judge } from '../gate/judge/judge.ts';
import { causeOf } from '../workspace/errors.ts';
import { isGone } from '../workspace/expand.ts';
import type { Project } from '../workspace/project.ts';
import { type PastQuery, type Unread, readPast, shownAction, unreadIn } from './usage.ts';

/** A shorter command cannot take long to judge. */
const LONG_COMMAND = 2000;

export interface HeldCall {
  agent: string;
  time: number;
  action: MaskedAction;
  /** Whether the gate would have asked a person, or refused. */
  gate: Hold['outcome'];
  risk: Risk;
  reason: Masked;
}

export interface Replay {
  from: number;
  to: number;
  /** How many were judged. */
  calls: number;
  /** Oldest first. */
  held: HeldCall[];
  unread: Unread[];
}

type Gate = Pick<Judging, 'mode' | 'programFolder'>;

export async function replayGate(project: Project, gate: Gate, query: PastQuery): Promise<Replay> {
  const past = await readPast(project, query);
  const holdOn = judgeIn(project, gate);

  const held: HeldCall[] = [];
  for (const repeated of finish(groupRepeated(past.calls))) {
    const hold = await holdOn(repeated);
    await breathe();
    if (!hold) continue;

    const action = shownAction(repeated.action, project.context);
    const reason = mask(hold.reason);
    for (const { agent, time } of repeated.calls) {
      held.push({ agent, time, action, gate: hold.outcome, risk: hold.risk, reason });
    }
  }

  return {
    from: past.from,
    to: past.to,
    calls: past.calls.length,
    held: held.sort((a, b) => a.time - b.time),
    unread: unreadIn(past, project.machine.home),
  };
}

function judgeIn(
  { root, machine }: Project,
  gate: Gate,
): (past: Repeated) => Promise<Hold | undefined> {
  const inspectionAt = memoize(inspectionOf);
  const demandsAt = memoize((folder) => readDemands({ ...machine, folder }));

  return async (past) => {
    const folder = isGone(past.cwd) ? root : past.cwd;
    const call = callIn(folder, past);
    const isLong = describeAction(past.action).length > LONG_COMMAND;
    try {
      const inspection = await inspectionAt(folder);
      const demands = await demandsAt(folder);
      return await judge(call, { ...machine, folder }, { ...gate, demands, isLong, inspection });
    } catch (error) {
      return refusal(`The gate refuses what it cannot judge: ${causeOf(error)}`);
    }
  };
}

/** The text of an edit is not kept, so the gate takes it for one that it cannot see. */
function callIn(cwd: string, past: Repeated): Call {
  const agent = gatedProfiles.find(({ id }) => id === past.agent);
  if (!agent) throw new Error(`${past.agent} has a history, and no hook`);

  const action = asSeenFrom(cwd, past);
  return {
    agent,
    tool: action.kind,
    cwd,
    session: '',
    actions: [action],
    writes: action.kind === 'edit' ? unseen([action.path]) : [],
    input: undefined,
    typesUnseen: !agent.hook.firesOnTyping,
  };
}
