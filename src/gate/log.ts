import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import type { Risk } from '../core/base/risk.ts';
import { clip } from '../core/base/wording.ts';
import { parseJson } from '../core/calls/json.ts';
import { type Masked, hideSecrets, mask } from '../core/secrets/mask.ts';
import { hideServerValues } from '../core/secrets/server-values.ts';
import { codeOf } from '../workspace/errors.ts';
import { stateFolder } from '../workspace/machine.ts';

export interface CallInLog {
  agent: string;
  folder: string;
  action: string;
  risk?: Risk;
  /** Why it was held. */
  reason?: string;
  /** In diagnostic mode only. */
  request?: string;
}

export interface Verdict {
  outcome: 'allowed' | 'asked' | 'denied' | 'passed' | 'cancelled';
  /** `agent` is the agent's own prompt, whose answer we do not see. */
  by: 'gate' | 'agent' | 'editor' | 'phone' | 'timeout';
  /** The key id of the phone that answered. */
  phone?: string;
  /** Why no person answered. */
  cause?: string;
}

export interface LogEntry extends CallInLog, Verdict {
  time: string;
  /** Of a call that waited for a person. */
  id?: string;
}

const MAX_BYTES = 1 << 20;
const logPath = (home: string): string => `${stateFolder({ home })}/gate.log`;

/** Each string is masked as the agent wrote it, before JSON escapes its quotes and line ends. */
function hideInRequest(request: string | undefined): string | undefined {
  const event = request && parseJson(request);
  if (!event) return request;
  return JSON.stringify(event, (_key, value: unknown) =>
    typeof value === 'string' ? hideSecrets(hideServerValues(value)) : value,
  );
}

function loggable(text: string | undefined, length: number): string | undefined {
  if (!text) return text;
  return clip(mask(hideServerValues(text)), length);
}

export const masked = <Call extends CallInLog>(call: Call): Call => ({
  ...call,
  folder: loggable(call.folder, 500),
  action: loggable(call.action, 1000),
  reason: loggable(call.reason, 1000),
  request: loggable(hideInRequest(call.request), 100_000),
});

/**
 * One append of one line, so that many hooks can write at once. A log that cannot be written
 * changes no decision.
 */
export function record(home: string, entry: Omit<LogEntry, 'time'>): LogEntry {
  const line = {
    version: 1,
    time: new Date().toISOString(),
    ...masked(entry),
    cause: loggable(entry.cause, 1000),
  };

  const path = logPath(home);
  try {
    mkdirSync(stateFolder({ home }), { recursive: true, mode: 0o700 });
    appendFileSync(path, `${JSON.stringify(line)}\n`, { mode: 0o600 });
    if (statSync(path).size > MAX_BYTES) renameSync(path, `${path}.1`);
  } catch (error) {
    process.stderr.write(`Grantwatch could not write its log: ${codeOf(error)}\n`);
  }
  return line;
}

const linesOf = (home: string): string[] =>
  [`${logPath(home)}.1`, logPath(home)]
    .filter(existsSync)
    .flatMap((path) => readFileSync(path, 'utf8').split('\n'));

const entriesIn = (lines: readonly string[]): LogEntry[] =>
  lines.flatMap((line) => (parseJson(line) as LogEntry | undefined) ?? []);

/** Oldest first. */
export const readLog = (home: string): LogEntry[] => entriesIn(linesOf(home));

/** The line of a call that waited. A log that cannot be read has none. */
export function entryOn(home: string, id: string): LogEntry | undefined {
  try {
    const naming = linesOf(home).filter((line) => line.includes(id));
    return entriesIn(naming).find((entry) => entry.id === id);
  } catch {
    return undefined;
  }
}

const DECIDERS = {
  gate: 'by the gate',
  agent: "in the agent's prompt",
  editor: 'in the editor',
  phone: 'on a phone',
  timeout: 'after no answer',
};

export function describeEntry(entry: LogEntry): Masked[] {
  const { time, agent, outcome, by, action, reason, cause } = entry;
  const toTheSecond = time.slice(0, 19).replace('T', ' ');
  const how = outcome === 'cancelled' ? 'while it waited' : DECIDERS[by];
  const lines = [`${toTheSecond}Z  ${agent}  ${outcome} ${how}  ${action}`];
  if (reason) lines.push(`  ${reason}`);
  if (cause) lines.push(`  ${cause}`);
  return lines.map(mask);
}
