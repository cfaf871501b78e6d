import { scan } from '../app/scan.ts';
import { agents } from '../core/agents/index.ts';
import { isRevocable } from '../core/fixes/revoke.ts';
import { whereOf } from '../core/model/located.ts';
import type { Audit } from '../core/rules/results.ts';
import { quote } from '../core/shell/quote.ts';
import type { Command } from './command.ts';
import { exitCode, printReport, projectToReport, reportFlags } from './report.ts';
import { isTerminal, tell } from './terminal.ts';

export const scanCommand: Command = {
  name: 'scan',
  operands: '[DIR]',
  summary: "Audit the project's and the user's permissions as they are now",
  flags: {
    ...reportFlags('medium'),
    all: { help: 'Show every finding in full, not just the ten that matter most' },
  },
  async run(input) {
    const project = await projectToReport(input);
    const isForPerson = isTerminal() && !input.has('format');
    const { audit, notes } = await scan(project);
    for (const note of notes) tell(note);
    printReport(audit, input, { all: input.has('all'), whenClean: whenClean(audit) });

    // The hint's path holds only in the current folder.
    if (isForPerson && input.operands.length === 0) suggestRevoke(audit);
    return exitCode(audit, input, 'medium');
  },
};

function whenClean({ sources, excluded }: Audit): string {
  if (sources.length + excluded > 0) return 'Nothing to fix';
  const names = agents.filter(({ version }) => version).map(({ name }) => name);
  return `Found no permission files of ${names.join(', ')} or an MCP client`;
}

function suggestRevoke({ findings }: Audit): void {
  const first = findings.find(({ grant }) => grant?.effect === 'allow' && isRevocable(grant));
  if (first) tell(`To take a grant back: grantwatch revoke ${quote(whereOf(first))}`);
}
