import { overview } from '../app/overview.ts';
import type { Machine } from '../core/model/source.ts';
import { overviewHtml } from '../core/reports/overview-html.ts';
import { overviewText } from '../core/reports/overview-text.ts';
import { type Overview, overviewJson } from '../core/reports/overview.ts';
import { checkoutsUnder } from '../workspace/checkouts.ts';
import { knownProjects } from '../workspace/known-projects.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import type { Command, Input } from './command.ts';
import { dayOf } from './histories.ts';
import { failOnFlag, failing } from './report.ts';
import { reportProgress } from './progress.ts';
import { print, tell, wantsColour } from './terminal.ts';

export const overviewCommand: Command = {
  name: 'overview',
  operands: '[DIR…]',
  summary: 'Rank the repositories under those folders, or the projects that your agents know',
  doing: 'Looking for repositories',
  flags: {
    format: {
      choices: ['text', 'json', 'html'],
      repeated: 'overrides',
      help: 'How to print the report (default: text)',
    },
    scope: {
      choices: ['all', 'project'],
      help: "With project, the user's own files are left out (default: all)",
    },
    ...failOnFlag('never'),
    all: { help: 'Show every project and every finding, not just the worst' },
  },
  async run(input) {
    const machine = thisMachine();
    const withOwnFiles = input.value('scope') !== 'project';
    const folders = foldersFor(input, machine);
    const result = await overview({ folders, machine, withOwnFiles, onProgress });

    printOverview(result, input);
    const findings = [...result.projects, ...(result.user ? [result.user] : [])];
    return failing({ findings }, input, 'never').length > 0 ? 1 : 0;
  },
};

function foldersFor({ operands }: Input, machine: Machine): string[] {
  if (operands.length > 0) return operands.map(toCorePath).flatMap(checkoutsUnder);

  const { folders, notes } = knownProjects(machine);
  for (const note of notes) tell(note);
  if (folders.length === 0) {
    tell('No agent on this machine knows a project. Name a folder: grantwatch overview DIR');
  }
  return folders;
}

function onProgress(done: number, total: number, next: string): void {
  reportProgress(`Auditing ${done + 1} of ${total}: ${next}`);
}

function printOverview(result: Overview, input: Input): void {
  switch (input.value('format')) {
    case 'json':
      for (const piece of overviewJson(result)) print(piece);
      return;
    case 'html':
      return print(
        overviewHtml(result, `Audited on ${dayOf(Date.now())} by Grantwatch ${VERSION}.`),
      );
    default:
      return print(overviewText(result, { colour: wantsColour(), all: input.has('all') }));
  }
}
