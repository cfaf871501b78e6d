import { allowlistAmong, listingsIn } from '../agents/grantwatch/allowlist.ts';
import { configKind } from '../agents/grantwatch/index.ts';
import type { Placed } from '../agents/locations.ts';
import { jsonc } from '../formats/index.ts';
import { type Source, readSource } from '../model/source.ts';
import { type Audit, type Finding, byImportance, publish } from '../rules/results.ts';
import { about } from '../rules/rule.ts';
import { type AuditInput, Auditor } from './auditor.ts';

const SERVER_KEYS = [
  'mcpServers',
  'servers',
  'mcp_servers',
  'mcp',
  'context_servers',
  'amp.mcpServers',
];
const ONE_SERVER = JSON.stringify(
  Object.fromEntries(SERVER_KEYS.map((key) => [key, { probe: { command: 'probe' } }])),
);

/** Whether a file of this kind can define servers. Its reader is asked, so that no second table has to be kept. */
export const canHoldServers = (placed: Placed): boolean =>
  readSource({ ...placed, snapshot: true, text: ONE_SERVER, trouble: undefined }).grants.some(
    ({ role }) => role === 'server',
  );

/** Whether its servers cannot be told. A comment that its agent would mind does not hide them. */
export const hidesServers = ({ trouble, kind: { format }, text, problems }: Source): boolean =>
  trouble !== undefined ||
  (format.id === 'json' ? jsonc : format).parse(text).fault !== undefined ||
  problems.some(({ hidesServer }) => hidesServer);

export const refuses = ({ rule }: Finding): boolean =>
  rule === 'mcp-not-allowed' || rule === 'unreadable';

/** Holds a project's MCP configs against its allowlist. With none, every server is refused. No setting hides anything here. */
export function* checkServers(
  context: AuditInput['context'],
  all: readonly Source[],
  allowlist = allowlistAmong(all, context.folder),
): Generator<undefined, Audit> {
  const configs = all.filter(
    (source) => source.isFolder === true || (source.kind !== configKind && canHoldServers(source)),
  );
  const allowed = listingsIn(allowlist);
  const audit = yield* new Auditor().steps({
    context,
    sources: [...configs, ...(allowlist ? [allowlist] : [])],
    allowed,
  });
  const concernsServers = ({ rule, source, grant, title }: Finding): boolean => {
    if (rule === 'unreadable') return source === allowlist || hidesServers(source);
    if (rule === 'secret-in-config') return title.includes(' of the server ');
    return (
      rule.startsWith('mcp-') ||
      grant?.key === 'enableAllProjectMcpServers' ||
      (rule === 'ineffective-rule' && /^(mcpServers|servers|mcp|context_servers)\b/.test(title))
    );
  };
  const unlisted = audit.grants.flatMap(({ grant, policy }) =>
    grant.role === 'entry' &&
    grant.key === 'enabledMcpjsonServers' &&
    !allowed.some(({ name }) => name === grant.value)
      ? publish(
          'dangerous-grant',
          {
            ...about(grant),
            risk: 'medium',
            detail: 'starts a server without asking that is not on the MCP allowlist',
          },
          policy,
          context,
        )
      : [],
  );
  return {
    ...audit,
    grants: audit.grants.filter(({ grant }) => grant.category === 'mcp'),
    findings: [...audit.findings.filter(concernsServers), ...unlisted].sort(byImportance),
  };
}
