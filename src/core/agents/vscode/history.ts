// VS Code writes a chat as a snapshot, followed by changes to it. A change that cuts or deletes is
// not applied to the calls: taking back a request does not take back what it ran.
import { unique } from '../../base/collections.ts';
import { dirname } from '../../base/paths.ts';
import { BadEvent, type Fields, textOf } from '../../calls/call.ts';
import { parseJson } from '../../calls/json.ts';
import { type Action, shell } from '../../model/action.ts';
import {
  APPROVED,
  DECLINED,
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
  withoutSlashBeforeDrive,
} from '../transcript.ts';
import { profile, userFolders } from './profile.ts';
import { builtInKind, toolMeaning } from './tool-ids.ts';

const LATEST_VERSION = 3;
const SNAPSHOT = 0;
const PUSH = 2;
/** A line with new requests, with calls, or with the arguments of calls. */
const TELLING = /"requests"\s*[:\]]|"toolInvocationSerialized"|"toolCallRounds"/;
const READ_TOOL = /^(copilot_)?read_?File$/i;
/** The fetch tool hands its work to this one, which is then recorded as a second call. */
const INNER_FETCH_TOOL = 'vscode_fetchWebPage_internal';

/** By `isConfirmed.type`, or by `isConfirmed` itself in older files. */
const ENDINGS: Record<string, Ending> = {
  // A hook's refusal and a person's are recorded alike.
  0: { outcome: 'denied' },
  1: RAN_UNASKED,
  2: RAN_UNASKED,
  3: RAN_UNASKED,
  4: APPROVED,
  5: DECLINED,
  true: RAN,
  false: DECLINED,
};

export const history: HistoryFormat = {
  agent: profile.id,
  files: (machine) =>
    userFolders(machine)
      .flatMap((user) => [
        `${user}/workspaceStorage/*/chatSessions`,
        `${user}/globalStorage/emptyWindowChatSessions`,
      ])
      .flatMap((folder) => [`${folder}/*.jsonl`, `${folder}/*.json`]),
  folderFile: (path) => `${dirname(dirname(path))}/workspace.json`,
  reader: (transcript, folderText) => new ChatReader(transcript, folderText),
};

/** A window of several folders counts as started where its workspace file is. */
function folderOfWindow(description: string): string {
  const { folder, workspace } = fieldsIn(parseJson(description));
  return typeof folder === 'string' ? pathOfUrl(folder) : dirname(pathOfUrl(textIn(workspace)));
}

class ChatReader implements LineReader {
  /** When each request was made. A call has no time of its own. */
  private readonly times: unknown[] = [];

  constructor(
    private readonly transcript: Transcript,
    private readonly windowDescription: string | undefined,
  ) {}

  read(line: string): void {
    const { transcript, windowDescription } = this;
    transcript.start ??= transcript.absolute(
      windowDescription === undefined ? '.' : folderOfWindow(windowDescription),
    );
    if (!TELLING.test(line)) return;

    const record = recordIn(line);
    if (record.kind === undefined) this.readSnapshot(record);
    else if (record.kind === SNAPSHOT) this.readSnapshot(fieldsIn(record.v));
    else this.readChange(record);
  }

  private readSnapshot({ version, requests }: Fields): void {
    if (Number(version) > LATEST_VERSION) throw new BadEvent('the version is unknown');
    this.readRequests(recordsIn(requests), 0);
  }

  private readChange({ kind, k: path, v: value, i: keptLength }: Fields): void {
    if (!Array.isArray(path)) throw new BadEvent('a change has no path');
    const [top, index, field] = path as unknown[];
    if (top !== 'requests') return;

    if (index === undefined) {
      const at = kind === PUSH ? Number(keptLength ?? this.times.length) : 0;
      this.readRequests(recordsIn(value), at);
    } else if (field === undefined) {
      this.readRequest(fieldsIn(value), Number(index));
    } else if (field === 'response') {
      this.readParts(Array.isArray(value) ? value : [value], Number(index));
    } else if (field === 'result') {
      this.readArguments(fieldsIn(value));
    }
  }

