import { findGrant } from '../app/find-grant.ts';
import type { Loss } from '../app/narrow-price.ts';
import {
  type Change,
  type Left,
  type NarrowPlan,
  type PricedFile,
  broadGrants,
  planNarrow,
} from '../app/narrow.ts';
import { rateGrants } from '../app/scan.ts';
import { checkSettings, unreadAmong } from '../app/unread.ts';
import { agentsWithUserGrants, readPast, unreadIn } from '../app/usage.ts';
import { unique } from '../core/base/collections.ts';
import { finish } from '../core/base/steps.ts';
import { count } from '../core/base/wording.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { reveal } from '../core/secrets/mask.ts';
import type { Past } from '../core/usage/tally.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { SINCE, unreadLines, withHistories } from './histories.ts';
import { fileLines, leftLine, leftLines, pathOf } from './narrow-text.ts';
import { SCOPE, projectFor } from './report.ts';
import { printResult, wantsJson } from './result.ts';
import { confirm, print, tell } from './terminal.ts';
import { tellUnread } from './unread.ts';

export const narrowCommand: Command = {
  name: 'narrow',
  operands: '[PATH:LINE|ID…]',
  summary: 'Replace broad grants by the narrow rules and guards that the work needs',
  doing: 'Working out narrower rules',
  flags: {
    'dry-run': { help: 'Show the changes and their price, but write nothing' },
    yes: { help: 'Write them without asking' },
    everyday: { help: "Keep each program's everyday uses, even those that no history shows" },
    ...SINCE,
    ...SCOPE,
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const project = projectFor(input, '.');
    const chosen = chosenIn(project, input.operands);
    const past = await pastFor(chosen, project, input);
    const plan = finish(planNarrow(chosen, { past, everyday: input.has('everyday') }));
    const [refusal] = plan.left;
    if (refusal && input.operands.length > 0) throw new UserError(leftLine(refusal));

    const written = await agreedAmong(plan.files, input);
    const write = prepareWrites(written.map(({ fix }) => fix));
    write();

    const json = {
      files: plan.files.map((file) => fileJson(file, written.includes(file))),
      left: plan.left.map(leftJson),
    };
    return printResult(input, json, [...leftLines(plan.left), outcomeOf(plan, written)]);
  },
};

function chosenIn(project: Project, names: readonly string[]): RatedGrant[] {
  const sources = project.read();
  const audit = rateGrants(project, sources);
  checkSettings(audit);
  if (names.length > 0) return unique(names.map((name) => findGrant(name, audit)));

  tellUnread(unreadAmong(audit.sources, sources), audit.place, 'It is left as it is.');
  return broadGrants(audit.grants);
}

async function pastFor(
  chosen: readonly RatedGrant[],
  project: Project,
  input: Input,
): Promise<Past> {
  const agents = unique(chosen.map(({ policy }) => policy.agent.id));
  const everywhere = agentsWithUserGrants(chosen, project.root);
  const past = await withHistories(input, (query) =>
    readPast(project, { ...query, agents, everywhere }),
  );
  for (const line of unreadLines(unreadIn(past, project.machine.home))) tell(line);
  return past;
}

/** Shows each file, and asks once for it. */
async function agreedAmong(files: readonly PricedFile[], input: Input): Promise<PricedFile[]> {
  const agreed: PricedFile[] = [];
  for (const file of files) {
    if (!wantsJson(input)) print(`${fileLines(file).map(reveal).join('\n')}\n`);
    if (input.has('dry-run')) continue;
    if (input.has('yes') || (await confirm(`Write ${reveal(pathOf(file))}?`))) agreed.push(file);
  }
  return agreed;
}

function outcomeOf({ files, left }: NarrowPlan, written: readonly PricedFile[]): string {
  const amountIn = (some: readonly PricedFile[]): string =>
    `${count(some.flatMap(({ changes }) => changes).length, 'grant')} in ${count(some.length, 'file')}`;

  if (written.length > 0) return `Narrowed ${amountIn(written)}.`;
  if (files.length > 0) {
    return `Nothing was written. Run narrow --yes to narrow ${amountIn(files)}.`;
  }
  return left.length > 0 ? 'Nothing was narrowed.' : 'Nothing to narrow.';
}

function fileJson(file: PricedFile, written: boolean): object {
  const { changes, price, fix } = file;
  return {
    path: pathOf(file),
    agent: fix.source.agent.id,
    changes: changes.map(changeJson),
    calls: price.calls,
    lost: price.losses.map(lossJson),
    loosens: fix.loosens,
    written,
  };
}

function changeJson({ rated, stays, allowTexts, guardTexts }: Change): object {
  const { id, line, risk, grant } = rated;
  return { id, line, text: grant.text, risk, stays, allows: allowTexts, guards: guardTexts };
}

export function lossJson({ action, risk, times, now }: Loss): object {
  return { action, risk, times, decision: now.verdict, sandboxed: now.sandboxed };
}

function leftJson({ rated, reason }: Left): object {
  const { id, path, line, grant } = rated;
  return { id, path, line, text: grant.text, reason };
}
