import { type Remedy, nextStep } from '../app/next-step.ts';
import { scan } from '../app/scan.ts';
import { agents } from '../core/agents/index.ts';
import type { Audit } from '../core/rules/results.ts';
import { reveal } from '../core/secrets/mask.ts';
import type { Command, Input } from './command.ts';
import { stepInWords } from './next-step.ts';
import { exitCode, printReport, projectToReport, reportFlags } from './report.ts';
import { print, tell } from './terminal.ts';

const WHY: Partial<Record<Remedy, string>> = {
  'make-safe': 'to take back the risky rules after a preview',
  revoke: 'to take the worst one back',
  review: 'if you want all that the git-ignored files allow',
  protect: 'to add the rules that a protection lacks',
};

export const scanCommand: Command = {
  name: 'scan',
  operands: '[DIR]',
  summary: 'Show what your agents may do here without a prompt, worst first',
  doing: 'Auditing',
  flags: {
    ...reportFlags('medium'),
    all: { help: 'Show every finding in full, not just the ten that matter most' },
  },
  async run(input) {
    const project = await projectToReport(input);
    const { audit, notes } = await scan(project);
    for (const note of notes) tell(note);
    printReport(audit, input, { all: input.has('all'), whenClean: whenClean(audit) });
    if ((input.value('format') ?? 'text') === 'text') print(`${reveal(nextLine(audit, input))}\n`);
    return exitCode(audit, input, 'medium');
  },
};

function whenClean({ sources, excluded }: Audit): string {
  if (sources.length + excluded > 0) return 'Nothing to fix';
  const names = agents.filter(({ version }) => version).map(({ name }) => name);
  return `Found no permission files of ${names.join(', ')} or an MCP client`;
}

function nextLine(audit: Audit, input: Input): string {
  const step = nextStep(audit);
  if (!step) return 'Next: nothing needs doing.';
  const why = WHY[step.remedy];
  return `${why ? `Next, ${why}` : 'Next'}: ${stepInWords(step, input)}`;
}
