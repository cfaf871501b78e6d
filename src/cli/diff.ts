import { diff } from '../app/diff.ts';
import type { Command } from './command.ts';
import { exitCode, printReport, projectToReport, reportFlags, wantsOwnFiles } from './report.ts';
import { tell } from './terminal.ts';

export const diffCommand: Command = {
  name: 'diff',
  operands: '[DIR]',
  summary: 'Show what got wider since git HEAD, or since the last review',
  flags: {
    ...reportFlags('low'),
    base: {
      value: 'REV',
      help: 'Compare with this commit in place of HEAD. A...B shows what B added since it left A',
    },
    staged: { help: 'Judge what is staged, not what is on disk' },
  },
  async run(input) {
    const { audit, notes } = await diff(await projectToReport(input), {
      base: input.value('base'),
      staged: input.has('staged'),
      withOwnFiles: wantsOwnFiles(input),
    });
    for (const note of notes) tell(note);
    printReport(audit, input, { all: true, whenClean: 'Nothing got wider', compared: true });
    return exitCode(audit, input, 'low');
  },
};
