// What each agent's tools do. One table serves all, since agents run each other's hook files under their own tool names.
import { wordList } from '../base/collections.ts';
import { type Action, shell } from '../model/action.ts';
import { quote } from '../shell/quote.ts';
import { BadEvent, type Call, type Fields, type Write, fieldsOf, textOf } from './call.ts';
import { writesOfPatch } from './patch.ts';

type Effects = Partial<Pick<Call, 'actions' | 'writes'>>;

const pathOf = (input: Fields): string =>
  textOf(input, 'file_path', 'filePath', 'path', 'notebook_path', 'absolute_path');
const listOf = (value: unknown, what: string): unknown[] => {
  if (!Array.isArray(value)) throw new BadEvent(`${what} is not a list`);
  return value;
};

/** Undefined where the old text is not there exactly, since an agent may then match it loosely. */
function replacing(input: Fields): Write['apply'] {
  const [from, to] = [
    textOf(input, 'old_string', 'oldString', 'old_str'),
    textOf(input, 'new_string', 'newString', 'new_str'),
  ];
  const everywhere =
    input.replace_all === true ||
    input.allow_multiple === true ||
    Number(input.expected_replacements) > 1;
  return (old) => {
    const text = old.includes(from) ? old : old.replaceAll('\r\n', '\n');
    if (from === '') return text.trim() === '' ? to : undefined;
    return !text.includes(from)
      ? undefined
      : everywhere
        ? text.replaceAll(from, () => to)
        : text.replace(from, () => to);
  };
}

function running(input: Fields): Effects {
  // Gemini CLI's name for it, its earlier one, and Codex's.
  const folder = input.dir_path ?? input.directory ?? input.workdir;
  return {
    actions: [
      shell(
        `${typeof folder === 'string' && !/^\.?$/.test(folder) ? `cd ${quote(folder)} && ` : ''}${textOf(input, 'command', 'cmd')}`,
      ),
    ],
  };
}

const TOOLS: Record<string, (input: Fields) => Effects> = {
  'Bash PowerShell bash powershell run_shell_command run_in_terminal send_to_terminal exec_command':
    running,
  Monitor: (input) => (input.command === undefined ? {} : running(input)),
  'write_bash write_powershell write_stdin': ({ input, chars }) => ({
    actions: [input, chars].flatMap((text) =>
      typeof text === 'string' && text.trim() !== '' ? shell(text) : [],
    ),
  }),
  create_and_run_task: (input) => {
    const task = fieldsOf(input.task, 'task');
    return {
      actions: [shell([textOf(task, 'command'), ...listOf(task.args ?? [], 'args')].join(' '))],
    };
  },
  'Write write_file create_file create': (input) => {
    const text = textOf(input, 'content', 'file_text');
    return { writes: [{ path: pathOf(input), apply: () => text }] };
  },
  'Edit edit replace replace_string_in_file': (input) => ({
    writes: [{ path: pathOf(input), apply: replacing(input) }],
  }),
  MultiEdit: (input) => ({
    writes: listOf(input.edits, 'edits').map((edit) => ({
      path: pathOf(input),
      apply: replacing(fieldsOf(edit, 'an edit')),
    })),
  }),
  multi_replace_string_in_file: (input) => ({
    writes: listOf(input.replacements, 'replacements')
      .map((each) => fieldsOf(each, 'a replacement'))
      .map((edit) => ({ path: pathOf(edit), apply: replacing(edit) })),
  }),
  'insert_edit_into_file NotebookEdit': (input) => ({
    writes: [{ path: pathOf(input), apply: () => undefined }],
  }),
  apply_patch: (input) => ({ writes: writesOfPatch(textOf(input, 'command', 'input', 'patch')) }),
  'Read view read_file': (input) => ({ actions: [{ kind: 'read', path: pathOf(input) }] }),
  'WebFetch web_fetch fetch_webpage': ({ url, urls, prompt }) => ({
    actions: (JSON.stringify([url ?? urls ?? prompt]).match(/https?:\/\/[^\s"]+/g) ?? []).map(
      (each): Action => ({ kind: 'fetch', url: each }),
    ),
  }),
};

export function effectsOf(
  tool: string,
  input: unknown,
  server?: string,
): Pick<Call, 'actions' | 'writes'> {
  // Copilot passes a patch as bare text, and under Claude Code's name for the tool.
  const isPatch = typeof input === 'string' && input.includes('*** Begin Patch');
  const read = Object.entries(TOOLS).find(([names]) =>
    wordList(names).includes(isPatch ? 'apply_patch' : tool),
  )?.[1];
  const [, mcpServer = server, mcpTool = tool] =
    /^mcp__(.+?)__(.+)$/.exec(tool) ?? /^mcp_([^_]+)_(.+)$/.exec(tool) ?? [];
  if (!read) {
    return {
      writes: [],
      actions: mcpServer === undefined ? [] : [{ kind: 'mcp', server: mcpServer, tool: mcpTool }],
    };
  }
  const { actions = [], writes = [] } = read(
    isPatch ? { input } : fieldsOf(input, 'the input of the tool'),
  );
  return {
    writes,
    actions: [...actions, ...writes.map(({ path }): Action => ({ kind: 'edit', path }))],
  };
}
