// Looks up what a task or a notebook's cell runs. It is part of the closer look's bundle.
import { fileURLToPath } from 'node:url';
import { join } from '../../core/base/paths.ts';
import { type Call, type Fields, type Stored, asking, isFields } from '../../core/calls/call.ts';
import { commandOfTask } from '../../core/calls/editor-tools.ts';
import { actionsOfCell } from '../../core/calls/notebook.ts';
import { jsonc } from '../../core/formats/index.ts';
import { type Action, shell } from '../../core/model/action.ts';
import { quote } from '../../core/shell/quote.ts';
import { toCorePath } from '../../workspace/machine.ts';
import { readText } from '../../workspace/text-file.ts';

const SYSTEM_KEYS: Partial<Record<string, string>> = { win32: 'windows', darwin: 'osx' };
const WORKSPACE_FOLDER = /\$\{(workspaceFolder|workspaceRoot)\}/g;
/** The id of a task that VS Code makes of a script in package.json. Captures the script. */
const NPM_TASK = /^(?:npm: )+(.+)/;

export function withStoredCommands(call: Call, { kind, id, path: given }: Stored): Call {
  const native = given.startsWith('file:') ? fileURLToPath(given) : given;
  const path = join(toCorePath(call.cwd), native.replaceAll('\\', '/'));

  const actions = kind === 'task' ? actionsOfTask(path, id) : actionsOfNotebook(path, id);
  if (actions) return { ...call, actions };
  return { ...call, hold: asking(`Runs the ${kind} ${id}, which the gate cannot read`, 'high') };
}

/** The objects in one list of a JSON file. */
function listIn(path: string, key: string): Fields[] | undefined {
  const { root } = jsonc.parse(readText(path)?.text ?? '');
  const list: unknown = root?.get(key)?.plain();
  return Array.isArray(list) ? list.filter(isFields) : undefined;
}

/** The editor's ids for cells are not always the file's, and then any cell may be meant. */
function actionsOfNotebook(path: string, id: string): Action[] | undefined {
  const cells = listIn(path, 'cells');
  const named = cells?.filter((cell) => cell.id === id);
  const meant = named?.length ? named : cells;
  return meant?.flatMap((cell) => (cell.cell_type === 'code' ? actionsOfCell(cell.source) : []));
}

function actionsOfTask(folder: string, id: string): Action[] | undefined {
  const all = listIn(`${folder}/.vscode/tasks.json`, 'tasks') ?? [];
  const commands: string[] = [];

  // A set is iterated to its end as it grows, and takes each task once.
  const wanted = new Set([id]);
  for (const name of wanted) {
    const tasks = tasksNamed(name, all);
    if (tasks.length === 0) return undefined;

    for (const task of tasks.map(onThisSystem)) {
      const earlier = [task.dependsOn ?? []].flat();
      for (const each of earlier) {
        // A task that is named by its type and script is one that an extension provides.
        if (typeof each !== 'string') return undefined;
        wanted.add(each);
      }

      const command = commandIn(task, folder);
      if (command !== undefined) commands.push(command);
      else if (earlier.length === 0) return undefined;
    }
  }
  return commands.map(shell);
}

/** An id is a label, or a type and then a label or a place in the list. */
function tasksNamed(id: string, all: readonly Fields[]): Fields[] {
  const listed = all.filter(({ type, hide }) => type !== undefined && hide !== true);
  const found = all.filter((task) => {
    const label = String(task.label ?? task.script ?? task.command);
    const places = [all.indexOf(task), listed.indexOf(task)];
    return id === label || [label, ...places].some((name) => id.endsWith(`: ${name}`));
  });

  const script = NPM_TASK.exec(id)?.[1];
  return found.length === 0 && script !== undefined ? [{ type: 'npm', script }] : found;
}

function onThisSystem(task: Fields): Fields {
  const own = task[SYSTEM_KEYS[process.platform] ?? 'linux'];
  return isFields(own) ? { ...task, ...own } : task;
}

function commandIn(task: Fields, folder: string): string | undefined {
  if (task.type === 'npm') return `npm run ${quote(String(task.script))}`;
  if (task.command === undefined) return undefined;

  const filled = (text: string): string => text.replace(WORKSPACE_FOLDER, () => folder);
  const cwd = isFields(task.options) ? task.options.cwd : undefined;
  const start = typeof cwd === 'string' ? join(folder, filled(cwd)) : folder;
  // The tasks of other extensions, such as `cargo`, name their program in their type.
  const isPlain = task.type === undefined || task.type === 'shell' || task.type === 'process';
  const program = isPlain ? '' : `${String(task.type)} `;
  return `cd ${quote(start)} && ${program}${filled(commandOfTask(task))}`;
}
