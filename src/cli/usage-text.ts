// The report of `usage` for a person, on one screen.
import type { Usage, UsageCall, UsageGrant } from '../app/usage.ts';
import { agentById } from '../core/agents/index.ts';
import { groupBy } from '../core/base/collections.ts';
import { worstFirst } from '../core/base/risk.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { describeAction } from '../core/model/action.ts';
import { whereOf } from '../core/model/located.ts';
import { describeBasis } from '../core/usage/tally.ts';
import { dayOf, unreadLines, windowInWords } from './histories.ts';

const MOST_ROWS = 6;
const TEXT_WIDTH = 48;

const nameOf = (agent: string): string => agentById(agent)?.name ?? agent;

export function usageLines(report: Usage): string[] {
  const { calls, grants } = report;
  const ran = calls.filter(({ outcome }) => outcome === 'ran');
  const unasked = ran.filter(({ asked }) => asked === false);
  const untold = ran.filter(({ asked }) => asked === undefined);
  const refused = calls.filter(({ outcome }) => outcome === 'declined' || outcome === 'denied');
  const used = grants.filter(({ uses }) => uses).sort((a, b) => (b.uses ?? 0) - (a.uses ?? 0));
  const unused = grants.filter((grant) => grant.unused).sort(worstFirst);

  return [
    ...headLines(report),
    ...unreadLines(report.unread),
    ...section('Ran without asking', callRows(unasked, whyAllowed)),
    ...section('Ran, and the history does not say who allowed it', callRows(untold, whyAllowed)),
    ...section('Declined or denied', callRows(refused, whoRefused)),
    ...section('Grants in use', used.map(usedRow)),
    ...section('Unused grants (grantwatch tidy --unused removes them)', unused.map(unusedRow)),
    ...undecidedLines(grants),
  ];
}

function headLines(report: Usage): string[] {
  const { calls, agents } = report;
  if (calls.length === 0) {
    return [`No history shows a call in this project ${windowInWords(report)}.`];
  }
  const approved = calls.filter(({ outcome, asked }) => outcome === 'ran' && asked).length;
  const open = calls.filter(({ outcome }) => outcome === 'unknown').length;
  const remarks = [
    ...(approved > 0 ? [`A person approved ${approved}.`] : []),
    ...(open > 0 ? [`The outcome of ${open} is unknown.`] : []),
  ];
  const total = `${count(calls.length, 'call')} in this project ${windowInWords(report)}.`;
  return [
    [total, ...remarks].join(' '),
    ...agents.map((basis) => `  ${nameOf(basis.agent)}: ${describeBasis(basis)}`),
  ];
}

function section(title: string, rows: readonly string[][]): string[] {
  if (rows.length === 0) return [];
  const more = rows.length - MOST_ROWS;
  const rest = more > 0 ? [`  and ${more} more, which --format json lists`] : [];
  return ['', title, ...table(rows.slice(0, MOST_ROWS)), ...rest];
}

function table(rows: readonly string[][]): string[] {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) => row.map((cell, column) => cell.padEnd(widthOf(column))))
    .map((cells) => `  ${cells.join('  ')}`.trimEnd());
}

/** One row for calls that are alike: the riskiest first, and then the most frequent. */
function callRows(calls: readonly UsageCall[], remark: (call: UsageCall) => string): string[][] {
  const alike = groupBy(
    calls,
    ({ agent, outcome, action }) => `${agent} ${outcome} ${describeAction(action)}`,
  );
  return [...alike.values()]
    .flatMap((group) => group.slice(-1).map((last) => ({ ...last, times: group.length })))
    .sort((a, b) => worstFirst(a, b) || b.times - a.times)
    .map((call) => [
      call.risk,
      `${call.times}x`,
      call.agent,
      clip(describeAction(call.action), TEXT_WIDTH),
      remark(call),
    ]);
}

function whyAllowed({ today, grants }: UsageCall): string {
  if (today === 'ask') return 'would ask today';
  if (today === 'deny') return 'would be denied today';
  if (grants.length === 0) return 'needs no grant';
  const named = grants.map((rated) => `${clip(rated.grant.text, TEXT_WIDTH)} (${whereOf(rated)})`);
  return listSome(named, 1);
}

const whoRefused = ({ outcome }: UsageCall): string =>
  outcome === 'declined' ? 'declined by a person' : 'denied';

function usedRow(rated: UsageGrant): string[] {
  const { risk, uses, grant, lastUsed = 0 } = rated;
  return [
    risk,
    `${uses}x`,
    clip(grant.text, TEXT_WIDTH),
    whereOf(rated),
    `last ${dayOf(lastUsed)}`,
  ];
}

function unusedRow(rated: UsageGrant): string[] {
  const { risk, grant, basis } = rated;
  const evidence = basis ? `not in ${describeBasis(basis)}` : '';
  return [risk, clip(grant.text, TEXT_WIDTH), whereOf(rated), evidence];
}

function undecidedLines(grants: readonly UsageGrant[]): string[] {
  const undecided = grants.filter(
    ({ grant, uses, unused }) => grant.effect === 'allow' && !uses && !unused,
  );
  if (undecided.length === 0) return [];
  const rules = count(undecided.length, 'allow rule');
  return ['', `For ${rules}, the histories cannot tell whether there was a use.`];
}
