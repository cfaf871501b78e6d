// opencode keeps all its sessions in one SQLite database, where a call is a part of a message.
import { join, portable } from '../../base/paths.ts';
import { type Fields, textOf } from '../../calls/call.ts';
import type { Action } from '../../model/action.ts';
import {
  DECLINED,
  DENIED,
  type Ending,
  type HistoryFormat,
  RAN,
  type Transcript,
  UNKNOWN,
  actionsOf,
  recordIn,
  textIn,
} from '../transcript.ts';
import { hook } from './hook.ts';
import { dataFolder, profile } from './profile.ts';
import { isBuiltIn } from './tools.ts';

/** Of a call, all but its output. A part that is no call is an empty line. */
const QUERY = `
  SELECT part.rowid AS position, CASE
    WHEN NOT json_valid(part.data) THEN 'torn'
    WHEN json_extract(part.data, '$.type') IS NOT 'tool' THEN ''
    ELSE json_object(
      'folder', session.directory,
      'id', json_extract(part.data, '$.callID'),
      'tool', json_extract(part.data, '$.tool'),
      'status', json_extract(part.data, '$.state.status'),
      'input', json_extract(part.data, '$.state.input'),
      'error', json_extract(part.data, '$.state.error'),
      'time', coalesce(json_extract(part.data, '$.state.time.start'), part.time_created))
    END AS line
  FROM part JOIN session ON session.id = part.session_id
  WHERE part.rowid > :after AND part.time_created >= :from
  ORDER BY part.rowid LIMIT :limit`;

/** Captures both halves of `SERVER_TOOL`. The history does not say where the server's name ends. */
const MCP_TOOL = /^([^_]+)_(.+)$/;

export const history: HistoryFormat = {
  agent: profile.id,
  files(machine) {
    const named = portable(machine.env.OPENCODE_DB ?? '', machine.platform);
    return [join(dataFolder(machine), named || 'opencode.db')];
  },
  query: QUERY,
  reader: (transcript) => ({ read: (line) => readCall(recordIn(line), transcript) }),
};

function readCall(call: Fields, transcript: Transcript): void {
  // Some providers number the calls anew in each session. A fork keeps both the id and the time.
  const id = `${textOf(call, 'id')} ${String(call.time)}`;
  const folder = transcript.absolute(textOf(call, 'folder'));
  transcript.begin(id, call.time, folder, actionsIn(textOf(call, 'tool'), call.input));
  transcript.settle(id, endingOf(call));
}

function actionsIn(name: string, input: unknown): Action[] | undefined {
  if (Object.hasOwn(hook.tools, name)) return actionsOf(name, input);
  const [, server, tool] = MCP_TOOL.exec(name) ?? [];
  return server && tool && !isBuiltIn(name) ? [{ kind: 'mcp', server, tool }] : [];
}

/** A call that a person approved looks like one that a rule allowed. */
function endingOf({ status, error }: Fields): Ending {
  if (status === 'completed') return RAN;
  const text = textIn(error);
  if (text.includes('rejected permission')) return DECLINED;
  return /rule which prevents|^(The )?Grantwatch\b/.test(text) ? DENIED : UNKNOWN;
}
