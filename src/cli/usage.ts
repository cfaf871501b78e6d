import { rateGrants } from '../app/scan.ts';
import { checkSettings, unreadAmong } from '../app/unread.ts';
import { type UsageCall, type UsageGrant, usage } from '../app/usage.ts';
import { jsonInPieces, listMember, plainGrant } from '../core/reports/json.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { HISTORY_AGENT, SINCE, windowJson, withHistories } from './histories.ts';
import { projectFor } from './report.ts';
import { printResult, wantsJson } from './result.ts';
import { print } from './terminal.ts';
import { tellUnread } from './unread.ts';
import { usageLines } from './usage-text.ts';

export const usageCommand: Command = {
  name: 'usage',
  operands: '[DIR]',
  summary: 'Show what the agents did here, and how often each grant was used',
  doing: 'Counting the uses',
  flags: { ...SINCE, ...HISTORY_AGENT, ...TEXT_OR_JSON },
  async run(input) {
    const project = projectFor(input);
    const sources = project.read();
    const audit = rateGrants(project, sources);
    checkSettings(audit);
    tellUnread(unreadAmong(audit.sources, sources), audit.place, 'Its grants are left out.');

    const report = await withHistories(input, (query) => {
      const grants = audit.grants.filter(
        ({ source }) => !query.agents || query.agents.includes(source.agent.id),
      );
      return usage(project, { context: project.context, sources }, grants, query);
    });
    if (!wantsJson(input)) return printResult(input, {}, usageLines(report));

    const { agents, unread } = report;
    const pieces = jsonInPieces(
      { ...windowJson(report), agents, unread },
      listMember('calls', report.calls, callJson),
      listMember('grants', report.grants, grantJson),
    );
    for (const piece of pieces) print(piece);
    return 0;
  },
};

function callJson({ agent, time, action, risk, outcome, asked, today, grants }: UsageCall): object {
  return {
    agent,
    time: new Date(time).toISOString(),
    action,
    risk,
    outcome,
    asked,
    today,
    grants: today === 'allow' ? grants.map(({ id }) => id) : undefined,
  };
}

function grantJson(grant: UsageGrant): object {
  const { uses, lastUsed, unused, basis } = grant;
  return {
    ...plainGrant(grant),
    uses,
    lastUsed: lastUsed === undefined ? undefined : new Date(lastUsed).toISOString(),
    unused,
    basis,
  };
}
