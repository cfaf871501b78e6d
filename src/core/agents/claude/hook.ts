import { fieldsOf } from '../../calls/call.ts';
import { usualDialect } from '../../calls/dialect.ts';
import { type Hook, soleCommand, usualEntries } from '../../calls/hook.ts';
import {
  type ToolReader,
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
import { HOOKS_OFF_VARIABLES, home, profile } from './profile.ts';

const multiEdit: ToolReader = (input) => ({
  writes: listOf(input.edits, 'edits').map((edit) =>
    replacement(pathOf(input), fieldsOf(edit, 'an edit')),
  ),
});

export const hook: Hook = {
  dialect: usualDialect,
  tools: {
    Bash: runsCommand,
    PowerShell: runsCommand,
    Monitor: (input) => (input.command === undefined ? {} : runsCommand(input)),
    Read: readsFile,
    Grep: searchesFiles,
    Write: writesFile,
    Edit: replacesText,
    MultiEdit: multiEdit,
    NotebookEdit: editsUnseen,
    WebFetch: fetchesPages,
  },
  placement: {
    owner: profile.id,
    paths: (machine) => ({
      local: '.claude/settings.local.json',
      shared: '.claude/settings.json',
      user: `${home(machine)}/settings.json`,
    }),
    beforeTool: 'PreToolUse',
    // Its `shell` key would tie the file to one system, and so would a program with `args`.
    entries: (command, machine) => usualEntries({ command: soleCommand(command, machine) }),
    whollyOurs: false,
  },
  instructionFile: '.claude/rules/grantwatch.md',
  offSwitches: { disableAllHooks: true, allowManagedHooksOnly: true },
  offVariables: HOOKS_OFF_VARIABLES,
  firesOnTyping: true,
  wiring: [],
  trustFile: undefined,
  obstacles: () => [],
};
