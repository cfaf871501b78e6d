// What `init` prints.
import type { Outcome, Steps } from '../app/init.ts';
import { unique } from '../core/base/collections.ts';
import { shorten } from '../core/base/paths.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { whereOf } from '../core/model/located.ts';
import { tally } from '../core/reports/ranking.ts';
import { type Finding, problemsOf } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { quote } from '../core/shell/quote.ts';
import { CHECKS } from '../gate/install/commit-hook.ts';
import type { Project } from '../workspace/project.ts';
import { fromHere } from './from-here.ts';
import { sideEffectLines, tableLines } from './protect-text.ts';

const LEADING = 8;

export function findingLines(open: readonly Finding[], lead = 'The project has'): string[] {
  const problems = problemsOf(open);
  if (problems.length === 0) return ["The project's files have no finding that is left to accept."];

  const lines = problems
    .slice(0, LEADING)
    .map(
      ([first]) => `  ${whereOf(first)}  ${first.risk}  ${first.rule}  ${clip(first.title, 60)}`,
    );
  if (problems.length > LEADING) lines.push(`  and ${problems.length - LEADING} more`);
  return [`${lead} ${count(problems.length, 'finding')}: ${tally(problems)}`, ...lines];
}

/** `wasAsked` says that the person has just seen the findings. */
export function outcomeLines(
  outcome: Outcome,
  steps: Steps,
  project: Project,
  wasAsked: boolean,
): string[] {
  const paragraphs = [
    [
      ...(steps.accept ? acceptedLines(outcome, wasAsked) : []),
      ...stepLines(outcome, steps, project),
    ],
    ...protectionParts(outcome),
    warnings(outcome.accepted),
    project.repository ? commitLines(outcome, project) : [],
    wasAsked ? [] : stepsLeft(steps),
  ].filter((lines) => lines.length > 0);
  const lines = paragraphs.flatMap((each) => ['', ...each]);
  if (lines.length === 0) return ['Nothing was written.'];
  return wasAsked ? lines : lines.slice(1);
}

function acceptedLines({ accepted, dropped }: Outcome, wasAsked: boolean): string[] {
  const all = findingLines(accepted, 'Accepted');
  const lines = wasAsked ? all.slice(0, Math.min(accepted.length, 1)) : all;
  if (dropped > 0) lines.push(`Removed ${count(dropped, 'acceptance')} that matched nothing.`);
  return lines;
}

function stepLines({ listed, hook, workflow }: Outcome, steps: Steps, project: Project): string[] {
  const shown = (path: string): string => shorten(path, project.context);
  const lines: string[] = [];
  if (listed.length > 0) lines.push(`Put on the MCP allowlist: ${mask(listSome(listed, 8))}`);
  else if (steps.allowlist) lines.push('No MCP server was put on the allowlist.');
  if (hook) {
    lines.push(`${shown(hook.path)} checks each commit. In another clone, run: grantwatch init`);
  }
  if (hook?.skipsServers) {
    lines.push(
      '  The allowlist check was not added: grantwatch mcp check fails today. Once it passes, run: grantwatch mcp install-hook',
    );
  }
  if (hook?.manager) {
    lines.push(
      `  The tool behind ${hook.manager} may replace that hook. Have it run: grantwatch ${CHECKS.widenings.command}`,
    );
  }
  if (workflow?.isNew) lines.push(`${shown(workflow.path)} checks each pull request.`);
  else if (workflow) lines.push(`${shown(workflow.path)} is there already, and was left as it is.`);
  return lines;
}

function protectionParts({ protectPlan: plan }: Outcome): string[][] {
  if (!plan) return [];
  const cells = plan.rows.flatMap((row) => row.cells);
  const guards = count(cells.flatMap(({ added }) => added).length, 'guard');
  const table = [`Added ${guards} to the agents' own rules.`, ...tableLines(plan)];
  if (cells.some(({ held }) => held === 'gate')) {
    table.push('grantwatch protect names the gaps, and grantwatch gate install closes them.');
  }
  const notes = plan.notes.map((note) => `  ${note}`);
  return [
    table,
    notes.length > 0 ? ['grantwatch protect notes:', ...notes] : [],
    sideEffectLines(plan),
  ];
}

/** An acceptance quiets a finding, and these two should not be forgotten. */
function warnings(accepted: readonly Finding[]): string[] {
  const placesOf = (rule: Finding['rule']): string =>
    listSome(unique(accepted.filter((finding) => finding.rule === rule).map(whereOf)));
  const [secrets, unread] = [placesOf('secret-in-config'), placesOf('unreadable')];

  const lines: string[] = [];
  if (secrets) lines.push(`Still to do: replace the literal credential at ${secrets}.`);
  if (unread) lines.push(`Still to do: repair ${unread}, which cannot be read as it is.`);
  return lines;
}

function commitLines({ toCommit, ignored }: Outcome, { root }: Project): string[] {
  const spelt = (paths: string[]): string =>
    paths.map((path) => quote(fromHere(root, path))).join(' ');
  const lines: string[] = [];
  if (toCommit.length > 0) lines.push('Commit this:', `  git add ${spelt(toCommit)}`);
  if (ignored.length > 0) {
    lines.push(
      'Git ignores this, so the team gets it only with:',
      `  git add -f ${spelt(ignored)}`,
    );
  }
  return lines;
}

function stepsLeft({ protections, allowlist, hook, workflow }: Steps): string[] {
  if (protections.length > 0 || allowlist || hook || workflow !== undefined) return [];
  return [
    'Without --yes, init also offers protections, an MCP allowlist, a commit hook and a workflow.',
  ];
}

export function outcomeJson(outcome: Outcome, { context }: Project): object {
  const { accepted, dropped, protectPlan, listed, hook, workflow, toCommit, ignored } = outcome;
  return {
    written: true,
    accepted: problemsOf(accepted).length,
    dropped,
    protections: protectPlan?.rows.map(({ name }) => name) ?? [],
    listed: listed.map(mask),
    hook: hook && shorten(hook.path, context),
    workflow: workflow && shorten(workflow.path, context),
    files: [...toCommit, ...ignored],
    failures: outcome.failures.map(mask),
  };
}
