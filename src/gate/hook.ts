// One event in, one answer out. Agents take a hook that crashes or stalls for a yes, so every
// failure here is a deny.
import type { GatedProfile } from '../core/agents/profiles.ts';
import { callOf, senderOf } from '../core/agents/tool-calls.ts';
import { clip } from '../core/base/wording.ts';
import { type Call, type Fields, fieldsOf, textOf } from '../core/calls/call.ts';
import type { Dialect } from '../core/calls/dialect.ts';
import { parseJson } from '../core/calls/json.ts';
import { describeAction } from '../core/model/action.ts';
import { mask } from '../core/secrets/mask.ts';
import { causeOf } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { rule } from './ask/ruling.ts';
import { demandsAt, inFull, inTime, inspectionOf } from './judge/closer-look.ts';
import { judge } from './judge/judge.ts';
import { namesAt } from './judge/named-note.ts';
import { type CallInLog, record } from './log.ts';
import { gateSettings } from './settings.ts';

export interface Reply {
  code: 0 | 2;
  stdout?: string;
  stderr?: string;
}

/** The session of the events by which `gate status` tests a hook. They are not logged. */
export const SELF_TEST = 'grantwatch-self-test';

/** A shorter event cannot take long to judge, and is spared the cost of a time limit. */
const LONG_EVENT = 2000;
const OUTCOMES = { allow: 'allowed', ask: 'asked', deny: 'denied' } as const;

/** `named` is the agent that the hook's command names. `programFolder` holds the hook's code. */
export async function answerEvent(
  named: GatedProfile,
  read: () => string,
  programFolder: string,
): Promise<Reply> {
  try {
    return await answerText(read(), named, programFolder);
  } catch (error) {
    return refuseUnjudged(named, error);
  }
}

async function answerText(
  text: string,
  named: GatedProfile,
  programFolder: string,
): Promise<Reply> {
  const event = fieldsOf(parseJson(text), 'the event');
  const sender = senderOf(event, named);
  const { dialect } = sender.hook;
  if (dialect.isEndOfTurn(event)) return endOfTurn(sender, event);

  const call = await inFull(callOf(event, sender, folderIn(event, dialect)));
  const place = { ...thisMachine(), folder: toCorePath(call.cwd) };
  const settings = gateSettings(place.home);
  const isLong = text.length > LONG_EVENT;
  const demands = await demandsAt(place);
  const names = () => namesAt(place);
  const hold = await judge(call, place, {
    mode: settings.mode,
    demands,
    programFolder,
    isLong,
    names,
  });
  const { timestamp } = event;
  const callId = dialect.callId?.(event);
  const inLog = (): CallInLog => ({
    agent: sender.id,
    folder: place.folder,
    action: describeCall(call),
    risk: hold?.risk,
    reason: hold?.reason,
    request: settings.diagnostic ? text : undefined,
  });
  const asking = {
    dialect,
    hook: named.id,
    timestamp,
    callId,
    transcript: dialect.transcript?.(event),
    place,
    timeout: settings.timeout,
    inLog,
  };
  const ruling = hold && (await rule(hold, call, asking));

  const needsLine = !ruling?.isLogged && (ruling?.answer || settings.diagnostic);
  if (needsLine && call.session !== SELF_TEST) {
    const outcome = ruling?.answer ? OUTCOMES[ruling.answer] : 'passed';
    record(place.home, { ...inLog(), outcome, by: ruling?.by ?? 'gate' });
  }

  if (!ruling?.answer) return printing(dialect.abstention);
  const reason = clip(mask(`Grantwatch: ${ruling.reason}`), 2000);
  return printing(dialect.answer(ruling.answer, reason));
}

/** The model is sent back once. If it ends its turn again, it may, so that it is never trapped. */
async function endOfTurn({ id, hook }: GatedProfile, event: Fields): Promise<Reply> {
  const { dialect } = hook;
  if (!dialect.mayResume(event)) return printing(dialect.abstention);

  const folder = toCorePath(folderIn(event, dialect));
  const inspection = await inspectionOf(folder);
  const reason = await inTime(inspection.objectionToEnd());
  if (reason === undefined) return printing(dialect.abstention);

  const action = 'the end of a turn';
  record(thisMachine().home, { agent: id, folder, action, outcome: 'denied', by: 'gate', reason });
  return printing(dialect.resume(mask(`Grantwatch: ${reason}`)));
}

function refuseUnjudged({ id }: GatedProfile, error: unknown): Reply {
  const cause = clip(causeOf(error), 300).replace(/\.$/, '');
  const reason = mask(
    `Grantwatch could not judge this call, and so refuses it: ${cause}. Tell the user if this goes on.`,
  );
  record(thisMachine().home, {
    agent: id,
    folder: '',
    action: 'an event that could not be judged',
    outcome: 'denied',
    by: 'gate',
    reason,
  });
  return { code: 2, stderr: reason };
}

function folderIn(event: Fields, dialect: Dialect): string {
  if (dialect.folder) return dialect.folder(event) ?? process.cwd();
  return event.cwd === undefined ? process.cwd() : textOf(event, 'cwd');
}

const describeCall = ({ actions, tool }: Call): string =>
  actions.map(describeAction).join('; ') || tool;

const printing = (output: object | undefined): Reply => ({
  code: 0,
  stdout: output && JSON.stringify(output),
});
