// Copilot CLI writes events: a call starts, may be put to a person, and completes.
import { BadEvent, type Fields, textOf } from '../../calls/call.ts';
import type { Action } from '../../model/action.ts';
import {
  APPROVED,
  DECLINED,
  DENIED,
  type Ending,
  type HistoryFormat,
  type LineReader,
  RAN,
  RAN_UNASKED,
  type Transcript,
  UNKNOWN,
  actionsOf,
  fieldsIn,
  recordIn,
  textIn,
} from '../transcript.ts';
import { home, profile } from './profile.ts';

const FORMAT_VERSION = 1;
/** The first release that is known to record its prompts. */
const RECORDS_PROMPTS = '1.0.102';
/** The types of the events that tell of a call or of its folder. */
const TELLING =
  /"type": ?"(session\.(start|resume|context_changed)|tool\.execution_(start|complete)|permission\.completed)"/;
/** They type into a command that is already running, and no rule speaks of that. */
const TYPING_TOOLS = ['write_bash', 'write_powershell'];

export const history: HistoryFormat = {
  agent: profile.id,
  files: (machine) => [
    `${home(machine)}/session-state/*/events.jsonl`,
    `${home(machine)}/session-state/*.jsonl`,
    // An older format, which is found so that it is named as unread.
    `${home(machine)}/history-session-state/*.json`,
  ],
  reader: (transcript) => new EventReader(transcript),
};

class EventReader implements LineReader {
  private cwd?: string;
  private recordsPrompts = false;

  constructor(private readonly transcript: Transcript) {}

  read(line: string): void {
    if (this.transcript.path.endsWith('.json')) throw new BadEvent('the format is unknown');
    if (!TELLING.test(line)) return;

    const { type, timestamp, data } = recordIn(line);
    const fields = fieldsIn(data);
    if (type === 'session.start') this.start(fields);
    if (type === 'session.resume') this.move(fieldsIn(fields.context));
    if (type === 'session.context_changed') this.move(fields);
    if (type === 'tool.execution_start') this.begin(fields, timestamp);
    if (type === 'tool.execution_complete') this.complete(fields);
    if (type === 'permission.completed') {
      this.transcript.settle(textIn(fields.toolCallId), endingOfPrompt(fields));
    }
  }

  private start({ version, copilotVersion, context }: Fields): void {
    if (version !== FORMAT_VERSION) throw new BadEvent('the version is unknown');
    const order = textIn(copilotVersion).localeCompare(RECORDS_PROMPTS, 'en', { numeric: true });
    this.recordsPrompts = order >= 0;
    this.move(fieldsIn(context));
  }

  private move({ cwd }: Fields): void {
    if (typeof cwd !== 'string') return;
    this.cwd = this.transcript.absolute(cwd);
    this.transcript.start ??= this.cwd;
  }

  private begin(call: Fields, timestamp: unknown): void {
    if (this.cwd === undefined) throw new BadEvent('the session has no folder');
    this.transcript.begin(textOf(call, 'toolCallId'), timestamp, this.cwd, actionsIn(call));
  }

  private complete({ toolCallId, success, error }: Fields): void {
    const id = textIn(toolCallId);
    const isSettled = this.transcript.calls.get(id)?.ending !== UNKNOWN;
    if (isSettled) return;

    const { code } = fieldsIn(error);
    if (code === 'denied') this.transcript.settle(id, DENIED);
    if (code === 'rejected') this.transcript.settle(id, DECLINED);
    if (success === true) this.transcript.settle(id, this.recordsPrompts ? RAN_UNASKED : RAN);
  }
}

function actionsIn(call: Fields): Action[] | undefined {
  const { mcpServerName: server, mcpToolName: tool } = call;
  if (typeof server === 'string' && typeof tool === 'string') {
    return [{ kind: 'mcp', server, tool }];
  }

  const name = textOf(call, 'toolName');
  return TYPING_TOOLS.includes(name) ? [] : actionsOf(name, call.arguments);
}

function endingOfPrompt({ result, decisionSource }: Fields): Ending {
  const kind = textIn(fieldsIn(result).kind);
  if (kind.startsWith('approved')) return decisionSource === 'human_response' ? APPROVED : RAN;
  if (kind === 'cancelled' || kind === 'denied-interactively-by-user') return DECLINED;
  return kind.startsWith('denied') ? DENIED : UNKNOWN;
}
