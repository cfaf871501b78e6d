import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import type { Risk } from '../core/base/risk.ts';
import { clip } from '../core/base/wording.ts';
import { parseJson } from '../core/calls/json.ts';
import { type Masked, hideSecrets, mask } from '../core/secrets/mask.ts';
import { hideServerValues } from '../core/secrets/server-values.ts';
import { codeOf } from '../workspace/errors.ts';
import { stateFolder } from '../workspace/machine.ts';

export interface LogEntry {
  time: string;
  agent: string;
  folder: string;
  action: string;
  outcome: 'allowed' | 'asked' | 'denied' | 'passed';
  /** `agent` is the agent's own prompt, whose answer we do not see. */
  by: 'gate' | 'agent' | 'editor' | 'phone' | 'timeout';
  risk?: Risk;
  reason?: string;
  /** In diagnostic mode only. */
  request?: string;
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

/**
 * One append of one line, so that many hooks can write at once. A log that cannot be written
 * changes no decision.
 */
export function record(home: string, entry: Omit<LogEntry, 'time'>): void {
  const line = {
    version: 1,
    time: new Date().toISOString(),
    ...entry,
    folder: loggable(entry.folder, 500),
    action: loggable(entry.action, 1000),
    reason: loggable(entry.reason, 1000),
    request: loggable(hideInRequest(entry.request), 100_000),
  };

  const path = logPath(home);
  try {
    mkdirSync(stateFolder({ home }), { recursive: true, mode: 0o700 });
    appendFileSync(path, `${JSON.stringify(line)}\n`, { mode: 0o600 });
    if (statSync(path).size > MAX_BYTES) renameSync(path, `${path}.1`);
  } catch (error) {
    process.stderr.write(`Grantwatch could not write its log: ${codeOf(error)}\n`);
  }
}

/** Oldest first. */
export function readLog(home: string): LogEntry[] {
  return [`${logPath(home)}.1`, logPath(home)]
    .filter(existsSync)
    .flatMap((path) => readFileSync(path, 'utf8').split('\n'))
    .flatMap((line) => (parseJson(line) as LogEntry | undefined) ?? []);
}

const DECIDERS = {
  gate: 'by the gate',
  agent: "in the agent's prompt",
  editor: 'in the editor',
  phone: 'on a phone',
  timeout: 'after no answer',
};

export function describeEntry({ time, agent, outcome, by, action, reason }: LogEntry): Masked[] {
  const toTheSecond = time.slice(0, 19).replace('T', ' ');
  const lines = [`${toTheSecond}Z  ${agent}  ${outcome} ${DECIDERS[by]}  ${action}`];
  if (reason) lines.push(`  ${reason}`);
  return lines.map(mask);
}
