import type { Explanation } from '../explain.ts';
import type { Grant } from '../grant.ts';
import { type Audit, messageOf, shownPath } from '../results.ts';

const VERSION = 1;

export const toJson = (value: object): string => `${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`;

export const auditJson = ({ sources, excluded, grants, findings, place }: Audit, isPending?: (grant: Grant) => boolean): string => toJson({
  excluded: excluded || undefined,
  files: sources.map((source) => ({ path: shownPath(source, place), agent: source.agent.id, scope: source.scope })),
  grants: grants.map(({ id, path, line, column, source, grant, risk, reason }) => ({
    id, path, line, column, agent: source.agent.id, scope: source.scope, effect: grant.effect, kind: grant.category, text: grant.text, risk, reason,
    phase: grant.role === 'rule' ? grant.phase : undefined,
    pending: isPending?.(grant) || undefined,
  })),
  findings: findings.map((finding) => {
    const { rule, risk, policy, path, line, column, safer, widening, witness } = finding;
    return { rule, risk, agent: policy.agent.id, path, line, column, message: messageOf(finding), safer, before: widening?.before?.text, after: widening?.after?.text, witness };
  }),
});

export const explanationJson = ({ risk, reasons, answers }: Explanation): string => toJson({
  risk,
  reasons,
  agents: Object.fromEntries(answers.map(({ agent, verdict, sandboxed, because, builtIn, part, dependsOn, dropped }) => [agent.id, {
    decision: verdict,
    sandboxed,
    because: because.map(({ path, line, text }) => ({ path, line, text })),
    default: builtIn,
    part,
    dependsOn: dependsOn.length > 0 ? dependsOn : undefined,
    dropped: dropped.length > 0 ? dropped.map(({ path, line }) => ({ path, line })) : undefined,
  }])),
});
