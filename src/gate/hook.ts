// One event in, one answer out. Agents take a hook that crashes or stalls for a yes, so every failure here is a deny.
import { existsSync, readFileSync } from 'node:fs';
import type { GatedAgent } from '../core/agents/own-hook.ts';
import { type Place, dirname } from '../core/base/paths.ts';
import { clip } from '../core/base/wording.ts';
import { type Call, type Fields, type Hold, fieldsOf } from '../core/calls/call.ts';
import { parseJson } from '../core/calls/json.ts';
import { withinTime } from '../core/matching/bounded.ts';
import { describeAction } from '../core/model/action.ts';
import { mask } from '../core/secrets/mask.ts';
import { causeOf } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Answer, type Dialect, folderIn } from './dialects/dialect.ts';
import { dialectFor } from './dialects/index.ts';
import { byMode, combined, screen } from './judge/judge.ts';
import { ASK_THE_USER } from './judge/protection.ts';
import { type LogEntry, record } from './log.ts';
import { type GateSettings, gateSettings } from './settings.ts';

export interface Reply {
  code: 0 | 2;
  stdout?: string;
  stderr?: string;
}

interface Ruling {
  answer?: Answer;
  reason: string;
  by: LogEntry['by'];
}

const LONG_EVENT = 2000;
const JUDGING_MS = 3000;
const INSPECTING_MS = 15_000;
const OUTCOMES = { allow: 'allowed', ask: 'asked', deny: 'denied' } as const;
/** The session of the events by which `gate status` tests a hook. They are not logged, and nobody is asked. */
export const SELF_TEST = 'grantwatch-self-test';

const closerLook = (): Promise<typeof import('./judge/inspect.ts')> => import('./judge/inspect.ts');
const printing = (output: object | undefined): Reply => ({
  code: 0,
  stdout: output && JSON.stringify(output),
});

function inTime<T>(work: Promise<T>): Promise<T> {
  return Promise.race([
    work,
    new Promise<never>((_, fail) =>
      setTimeout(() => fail(new Error('it took too long')), INSPECTING_MS).unref(),
    ),
  ]);
}

export async function answerEvent(
  agent: GatedAgent,
  read: () => string,
  programFolder: string,
): Promise<Reply> {
  const { home, platform } = thisMachine();
  try {
    const text = read();
    const event = fieldsOf(parseJson(text), 'the event');
    const dialect = dialectFor(agent, event);
    if (dialect.isEndOfTurn(event)) return await endOfTurn(dialect, event, home);
    const call = dialect.call(event);
    const settings = gateSettings(home);
    const place = { folder: toCorePath(call.cwd), home, platform };
    const hold = await judge(call, place, settings.mode, programFolder, text.length > LONG_EVENT);
    const ruling = hold && (await rule(hold, call, dialect, settings, place, agent));
    if (call.session !== SELF_TEST && (ruling?.answer ?? settings.diagnostic)) {
      const outcome = ruling?.answer ? OUTCOMES[ruling.answer] : 'passed';
      record(home, {
        agent: call.agent,
        folder: place.folder,
        action: describeCall(call),
        outcome,
        by: ruling?.by ?? 'gate',
        risk: hold?.risk,
        reason: hold?.reason,
        request: settings.diagnostic ? text : undefined,
      });
    }
    return printing(
      ruling?.answer &&
        dialect.answer(ruling.answer, clip(mask(`Grantwatch: ${ruling.reason}`), 2000)),
    );
  } catch (error) {
    const reason = mask(
      `Grantwatch could not judge this call, and so refuses it: ${clip(causeOf(error), 300).replace(/\.$/, '')}. Tell the user if this goes on.`,
    );
    record(home, {
      agent,
      folder: '',
      action: 'an event that could not be judged',
      outcome: 'denied',
      by: 'gate',
      reason,
    });
    return { code: 2, stderr: reason };
  }
}

const describeCall = ({ actions, tool }: Call): string =>
  actions.map(describeAction).join('; ') || tool;

