// Claude Code writes a row for each call, and another for its result.
import { dirname } from '../../base/paths.ts';
import { BadEvent, type Fields, textOf } from '../../calls/call.ts';
import {
  APPROVED,
  DECLINED,
  DENIED,
  type Ending,
  type HistoryFormat,
  RAN,
  RAN_UNASKED,
  type Transcript,
  UNKNOWN,
  actionsOf,
  fieldsIn,
  recordIn,
  recordsIn,
  textIn,
} from '../transcript.ts';
import { home, profile } from './profile.ts';

const LATEST_MAJOR_VERSION = 2;

// Within a string, JSON escapes each quote, so no talk or output can pass for one of these.
const CALL = '"tool_use"';
const RESULT_ID = /"tool_use_id": ?"([^"]+)"/;
const UNASKED = '"permissionDecision":{"decision":"accept","source":"config"';
/** The row's own fields come after the tool's output, and take less than this. */
const TAIL_LENGTH = 2000;

export const history: HistoryFormat = {
  agent: profile.id,
  files: (machine) => [`${home(machine)}/projects/*/**/*.jsonl`],
  usedUnseen(grants) {
    // The rules for pages and edits also say what a command in the sandbox may reach.
    const hasSandbox = grants.some(({ key, node }) => key === 'sandbox.enabled' && node.value);
    return hasSandbox ? ['fetch', 'edit'] : [];
  },
  reader: (transcript) => ({ read: (line) => readLine(line, transcript) }),
};

function readLine(line: string, transcript: Transcript): void {
  const answered = RESULT_ID.exec(line)?.[1];
  if (answered !== undefined && transcript.calls.has(answered)) {
    // Most of a history's bytes are the output of such calls, which is not worth parsing.
    if (line.includes(UNASKED, line.length - TAIL_LENGTH)) transcript.settle(answered, RAN_UNASKED);
    else readRow(recordIn(line), transcript);
  } else if (line.includes(CALL)) {
    readRow(recordIn(line), transcript);
  }
}

/** Rows of other types repeat calls and results. */
function readRow(row: Fields, transcript: Transcript): void {
  for (const block of recordsIn(fieldsIn(row.message).content)) {
    if (row.type === 'assistant' && block.type === 'tool_use') readCall(row, block, transcript);
    if (row.type === 'user' && block.type === 'tool_result') {
      transcript.settle(textOf(block, 'tool_use_id'), endingOf(row, block));
    }
  }
}

function readCall(row: Fields, block: Fields, transcript: Transcript): void {
  const cwd = transcript.absolute(textOf(row, 'cwd'));
  transcript.start ??= startFolder(cwd, transcript.path);
  if (Number.parseInt(textIn(row.version)) > LATEST_MAJOR_VERSION) {
    throw new BadEvent('the version is unknown');
  }

  const actions = actionsOf(textOf(block, 'name'), block.input);
  transcript.begin(textOf(block, 'id'), row.timestamp, cwd, actions);
}

/** `cwd` follows `cd`. The history's folder is named after the start folder, with some loss. */
function startFolder(cwd: string, historyPath: string): string {
  const names = historyPath.toLowerCase().split('/');
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (names.includes(folder.replace(/[^A-Za-z0-9]/g, '-').toLowerCase())) return folder;
  }
  return cwd;
}

function endingOf(row: Fields, result: Fields): Ending {
  const { decision, source } = fieldsIn(row.permissionDecision);
  const isByPerson = textIn(source).startsWith('user_');
  if (decision === 'reject') return isByPerson ? DECLINED : DENIED;
  if (decision === 'accept' && isByPerson) return APPROVED;
  // A hook may have asked a person itself, as the gate does.
  if (decision === 'accept') return source === 'config' ? RAN_UNASKED : RAN;

  if (row.toolDenialBeforeRun === true) return DECLINED;
  if (row.toolCallEnded === 'stopped_during_run') return RAN;
  return result.is_error === true ? endingOfError(textIn(result.content)) : RAN;
}

/** Older versions tell what happened only in their words to the model. */
function endingOfError(text: string): Ending {
  if (text.startsWith("The user doesn't want to proceed")) return DECLINED;
  if (text.startsWith('Permission to use') || text.startsWith('PreToolUse:')) return DENIED;
  return text.startsWith('Exit code') ? RAN : UNKNOWN;
}
