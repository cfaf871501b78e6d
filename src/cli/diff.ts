import { diff } from '../app/diff.ts';
import { suggestAccept } from './accept.ts';
import type { Command } from './command.ts';
import { spareMemory } from './engine.ts';
import {
  exitCode,
  failing,
  printReport,
  projectToReport,
  reportFlags,
  wantsOwnFiles,
} from './report.ts';
import { tell } from './terminal.ts';

/** A comparison holds each file twice, and decides far more than a scan. */
const FILES_THAT_FILL_MEMORY = 300;

export const diffCommand: Command = {
  name: 'diff',
  operands: '[DIR]',
  summary: 'Show what got wider since git HEAD, or since the last review',
  doing: 'Comparing',
  flags: {
    ...reportFlags('low'),
    base: {
      value: 'REV',
      help: 'Compare with this commit in place of HEAD. A...B shows what B added since it left A',
    },
    staged: { help: 'Judge what is staged, not what is on disk' },
  },
  async run(input) {
    const project = await projectToReport(input);
    if (project.discovery.files.length > FILES_THAT_FILL_MEMORY) spareMemory();
    const { audit, notes } = await diff(project, {
      base: input.value('base'),
      staged: input.has('staged'),
      withOwnFiles: wantsOwnFiles(input),
    });
    for (const note of notes) tell(note);
    const passesWidening = audit.accepted.some(({ widening }) => widening);
    const whenClean = passesWidening ? 'Nothing else got wider' : 'Nothing got wider';
    printReport(audit, input, { all: true, whenClean, compared: true });

    const isCommit = input.has('staged') && !input.has('base') && !input.has('format');
    // The advice holds only in the current folder.
    if (isCommit && input.operands.length === 0) {
      suggestAccept(failing(audit, input, 'low'), audit.findings);
    }
    return exitCode(audit, input, 'low');
  },
};
