import { fieldsOf } from '../../calls/call.ts';
import { usualDialect } from '../../calls/dialect.ts';
import {
  createsTask,
  editsNotebook,
  installsExtension,
  runsCell,
  runsEditorCommand,
  runsTask,
} from '../../calls/editor-tools.ts';
import type { Hook, InstalledHook } from '../../calls/hook.ts';
import {
  type ToolReader,
  appliesPatch,
  editsUnseen,
  fetchesPages,
  listOf,
  pathOf,
  readsFile,
  replacement,
  replacesText,
  runsCommand,
  searchesFiles,
  writesFile,
} from '../../calls/tools.ts';
import { hook as copilotHook } from '../copilot/hook.ts';

export const HOOK_FILES = 'chat.hookFilesLocations';

const replacesInFiles: ToolReader = (input) => ({
  writes: listOf(input.replacements, 'replacements')
    .map((each) => fieldsOf(each, 'a replacement'))
    .map((edit) => replacement(pathOf(edit), edit)),
});

export const hook: Hook = {
  dialect: {
    ...usualDialect,
    isOwnEvent: (event) => event.hook_event_name !== undefined,
    resume: (reason) => ({
      hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason },
    }),
  },
  tools: {
    run_in_terminal: runsCommand,
    send_to_terminal: runsCommand,
    create_and_run_task: createsTask,
    run_task: runsTask,
    run_vscode_command: runsEditorCommand,
    install_extension: installsExtension,
    edit_notebook_file: editsNotebook,
    run_notebook_cell: runsCell,
    grep_search: searchesFiles,
    read_file: readsFile,
    create_file: writesFile,
    replace_string_in_file: replacesText,
    multi_replace_string_in_file: replacesInFiles,
    insert_edit_into_file: editsUnseen,
    apply_patch: appliesPatch,
    fetch_webpage: fetchesPages,
  },
  // VS Code loads the hook files of Copilot CLI.
  placement: copilotHook.placement,
  instructionFile: undefined,
  offSwitches: { 'chat.useHooks': false },
  offVariables: [],
  firesOnTyping: true,
  wiring: [],
  trustFile: undefined,
  obstacles: (installed) => (isLeftOut(installed) ? [`${HOOK_FILES} leaves its file out`] : []),
};

function isLeftOut({ source, sources }: InstalledHook): boolean {
  const places = sources.flatMap(({ root }) => root?.get(HOOK_FILES)?.children ?? []);
  return places.some(
    ({ key = '', value }) => value === false && source.path.includes(key.replace(/^~/, '')),
  );
}
