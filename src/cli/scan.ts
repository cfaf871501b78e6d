import { Auditor } from '../core/audit/auditor.ts';
import { finish } from '../core/base/steps.ts';
import { isRevocable } from '../core/fixes/revoke.ts';
import { whereOf } from '../core/model/located.ts';
import { quote } from '../core/shell/quote.ts';
import { UserError } from '../workspace/errors.ts';
import { ignoredLocalFiles } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import { Reviews } from '../workspace/reviews.ts';
import type { Command } from './command.ts';
import { exitCode, printReport, projectToReport, reportFlags } from './report.ts';
import { isTerminal, tell } from './terminal.ts';

export const scan: Command = {
  name: 'scan',
  operands: '[DIR]',
  summary: "Audit the project's and the user's permissions as they are now",
  flags: {
    ...reportFlags('medium'),
    all: { help: 'Show every finding in full, not just the ten that matter most' },
  },
  async run(input) {
    const project = await projectToReport(input);
    const audit = finish(
      new Auditor().steps({
        context: project.context,
        sources: project.read(),
        unreviewed: await unreviewedLocalFiles(project),
      }),
    );
    const whenClean =
      audit.sources.length + audit.excluded > 0
        ? 'Nothing to fix'
        : 'Found no permission files of Claude Code, Codex, Gemini CLI, Copilot or an MCP client';
    printReport(audit, input, { all: input.has('all'), whenClean });
    const first =
      isTerminal() && !input.has('format') && input.operands.length === 0
        ? audit.findings.find(({ grant }) => grant?.effect === 'allow' && isRevocable(grant))
        : undefined;
    if (first) tell(`To take a grant back: grantwatch revoke ${quote(whereOf(first))}`);
    return exitCode(audit, input, 'medium');
  },
};

async function unreviewedLocalFiles(project: Project): Promise<Set<string>> {
  if (!project.discovery.files.some(({ scope }) => scope === 'local')) return new Set();
  try {
    const reviews = new Reviews(project.machine, project.root);
    return new Set((await ignoredLocalFiles(project)).filter((path) => !reviews.isReviewed(path)));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tell(`The rule local-widens was not checked: ${error.message}`);
    return new Set();
  }
}
