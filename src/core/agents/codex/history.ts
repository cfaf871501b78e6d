// Codex tells of a call in up to three records: the model's request, an item once it has ended,
// and the output for the model. Older versions have no items, and code mode has little else.
import { BadEvent, type Fields, textOf } from '../../calls/call.ts';
import { parseJson } from '../../calls/json.ts';
import { type Action, describeAction, shell } from '../../model/action.ts';
import { quote } from '../../shell/quote.ts';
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
  pathOfUrl,
  recordIn,
  recordsIn,
  textIn,
} from '../transcript.ts';
import { callsInScript, hasOneCall } from './history-script.ts';
import { home, profile } from './profile.ts';

/** The types of the records and items that tell of a call or of its circumstances. */
const TELLING =
  /"type": ?"(session_meta|turn_context|(function|custom_tool)_call(_output)?|CommandExecution|FileChange|McpToolCall)"/;
const PREFIX_SAVED = '"text":"Approved command prefix saved:';
const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command'];
/** The name of a shell, at the end of its path. */
const SHELL = /(sh|powershell)(\.exe)?$/i;
/** The flag after which a shell takes a script. */
const SCRIPT_FLAG = /^-(l?c|Command)$/;
/** How the output of a refused call starts. */
const REFUSAL = /^(\w+ failed: .*Rejected\(|(Command|Tool call) blocked by PreToolUse hook)/;
const INTERRUPTION = /^(Wall time.*\n)?aborted by user/;

export const history: HistoryFormat = {
  agent: profile.id,
  files: (machine) =>
    ['sessions/*/*/*', 'archived_sessions'].flatMap((folder) => [
      `${home(machine)}/${folder}/*.jsonl`,
      `${home(machine)}/${folder}/*.jsonl.zst`,
    ]),
  reader: (transcript) => new RolloutReader(transcript),
};

const keyOf = (actions: readonly Action[]): string => actions.map(describeAction).join('\n');

class RolloutReader implements LineReader {
  private cwd?: string;
  private isHeadless = false;
  /** How a call that ran in this turn ends. Approvals are not recorded. */
  private ran = RAN;
  private lastCommandId = '';
  /** The script that is running, with its calls of which no item has told. */
  private script?: { id: string; time: unknown; calls: Action[][]; isSingle: boolean };
  /** The ids of the calls that outlasted their script, by their `keyOf`. */
  private readonly unfinished = new Map<string, string>();

  constructor(private readonly transcript: Transcript) {}

  read(line: string): void {
    if (line.includes(PREFIX_SAVED)) this.transcript.settle(this.lastCommandId, APPROVED);
    if (!TELLING.test(line)) return;

    const { type, timestamp, payload } = recordIn(line);
    const fields = fieldsIn(payload);
    if (type === 'session_meta') this.start(fields);
    if (this.cwd === undefined) throw new BadEvent('the session has no folder');

    const kind = textIn(fields.type);
    if (type === 'turn_context') this.startTurn(fields);
    if (kind === 'item_completed') this.readItem(fieldsIn(fields.item), timestamp, this.cwd);
    if (kind.endsWith('_call')) this.readRequest(fields, timestamp, this.cwd);
    if (kind.endsWith('_call_output')) this.readOutput(fields, this.cwd);
  }

  private start(meta: Fields): void {
    this.transcript.start ??= this.transcript.absolute(textOf(meta, 'cwd'));
    this.cwd ??= this.transcript.start;
    this.isHeadless ||= meta.originator === 'codex_exec';
  }

  private startTurn(turn: Fields): void {
    this.cwd = this.transcript.absolute(textIn(turn.cwd));
    this.ran = this.isHeadless || turn.approval_policy === 'never' ? RAN_UNASKED : RAN;
  }

  private readRequest(request: Fields, time: unknown, cwd: string): void {
    const id = textOf(request, 'call_id');
    if (request.name === 'exec') {
      const text = textIn(request.input);
      this.script = { id, time, calls: callsInScript(text), isSingle: hasOneCall(text) };
      return;
    }
    const input = fieldsIn(parseJson(textIn(request.arguments)));
    const folder = this.transcript.absolute(textIn(input.workdir), cwd);
    this.transcript.begin(id, time, folder, actionsOfRequest(request, input));
  }

  private readItem(item: Fields, time: unknown, cwd: string): void {
    const actions = actionsOfItem(item);
    if (actions.length === 0) return;

    const key = keyOf(actions);
    const id = this.unfinished.get(key) ?? textOf(item, 'id');
    this.unfinished.delete(key);
    if (this.script) this.script.calls = this.script.calls.filter((call) => isLeft(call, actions));

    const folder = typeof item.cwd === 'string' ? pathOfUrl(item.cwd) : cwd;
    this.transcript.begin(id, time, this.transcript.absolute(folder), actions);
    this.transcript.settle(id, this.endingOfItem(item));
    if (item.type === 'CommandExecution') this.lastCommandId = id;
  }

  private endingOfItem({ type, status, exit_code: exitCode, error }: Fields): Ending {
    if (status === 'declined') return DECLINED;
    if (fieldsIn(error).message === 'user cancelled MCP tool call') return DECLINED;
    const neverStarted = type === 'CommandExecution' && typeof exitCode !== 'number';
    return status === 'failed' && neverStarted ? DENIED : this.ran;
  }

  private readOutput({ call_id: callId, output }: Fields, cwd: string): void {
    const id = textIn(callId);
    const last = textIn(recordsIn(output).at(-1)?.text ?? output);
    const ending = this.endingOfOutput(last.replace(/^Script error:\n/, ''));
    if (id === this.script?.id) this.endScript(ending, cwd);
    else if (this.transcript.calls.get(id)?.ending === UNKNOWN) this.transcript.settle(id, ending);
  }

  private endingOfOutput(text: string): Ending {
    if (REFUSAL.test(text)) return text.includes('rejected by user') ? DECLINED : DENIED;
    if (text.startsWith('failed to parse function arguments')) return UNKNOWN;
    return INTERRUPTION.test(text) ? UNKNOWN : this.ran;
  }

  /** A refusal ends the script at its first call without an item. */
  private endScript(ending: Ending, cwd: string): void {
    const { script } = this;
    const [actions] = script?.calls ?? [];
    this.script = undefined;
    if (!script || !actions) return;

    if (ending === DENIED || ending === DECLINED) {
      this.transcript.begin(script.id, script.time, cwd, actions);
      this.transcript.settle(script.id, ending);
    } else if (script.isSingle) {
      // Of several calls, some may stand in a branch that was not taken.
      this.transcript.begin(script.id, script.time, cwd, actions);
      this.unfinished.set(keyOf(actions), script.id);
    }
  }
}

/** Whether a call in a script is another than the item's. A patch spells its paths otherwise. */
function isLeft(call: readonly Action[], item: readonly Action[]): boolean {
  const areBothPatches = call[0]?.kind === 'edit' && item[0]?.kind === 'edit';
  return !areBothPatches && keyOf(call) !== keyOf(item);
}

function actionsOfRequest(request: Fields, input: Fields): Action[] | undefined {
  const name = textOf(request, 'name');
  const namespace = textIn(request.namespace).replace(/__$/, '');
  if (namespace.startsWith('mcp__')) return actionsOf(`${namespace}__${name}`, input);
  if (name.startsWith('mcp__')) return actionsOf(name, input);
  if (name === 'apply_patch') return actionsOf(name, { input: request.input ?? input.input });
  if (!SHELL_TOOLS.includes(name)) return [];

  const command = commandOf(input.cmd ?? input.command);
  return command === undefined ? undefined : [shell(command)];
}

function actionsOfItem(item: Fields): Action[] {
  if (item.type === 'FileChange') {
    return Object.keys(fieldsIn(item.changes)).map((path) => ({ kind: 'edit', path }));
  }
  if (item.type === 'McpToolCall') {
    return [{ kind: 'mcp', server: textOf(item, 'server'), tool: textOf(item, 'tool') }];
  }
  // A person can run a command too, with `!`.
  if (item.type !== 'CommandExecution' || item.source === 'user_shell') return [];

  const command = commandOf(item.command);
  if (command === undefined) throw new BadEvent('an item has no command');
  return [shell(command)];
}

/** A command is a line, or words, which are usually a shell and its script. */
function commandOf(command: unknown): string | undefined {
  if (typeof command === 'string') return command;
  if (!Array.isArray(command)) return undefined;

  const words = command.map(textIn);
  const isScript = SHELL.test(words[0] ?? '') && SCRIPT_FLAG.test(words.at(-2) ?? '');
  return isScript ? words.at(-1) : words.map(quote).join(' ');
}
