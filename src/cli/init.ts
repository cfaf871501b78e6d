import { findingsToday } from '../app/accept-today.ts';
import { type Steps, checkSteps, init } from '../app/init.ts';
import { openTeamProject } from '../app/team-project.ts';
import { problemsOf } from '../core/rules/results.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { PROTECTION_CHOICES, askForSteps, protectionsNamed } from './init-questions.ts';
import { findingLines, outcomeJson, outcomeLines } from './init-text.ts';
import { programFolder } from './program-folder.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

export const initCommand: Command = {
  name: 'init',
  summary: "Set a repository up: accept today's findings, so that only new ones fail",
  doing: 'Setting up',
  flags: {
    yes: { help: "Ask nothing: accept today's findings, and take the steps that flags name" },
    protect: {
      choices: PROTECTION_CHOICES,
      repeated: 'all',
      help: "Record this protection, and write each agent's guards for it; may be repeated",
    },
    allowlist: { help: "Put the project's MCP servers on an allowlist" },
    hook: { help: 'Check each commit in this clone' },
    workflow: {
      value: 'OWNER/REPO@REF',
      help: 'Check each pull request on GitHub, with your copy of the Grantwatch action',
    },
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const project = await openTeamProject(toCorePath('.'), thisMachine());
    const flagged = stepsIn(input);
    checkSteps(project, flagged);

    let steps: Steps | undefined = flagged;
    if (!input.has('yes')) {
      const { open } = await findingsToday(project);
      steps = await askForSteps(project, open, flagged);
      if (!steps) {
        const json = { written: false, findings: problemsOf(open).length };
        const lines = process.stdin.isTTY
          ? ['', 'Nothing was written.']
          : [...findingLines(open), NEEDS_YES];
        return printResult(input, json, lines);
      }
    }

    const outcome = await init(project, steps, programFolder());
    const lines = outcomeLines(outcome, steps, project, !input.has('yes'));
    printResult(input, outcomeJson(outcome, project), lines);
    for (const failure of outcome.failures) tell(`grantwatch: ${failure}`);
    return outcome.failures.length > 0 ? 2 : 0;
  },
};

const NEEDS_YES = 'Nothing was written. To go ahead with no questions, add --yes.';

const stepsIn = (input: Input): Steps => ({
  accept: true,
  protections: protectionsNamed(input.values('protect')),
  allowlist: input.has('allowlist'),
  hook: input.has('hook'),
  workflow: input.value('workflow'),
});
