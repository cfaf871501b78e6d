// The launches in a devcontainer.json: its commands, its variables and what it sets in VS Code.
import { wordList } from '../../base/collections.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import { membersAt } from '../../model/reading.ts';
import { quote } from '../../shell/quote.ts';
import { vscode } from '../vscode/index.ts';
import { callsForVariables } from './calls.ts';
import { launchesIn } from './commands.ts';
import { Draft } from './draft.ts';
import { Finder } from './finder.ts';

/** The one command that runs before there is a container. */
const ON_HOST = 'initializeCommand';
const COMMANDS = `${ON_HOST} onCreateCommand updateContentCommand postCreateCommand postStartCommand postAttachCommand`;

export function containerLaunches(root: Node, text: string): Draft[] {
  return [
    ...membersAt(root, wordList(COMMANDS)).flatMap((node) => ofCommand(node, text)),
    ...membersAt(root, ['containerEnv', 'remoteEnv']).flatMap((node) => ofVariables(node, text)),
    ...ofEditor(root),
  ];
}

/** A string, a list of words, or a table of either. */
function ofCommand(node: Node, text: string): Draft[] {
  const label = node.key ?? '';
  const venue = label === ON_HOST ? 'host' : 'container';
  return (node.kind === 'object' ? node.children : [node]).flatMap((command) => {
    const script = command.string ?? valuesOf(command).map(quote).join(' ');
    return launchesIn({ script, span: command.span, label, venue }, text);
  });
}

function ofVariables(table: Node, text: string): Draft[] {
  const variables = new Map([...table.members].map(([name, { value }]) => [name, String(value)]));
  return callsForVariables(variables).map(({ agent }) => {
    const draft = new Draft(agent, table.key ?? '', 'container', table.label);
    draft.addVariables(variables, new Finder(text, table.span));
    return draft;
  });
}

function ofEditor(root: Node): Draft[] {
  // Older files have their settings at the top.
  const keys = ['settings', 'customizations.vscode.settings', 'customizations.vscode.mcp'];
  const tables = membersAt(root, keys);
  const [first] = tables;
  if (!first) return [];

  const draft = new Draft(vscode, 'customizations', 'container', first.label);
  for (const table of tables) {
    const { key = '' } = table;
    table.key = undefined;
    draft.add(key, table);
  }
  return [draft];
}
