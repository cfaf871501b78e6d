import { applySafe, shownFiles } from '../app/make-safe/apply.ts';
import type { RuleChange } from '../app/make-safe/clean-up.ts';
import { type Outcome, countsOf, outcomeOf } from '../app/make-safe/outcome.ts';
import {
  type Extras,
  type SafePlan,
  changesNothing,
  planSafe,
  withExtras,
} from '../app/make-safe/plan.ts';
import {
  GATE_OFFER,
  PROTECTIONS_OFFER,
  PURPOSE,
  agentNames,
  extraSections,
  fileSections,
  forecast,
  priceSection,
} from '../app/make-safe/wording.ts';
import { inputOfScan, rateGrants } from '../app/scan.ts';
import { agentsWithUserGrants, readPast, unreadIn } from '../app/usage.ts';
import { finish } from '../core/base/steps.ts';
import { count } from '../core/base/wording.ts';
import { groups } from '../core/hazards/protection-groups.ts';
import { messageOf } from '../core/rules/results.ts';
import { reveal } from '../core/secrets/mask.ts';
import type { Past } from '../core/usage/tally.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { agentsInUse } from '../gate/install/install.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { SINCE, unreadLines, withHistories } from './histories.ts';
import { PROTECTION_CHOICES, protectionsNamed } from './init-questions.ts';
import { leftLines, offerLines, sectionLines, writtenLines } from './make-safe-text.ts';
import { lossJson } from './narrow.ts';
import { stepInWords } from './next-step.ts';
import { programFolder } from './program-folder.ts';
import { SCOPE, projectFor } from './report.ts';
import { printResult, wantsJson } from './result.ts';
import { confirm, print, tell, yesOrNo } from './terminal.ts';

const NOT_WRITTEN = 'Nothing was written.';

export const makeSafeCommand: Command = {
  name: 'make-safe',
  operands: '[DIR]',
  summary: 'Take back the risky rules, after one preview with its price in prompts',
  doing: 'Working out safer rules',
  flags: {
    'dry-run': { help: 'Show the preview, but write nothing' },
    yes: { help: 'Ask nothing: narrow and tidy, and add only the extras that flags name' },
    protect: {
      choices: PROTECTION_CHOICES,
      repeated: 'all',
      help: 'Also have every agent ask first for this; may be repeated',
    },
    gate: { help: 'Also install the gate, a hook that holds high-risk calls, in this project' },
    all: { help: 'Show every change, not just the first few of each kind' },
    'no-history': { help: "Do not read the agents' histories, which tell the price" },
    ...SINCE,
    ...SCOPE,
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const first = await planFor(input);
    showPreview(first, input);
    const plan = mayAsk(input) ? await withWantedExtras(first, input) : first;
    if (!plan) return printResult(input, {}, ['', NOT_WRITTEN]);

    const isIdle = changesNothing(plan);
    if (!isIdle && !(await agrees(plan, input))) {
      return printResult(input, planJson(plan, false), unwrittenLines(plan, input));
    }
    if (!isIdle) await applySafe(plan, { programFolder: programFolder() });

    const outcome = finish(outcomeOf((await inputOfScan(projectFor(input))).input));
    printResult(input, { ...planJson(plan, !isIdle), ...outcomeJson(outcome, input) }, [
      ...(isIdle ? ['Nothing to change.'] : writtenLines(plan, outcome)),
      ...leftLines(outcome, input),
      ...(mayAsk(input) ? [] : offerLines(plan, input)),
    ]);
    const refusals = plan.protecting?.refusals ?? [];
    for (const refusal of refusals) tell(`grantwatch: ${refusal}`);
    return refusals.length > 0 ? 2 : 0;
  },
};

function unwrittenLines(plan: SafePlan, input: Input): string[] {
  if (mayAsk(input)) return [NOT_WRITTEN];
  const how = input.has('dry-run') ? 'without --dry-run' : 'with --yes';
  return [...offerLines(plan, input), '', `${NOT_WRITTEN} To write it, run the same ${how}.`];
}

const mayAsk = (input: Input): boolean =>
  process.stdin.isTTY && !input.has('yes') && !input.has('dry-run') && !wantsJson(input);

