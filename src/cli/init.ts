import { findingsToday } from '../app/accept-today.ts';
import { type Steps, checkSteps, init } from '../app/init.ts';
import { openTeamProject } from '../app/team-project.ts';
import { problemsOf } from '../core/rules/results.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { askForSteps } from './init-questions.ts';
import { findingLines, outcomeJson, outcomeLines } from './init-text.ts';
import { programFolder } from './program-folder.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

export const initCommand: Command = {
  name: 'init',
  summary: "Set a repository up: accept today's findings, so that only new ones fail",
  flags: {
    yes: { help: "Ask nothing: accept today's findings, and take the steps that flags name" },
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
        const listing = process.stdin.isTTY ? [] : findingLines(open);
        return printResult(input, json, [...listing, NOT_WRITTEN]);
      }
    }

    const outcome = await init(project, steps, programFolder());
    const lines = outcomeLines(outcome, steps, project, !input.has('yes'));
    printResult(input, outcomeJson(outcome, project), lines);
    for (const failure of outcome.failures) tell(`grantwatch: ${failure}`);
    return outcome.failures.length > 0 ? 2 : 0;
  },
};

const NOT_WRITTEN = 'Nothing was written. To go ahead with no questions, add --yes.';

const stepsIn = (input: Input): Steps => ({
  accept: true,
  protections: [],
  allowlist: input.has('allowlist'),
  hook: input.has('hook'),
  workflow: input.value('workflow'),
});
