import {
  type Cell,
  type ProtectPlan,
  agentsToProtect,
  applyProtect,
  planProtect,
} from '../app/protect.ts';
import { gatedProfiles } from '../core/agents/profiles.ts';
import { finish } from '../core/base/steps.ts';
import { shownPath } from '../core/model/located.ts';
import { reveal } from '../core/secrets/mask.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { openProject } from '../workspace/project.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { choiceLines, outcomeLines, planLines } from './protect-text.ts';
import { printResult, wantsJson } from './result.ts';
import { confirm, print, tell } from './terminal.ts';

export const protectCommand: Command = {
  name: 'protect',
  operands: '[NAME…]',
  summary: "Record what must never run unasked, and write each agent's guards for it",
  doing: 'Working out the guards',
  flags: {
    user: { help: 'For all your projects, in your own files' },
    refuse: { help: 'Have the named protections refused, and not asked about' },
    agent: {
      choices: gatedProfiles.map(({ id }) => id),
      repeated: 'all',
      help: 'Cover this agent too, although it is not in use here; may be repeated',
    },
    'dry-run': { help: 'Show the guards and the table, but write nothing' },
    yes: { help: 'Write them without asking' },
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const project = openProject(toCorePath('.'), thisMachine());
    const { context } = project;
    const plan = finish(
      planProtect(
        { context, sources: project.read() },
        {
          names: input.operands,
          scope: input.has('user') ? 'user' : 'project',
          refuse: input.has('refuse'),
          agents: [...agentsToProtect(project), ...input.values('agent')],
        },
      ),
    );
    if (plan.rows.length === 0) return printResult(input, { protections: [] }, choiceLines());

    if (!wantsJson(input)) print(`${planLines(plan).map(reveal).join('\n')}\n`);
    for (const refusal of plan.refusals) tell(refusal);
    const written = plan.fixes.length > 0 && (await agrees(input));
    if (written) applyProtect(plan);

    const json = {
      protections: plan.rows.map(({ name, verdict, cells }) => ({
        name,
        decision: verdict,
        agents: Object.fromEntries(cells.map((cell) => [cell.agent.id, cellJson(cell)])),
      })),
      alsoStopped: plan.sideEffects.map(sideEffectJson),
      files: plan.fixes.map(({ source }) => shownPath(source, context)),
      written,
      notes: plan.notes,
    };
    printResult(input, json, outcomeLines(plan, written, context));
    return plan.refusals.length > 0 ? 2 : 0;
  },
};

async function agrees(input: Input): Promise<boolean> {
  if (input.has('dry-run')) return false;
  return input.has('yes') || confirm('Write these?');
}

function cellJson({ held, onlyAsks, added, gaps }: Cell): object {
  const reasoned = gaps.map(({ witness, reason }) => ({ witness, reason }));
  return { held, onlyAsks: onlyAsks || undefined, added, gaps: reasoned };
}

function sideEffectJson({ agent, action, now }: ProtectPlan['sideEffects'][number]): object {
  return { agent: agent.id, action, decision: now };
}
