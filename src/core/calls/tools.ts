// The kinds of tool that agents have. Each agent's hook file says which of its tools is which.
// A reader takes every known name of a field, since an agent that runs another's hook file may
// send that one's name for the tool with its own names for the fields.
import { isAbsolute } from '../base/paths.ts';
import { type Action, shell } from '../model/action.ts';
import { quote } from '../shell/quote.ts';
import { BadEvent, type Call, type Fields, type Write, textOf } from './call.ts';
import { writesOfPatch } from './patch.ts';

export type Effects = Pick<Call, 'actions' | 'writes' | 'stored' | 'hold'>;

/** Tells from a tool's input what it would do. */
export type ToolReader = (input: Fields) => Partial<Effects>;

const COMMAND_FIELDS = ['command', 'cmd'];
const FOLDER_FIELDS = ['dir_path', 'directory', 'workdir'];
const REMARK_FIELDS = ['description', 'explanation', 'goal'];
const TIMING_FIELDS = ['timeout', 'timeout_ms', 'initial_wait'];

/** Whether a shell tool's field is in its action already, or changes nothing of what runs. */
export const isPlainShellField = (name: string): boolean =>
  [COMMAND_FIELDS, FOLDER_FIELDS, REMARK_FIELDS, TIMING_FIELDS].flat().includes(name);

export const pathOf = (input: Fields): string =>
  textOf(input, 'file_path', 'filePath', 'path', 'notebook_path', 'absolute_path');

export function listOf(value: unknown, what: string): unknown[] {
  if (!Array.isArray(value)) throw new BadEvent(`${what} is not a list`);
  return value;
}

export const runsCommand: ToolReader = (input) => {
  const command = textOf(input, ...COMMAND_FIELDS);
  const folder = FOLDER_FIELDS.map((name) => input[name]).find(isGiven);
  const isElsewhere = typeof folder === 'string' && folder !== '' && folder !== '.';
  return { actions: [shell(isElsewhere ? `cd ${quote(folder)} && ${command}` : command)] };
};

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

/** Types into a shell that is already open. */
export const typesInShell: ToolReader = ({ input, chars }) => {
  const typed = [input, chars].filter((text) => typeof text === 'string');
  return { actions: typed.filter((text) => text.trim() !== '').map(shell) };
};

export const readsFile: ToolReader = (input) => ({
  actions: [{ kind: 'read', path: pathOf(input) }],
});

const SEARCHED_FIELDS = ['path', 'paths', 'dir_path'];
const FILTER_FIELDS = ['glob', 'include', 'include_pattern', 'includePattern'];
/** The wildcards at the end of a glob that stand for all in a folder. */
const EVERYTHING_BELOW = /(\/\*+)+$/;
/** One pair of braces. Captures what is before, inside and after. */
const BRACES = /^([^{]*)\{([^{}]*)\}(.*)$/;

/** A search, or a read of many files, reads the places that it names and what its globs pick. */
export const searchesFiles: ToolReader = (input) => {
  const stringsIn = (names: string[]): string[] =>
    names.flatMap((name) => input[name]).filter((value) => typeof value === 'string');
  const named = stringsIn(SEARCHED_FIELDS);
  const places = named.length > 0 ? named : ['.'];
  const globs = stringsIn(FILTER_FIELDS).filter((glob) => !glob.startsWith('!'));

  const picked = globs
    .flatMap(choicesOf)
    .flatMap((glob) =>
      isAbsolute(glob) || glob.startsWith('~') ? glob : places.map((place) => `${place}/${glob}`),
    );
  const paths = [...places, ...picked].map((path) => path.replace(EVERYTHING_BELOW, ''));
  return { actions: paths.map((path): Action => ({ kind: 'read', path })) };
};

function choicesOf(glob: string): string[] {
  const [, before, choices, after] = BRACES.exec(glob) ?? [];
  return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? [glob];
}

export const writesFile: ToolReader = (input) => {
  const text = textOf(input, 'content', 'file_text');
  return { writes: [{ path: pathOf(input), apply: () => text }] };
};

export const replacesText: ToolReader = (input) => ({
  writes: [replacement(pathOf(input), input)],
});

/** Changes a file in a way that its input does not show. */
export const editsUnseen: ToolReader = (input) => ({
  writes: [{ path: pathOf(input), apply: () => undefined }],
});

export const appliesPatch: ToolReader = (input) => ({
  writes: writesOfPatch(textOf(input, 'command', 'input', 'patch', 'patchText')),
});

const URL_IN_JSON = /https?:\/\/[^\s"]+/g;

export const fetchesPages: ToolReader = ({ url, urls, prompt }) => {
  const named = JSON.stringify([url ?? urls ?? prompt]).match(URL_IN_JSON) ?? [];
  return { actions: named.map((each): Action => ({ kind: 'fetch', url: each })) };
};

/** Its result is unknown where the old text is not there exactly: an agent may match it loosely. */
export function replacement(path: string, edit: Fields): Write {
  const from = textOf(edit, 'old_string', 'oldString', 'old_str');
  const to = textOf(edit, 'new_string', 'newString', 'new_str');
  const everywhere =
    edit.replace_all === true ||
    edit.replaceAll === true ||
    edit.allow_multiple === true ||
    Number(edit.expected_replacements) > 1;

  const apply = (old: string): string | undefined => {
    const text = old.includes(from) ? old : old.replaceAll('\r\n', '\n');
    if (from === '') return text.trim() === '' ? to : undefined;
    if (!text.includes(from)) return undefined;
    return everywhere ? text.replaceAll(from, () => to) : text.replace(from, () => to);
  };
  return { path, apply };
}