async function judge(
  call: Call,
  place: Place,
  mode: GateSettings['mode'],
  programFolder: string,
  isLong: boolean,
): Promise<Hold | undefined> {
  const bounded = <T>(work: () => T): T => {
    const result = isLong ? withinTime(JUDGING_MS, () => ({ value: work() })) : { value: work() };
    if (!result) throw new Error('it took too long');
    return result.value;
  };
  const { holds, ...doubts } = bounded(() => screen(call, place, programFolder));
  if (holds.some(({ outcome }) => outcome === 'deny')) return combined(holds);
  const needsSettings =
    mode !== 'off' && call.actions.some(({ kind }) => kind === 'shell') && hasOwnSettings(place);
  const inspection =
    doubts.writes.length + doubts.servers.length > 0 || needsSettings
      ? new (await closerLook()).Inspection(place.folder)
      : undefined;
  const extraDangerousCommands =
    inspection && needsSettings ? await inTime(inspection.extraDangerousCommands()) : [];
  const modal = bounded(() => byMode(call, mode, { ...place, extraDangerousCommands }));
  return combined([
    ...holds,
    ...(inspection ? await inTime(inspection.holds(doubts)) : []),
    ...(modal ? [modal] : []),
  ]);
}

function hasOwnSettings({ folder, home }: Place): boolean {
  const listsCommands = (at: string): boolean =>
    existsSync(`${at}/.grantwatch/config.json`) &&
    readFileSync(`${at}/.grantwatch/config.json`, 'utf8').includes('extraDangerousCommands');
  const upFrom = (at: string): boolean =>
    listsCommands(at) || (dirname(at) !== at && !existsSync(`${at}/.git`) && upFrom(dirname(at)));
  return listsCommands(home) || upFrom(folder);
}

/** Finds somebody to ask: the agent's own prompt, unless it has none or the phones are on. */
async function rule(
  hold: Hold,
  call: Call,
  dialect: Dialect,
  { timeout }: GateSettings,
  place: Place,
  hook: string,
): Promise<Ruling> {
  const [{ home, folder }, { outcome, risk, reason }] = [place, hold];
  const why = `${reason} (${risk} risk).`;
  if (outcome === 'deny') return { answer: 'deny', reason, by: 'gate' };
  const { askPeople, isAlreadyAllowed, isAlreadyAsked, noteAllowed, phonesInUse, questionOn } =
    await import('./ask/people.ts');
  if (dialect.askLiftsDeny && new (await closerLook()).Inspection(folder).isRefusedAnyway(call)) {
    return { answer: 'deny', reason: `${why} Your own rules refuse it too.`, by: 'gate' };
  }
  const account = phonesInUse(home);
  if (dialect.asks && !account) {
    return {
      answer: isAlreadyAsked(home, call, hook) ? undefined : 'ask',
      reason: why,
      by: 'agent',
    };
  }

  const question = questionOn(call, hold, place);
  if (isAlreadyAllowed(home, call, question, hook)) return { reason: why, by: 'gate' };
  const { answer, by = 'gate', fault } = await askPeople(home, account, question, timeout);
  if (answer === 'allow') {
    noteAllowed(home, call, question, hook);
    return { answer, reason: 'A person allowed this.', by };
  }
  return {
    answer: 'deny',
    reason: fault
      ? `This needs a person. ${why} ${fault} ${ASK_THE_USER}`
      : `A person refused this. ${why} Do not try another way.`,
    by,
  };
}

/** The model is sent back once. If it ends its turn again, it may, so that it is never trapped. */
async function endOfTurn(dialect: Dialect, event: Fields, home: string): Promise<Reply> {
  if (event.stop_hook_active === true) return { code: 0 };
  const folder = toCorePath(folderIn(event));
  const reason = await inTime(new (await closerLook()).Inspection(folder).objectionToEnd());
  if (reason) {
    record(home, {
      agent: dialect.agent,
      folder,
      action: 'the end of a turn',
      outcome: 'denied',
      by: 'gate',
      reason,
    });
  }
  return printing(reason === undefined ? undefined : dialect.resume(mask(`Grantwatch: ${reason}`)));
}
