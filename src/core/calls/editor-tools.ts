// The tools by which VS Code's agent works the editor itself.
import { shell } from '../model/action.ts';
import { quote } from '../shell/quote.ts';
import { type Fields, asking, fieldsOf, isFields, refusal, textOf } from './call.ts';
import { actionsOfCell } from './notebook.ts';
import { type ToolReader, editsUnseen, listOf, pathOf } from './tools.ts';

/** The commands that only show, move about, format or save. Any other could do anything. */
const HARMLESS_COMMANDS = [
  /^(vscode\.(open|diff|execute\w+Provider)|revealInExplorer|markdown\.showPreview\w*)$/,
  /^workbench\.(view\.|actions\.view\.|action\.(open\w*Settings\w*|(show|focus|close)\w+)$)/,
  /^workbench\.action\.(quickOpen|findInFiles|reloadWindow|files\.save\w*|terminal\.(new|focus))$/,
  /^editor\.action\.(format\w+|organizeImports|goTo\w+|reveal\w+|show\w+)$/,
  /^(typescript\.(restartTsServer|reloadProjects)|eslint\.restart|git\.refresh|testing\.runAll)$/,
];

/** A task's command with its arguments, for a task as `tasks.json` spells it. */
export function commandOfTask(task: Fields): string {
  const args = listOf(task.args ?? [], 'args').map(valueOf);
  // VS Code quotes an argument that holds a space.
  const words = args.map((word) => (/^[^"'].*\s/s.test(word) ? quote(word) : word));
  return [valueOf(task.command), ...words].join(' ');
}

const valueOf = (word: unknown): string => String(isFields(word) ? word.value : word);

export const createsTask: ToolReader = (input) => {
  const task = fieldsOf(input.task, 'task');
  return { actions: [shell(commandOfTask({ ...task, command: textOf(task, 'command') }))] };
};

export const runsTask: ToolReader = (input) => {
  const folder = typeof input.workspaceFolder === 'string' ? input.workspaceFolder : '.';
  return { stored: { kind: 'task', path: folder, id: textOf(input, 'id') } };
};

export const installsExtension: ToolReader = (input) => ({
  hold: asking(`Installs the extension ${textOf(input, 'id')}, whose code runs as you`, 'high'),
});

export const runsEditorCommand: ToolReader = (input) => {
  const id = textOf(input, 'commandId');
  const [first] = [input.args].flat();
  if (id === 'workbench.action.tasks.runTask' && typeof first === 'string') {
    return runsTask({ id: first });
  }
  if (id === 'workbench.action.terminal.sendSequence' && isFields(first)) {
    return { actions: [shell(textOf(first, 'text').replaceAll('\r', '\n'))] };
  }
  if (id.startsWith('grantwatch.')) {
    return { hold: refusal("Only a person may run Grantwatch's commands in the editor.") };
  }

  // A `command:` link runs another command when it is opened.
  const opensCommand = JSON.stringify(input.args ?? []).includes('"command:');
  if (!opensCommand && HARMLESS_COMMANDS.some((form) => form.test(id))) return {};
  return {
    hold: asking(`Runs the editor command ${id}, whose effect the gate cannot see`, 'high'),
  };
};

/** The new code is judged here, since the cell can be run before the notebook is saved. */
export const editsNotebook: ToolReader = (input) => ({
  ...editsUnseen(input),
  actions: input.language === 'markdown' ? [] : actionsOfCell(input.newCode),
});

export const runsCell: ToolReader = (input) => {
  const path = pathOf(input);
  if (path.startsWith('untitled:')) return {};
  return { stored: { kind: 'cell', path, id: textOf(input, 'cellId') } };
};