async function planFor(input: Input): Promise<SafePlan> {
  const project = projectFor(input);
  if (input.has('gate') && agentsInUse(project).length === 0) {
    throw new UserError('No agent seems to be in use here, so there is nothing to gate.');
  }
  const { input: files, notes } = await inputOfScan(project);
  for (const note of notes) tell(note);

  const past = input.has('no-history') ? undefined : await pastFor(project, files, input);
  const extras = {
    protections: protectionsNamed(input.values('protect')),
    gate: input.has('gate'),
  };
  return finish(withExtras(finish(planSafe(project, files, past)), extras));
}

async function pastFor(project: Project, files: AuditInput, input: Input): Promise<Past> {
  const everywhere = agentsWithUserGrants(rateGrants(project, files.sources).grants, project.root);
  const past = await withHistories(input, (query) => readPast(project, { ...query, everywhere }));
  for (const line of unreadLines(unreadIn(past, project.machine.home))) tell(line);
  return past;
}

function show(lines: readonly string[]): void {
  print(lines.map((line) => `${reveal(line)}\n`).join(''));
}

function showPreview(plan: SafePlan, input: Input): void {
  if (wantsJson(input) || changesNothing(plan)) return;
  const files = sectionLines(fileSections(plan), input.has('all'));
  show([...(files.length > 0 ? [PURPOSE, ''] : []), ...files, ...endLines(plan, input)]);
}

function endLines(plan: SafePlan, input: Input): string[] {
  const sections = [...extraSections(plan), priceSection(plan)];
  return [...sectionLines(sections, input.has('all')), forecast(plan)];
}

/** Asks about each extra that no flag names. Undefined where the person breaks off. */
async function askForExtras({ offers }: SafePlan, input: Input): Promise<Extras | undefined> {
  const extras: Extras = { protections: [], gate: false };
  if (offers.protections.length > 0 && !input.has('protect')) {
    show(['', PROTECTIONS_OFFER, ...offers.protections.map((name) => `  ${groups()[name].stops}`)]);
    const isWanted = await yesOrNo('Add the protections?');
    if (isWanted === undefined) return undefined;
    if (isWanted) extras.protections = offers.protections;
  }
  if (offers.gate.length === 0) return extras;

  show(['', GATE_OFFER]);
  const gate = await yesOrNo(`Install the gate for ${agentNames(offers.gate)}?`);
  return gate === undefined ? undefined : { ...extras, gate };
}

/** Shows what the extras add, and the new price. */
async function withWantedExtras(plan: SafePlan, input: Input): Promise<SafePlan | undefined> {
  const extras = await askForExtras(plan, input);
  if (!extras) return undefined;
  if (extras.protections.length === 0 && !extras.gate) return plan;

  const extended = finish(withExtras(plan, extras));
  show(['', ...endLines(extended, input)]);
  return extended;
}

async function agrees(plan: SafePlan, input: Input): Promise<boolean> {
  if (input.has('dry-run')) return false;
  if (!mayAsk(input)) return input.has('yes');
  show(['']);
  return confirm(`Write ${count(shownFiles(plan).length, 'file')}?`);
}

function planJson(plan: SafePlan, written: boolean): object {
  const { start, draft, changes, price, everydayLosses, protecting, gate, offers } = plan;
  return {
    written,
    files: shownFiles(plan),
    changes: changes.map(changeJson),
    protections: protecting?.rows.map(({ name }) => name) ?? [],
    refusals: protecting?.refusals,
    gate,
    offers,
    price: price && { ...price, losses: price.losses.map(lossJson) },
    everydayLosses: [...everydayLosses, ...(protecting?.sideEffects ?? [])].map(
      ({ action }) => action,
    ),
    before: countsOf(start.audit),
    after: countsOf(draft.audit),
  };
}

function changeJson({ fate, rated, allows, guards, leftover }: RuleChange): object {
  const { path, grant, risk, reason } = rated;
  return { path, text: grant.text, risk, reason, fate, allows, guards, leftover };
}

function outcomeJson({ counts, left }: Outcome, input: Input): object {
  return {
    after: counts,
    left: left.map((step) => {
      const { rule, risk, path, line } = step.finding;
      const next = stepInWords(step, input);
      return {
        rule,
        risk,
        path,
        line,
        message: messageOf(step.finding),
        remedy: step.remedy,
        next,
      };
    }),
  };
}