  private readRequests(requests: readonly Fields[], at: number): void {
    this.times.splice(at);
    requests.forEach((request, offset) => this.readRequest(request, at + offset));
  }

  private readRequest({ timestamp, response, result }: Fields, index: number): void {
    this.times[index] = timestamp;
    this.readParts(response, index);
    this.readArguments(fieldsIn(result));
  }

  private readParts(parts: unknown, index: number): void {
    const { transcript } = this;
    for (const part of recordsIn(parts)) {
      if (part.kind !== 'toolInvocationSerialized') continue;
      const id = textOf(part, 'toolCallId');
      const cwd = transcript.absolute(pathOfUri(fieldsIn(part.toolSpecificData).cwd));
      const actions = actionsOfPart(part) ?? transcript.calls.get(id)?.actions;
      transcript.begin(id, this.times[index], cwd, actions);
      transcript.settle(id, endingOf(part));
    }
  }

  /** A finished request has the arguments of the calls whose own record names no file or page. */
  private readArguments({ metadata }: Fields): void {
    const rounds = recordsIn(fieldsIn(metadata).toolCallRounds);
    for (const call of rounds.flatMap(({ toolCalls }) => recordsIn(toolCalls))) {
      const id = textIn(call.id).replace(/__vscode.*/, '');
      const known = this.transcript.calls.get(id);
      if (!known || known.actions) continue;

      const actions = actionsOf(textIn(call.name), parseJson(textIn(call.arguments)));
      this.transcript.begin(id, known.time, known.cwd, actions);
    }
  }
}

const pathOfUri = (uri: unknown): string => withoutSlashBeforeDrive(textIn(fieldsIn(uri).path));

/** Undefined where the record does not tell what the tool was used on. */
function actionsOfPart(part: Fields): Action[] | undefined {
  const tool = textOf(part, 'toolId');
  if (tool === INNER_FETCH_TOOL) return [];
  if (tool.startsWith('mcp_')) return mcpActions(tool, fieldsIn(part.source));

  const kind = READ_TOOL.test(tool) ? 'read' : builtInKind(tool);
  if (kind === undefined) return [];
  if (kind === 'fetch') return undefined;
  if (kind === 'shell') return commandIn(fieldsIn(part.toolSpecificData));

  const uris = Object.values(fieldsIn(fieldsIn(part.invocationMessage).uris));
  return uris.length > 0 ? uris.map((uri) => ({ kind, path: pathOfUri(uri) })) : undefined;
}

/** The tool's own edit may be a sandbox's wrapper, which the rules do not see. */
function commandIn({ commandLine, command }: Fields): Action[] | undefined {
  const { userEdited, toolEdited, original, isSandboxWrapped } = fieldsIn(commandLine);
  const byTool = isSandboxWrapped === true ? undefined : toolEdited;
  const line = [userEdited, byTool, original, command].find((each) => typeof each === 'string');
  return line === undefined ? undefined : [shell(line.trim())];
}

function mcpActions(id: string, { label, serverLabel }: Fields): Action[] {
  const servers = [label, serverLabel].filter((name) => typeof name === 'string');
  return toolMeaning(id, unique(servers))
    .targets.filter((target) => target.kind === 'mcp')
    .map(({ server, pieces }) => ({ kind: 'mcp', server, tool: pieces.join('') }));
}

function endingOf({ isConfirmed, toolId }: Fields): Ending {
  const confirmation = fieldsIn(isConfirmed).type ?? isConfirmed;
  const ending = ENDINGS[JSON.stringify(confirmation)] ?? UNKNOWN;
  // Whether a page was asked about is in the inner tool's record.
  return ending === RAN_UNASKED && builtInKind(textIn(toolId)) === 'fetch' ? RAN : ending;
}
