// Gemini CLI writes a message again each time that one of its calls changes status.
import { BadEvent, type Fields, textOf } from '../../calls/call.ts';
import {
  DECLINED,
  DENIED,
  type Ending,
  type HistoryFormat,
  RAN,
  type Transcript,
  UNKNOWN,
  actionsOf,
  fieldsIn,
  recordIn,
  recordsIn,
  textIn,
} from '../transcript.ts';
import { home, profile } from './profile.ts';

/** The errors by which a rule, a hook or a built-in guard refuses a call. */
const REFUSAL =
  /^(Tool execution (denied by policy|blocked:)|Path not in workspace|Tool ".*" not found)/;
/** The error for arguments that do not fit the tool. */
const BAD_ARGUMENTS = /^params\b/;

export const history: HistoryFormat = {
  agent: profile.id,
  files(machine) {
    // The second is for sessions in the sandbox of macOS.
    const homes = [home(machine), `${machine.home}/.cache/.gemini`];
    return homes.flatMap((folder) => [
      `${folder}/tmp/*/chats/**/*.jsonl`,
      `${folder}/tmp/*/chats/**/*.json`,
    ]);
  },
  folderFile: (path) => `${path.slice(0, path.lastIndexOf('/chats/'))}/.project_root`,
  reader(transcript, folderText) {
    if (folderText) transcript.start = transcript.absolute(folderText.trim());
    return { read: (line) => readLine(line, transcript) };
  },
};

/** A `$patch` that removes messages is not applied: it would erase the declined calls. */
function readLine(line: string, transcript: Transcript): void {
  if (!line.includes('"toolCalls"')) return;

  const record = recordIn(line);
  const messages = [record, ...recordsIn(record.messages ?? fieldsIn(record.$set).messages)];
  for (const call of messages.flatMap(({ toolCalls }) => recordsIn(toolCalls))) {
    readCall(call, transcript);
  }
}

function readCall(call: Fields, transcript: Transcript): void {
  if (transcript.start === undefined) throw new BadEvent('the session has no folder');
  const id = textOf(call, 'id');
  if (call.status === 'scheduled' && transcript.calls.has(id)) return;

  const { dir_path: folder, ...input } = fieldsIn(call.args);
  const cwd = transcript.absolute(textIn(folder));
  transcript.begin(id, call.timestamp, cwd, actionsOf(textOf(call, 'name'), input));
  transcript.settle(id, endingOf(call));
}

/** Approvals are not recorded, so whether a call that ran was asked about stays open. */
function endingOf({ status, result }: Fields): Ending {
  if (status === 'success') return RAN;

  const { response } = fieldsIn(recordsIn(result)[0]?.functionResponse);
  const error = textIn(fieldsIn(response).error);
  if (error.includes('User denied execution')) return DECLINED;
  if (REFUSAL.test(error)) return DENIED;
  return status === 'error' && !BAD_ARGUMENTS.test(error) ? RAN : UNKNOWN;
}
