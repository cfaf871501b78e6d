// The tasks that VS Code runs when a folder is opened.
import { commandOfTask } from '../../calls/editor-tools.ts';
import { jsonc } from '../../formats/index.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import { project } from '../../model/folders.ts';
import type { SourceKind } from '../../model/source.ts';
import { quote } from '../../shell/quote.ts';
import { readVariables } from '../variables.ts';
import type { VscodeReading, VscodeRule } from './settings.ts';

const SYSTEMS = ['linux', 'osx', 'windows'];
const ON_OPEN = /^folderOpen$/i;

export const tasksKind: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'tolerated',
  locations: () => [project('.vscode/tasks.json')],
  // An escape can spell the word too.
  mentionsAgents: (text) => /folderOpen|\\u00/i.test(text),
  read: readTasks,
};

/** Revoking one takes out `runOn`, so the task stays for a person to start. */
export function readTasks(root: Node | undefined, reading: VscodeReading): void {
  const all = root?.get('tasks')?.items ?? [];
  for (const task of all) {
    const runOn = task.get('runOptions', 'runOn');
    if (!ON_OPEN.test(runOn?.string ?? '')) continue;

    for (const each of withEarlierTasks(task, all)) {
      // The baseline needs every link of the chain, even one with no command.
      reading.marker(each, 'task');
      readTask(each, reading.with({ unit: runOn }));
    }
  }
}

function withEarlierTasks(task: Node, all: readonly Node[]): Set<Node> {
  // A set is iterated to its end as it grows, and takes each task once.
  const chain = new Set([task]);
  for (const each of chain) {
    const labels = valuesOf(each.get('dependsOn'));
    for (const other of all) {
      if (labels.includes(other.get('label')?.string ?? '')) chain.add(other);
    }
  }
  return chain;
}

function readTask(task: Node, reading: VscodeReading): void {
  const forms = [task, ...SYSTEMS.flatMap((system) => task.get(system) ?? [])];
  for (const form of forms) {
    readVariables(form.get('options', 'env'), reading.with({ unit: undefined }));

    const node = form.get('command') ?? form.get('script') ?? form.get('args');
    const command = commandOf((key) => form.get(key) ?? task.get(key));
    reading.program(node, 'folderOpen task', command, { startedBy: 'VS Code' });
  }
}

function commandOf(setting: (key: string) => Node | undefined): string | undefined {
  const type = setting('type')?.string ?? 'shell';
  const script = setting('script')?.string;
  if (script !== undefined) return `${type} run ${quote(script)}`;

  const node = setting('command');
  const command = valuesOf(node?.get('value') ?? node).join(' ');
  if (!command) return undefined;
  const line = commandOfTask({ command, args: setting('args')?.items.map((item) => item.plain()) });
  // The tasks of other extensions, such as `cargo`, name their program in their type.
  return type === 'shell' || type === 'process' ? line : `${type} ${line}`;
}
