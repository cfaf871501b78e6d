// Holds a project's MCP configs against its allowlist.
import { type Listing, allowlistAmong, listingsIn } from '../agents/grantwatch/allowlist.ts';
import { configKind } from '../agents/grantwatch/index.ts';
import type { Placed } from '../agents/locations.ts';
import { profiles } from '../agents/profiles.ts';
import { unique } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import type { Steps } from '../base/steps.ts';
import { jsonc } from '../formats/index.ts';
import { type Source, allGrantsOf, readSource } from '../model/source.ts';
import { type Audit, type Finding, byImportance, publish } from '../rules/results.ts';
import { about } from '../rules/rule.ts';
import { type AuditInput, Auditor } from './auditor.ts';

const serverKeys = once(() => unique(profiles.flatMap(({ servers }) => servers.keys)));

/** A config with one server under each key that any agent reads, and in a marketplace. */
const probe = once(() => {
  const servers = { probe: { command: 'probe' } };
  const config = Object.fromEntries(serverKeys().map((key) => [key, servers]));
  return JSON.stringify({ ...config, plugins: [config] });
});

/** Whether a file of this kind can define servers, which its own reader knows best. */
export function canHoldServers(placed: Placed): boolean {
  const { grants } = readSource({ ...placed, snapshot: true, text: probe(), trouble: undefined });
  return grants.some(({ role }) => role === 'server');
}

/** Whether its servers cannot be told. A comment that its agent would mind does not hide them. */
export function hidesServers({ trouble, kind, text, problems }: Source): boolean {
  if (trouble || problems.some(({ hidesServer }) => hidesServer)) return true;
  const lenient = kind.format.id === 'json' ? jsonc : kind.format;
  return lenient.parse(text).fault !== undefined;
}

const launchesServer = (source: Source): boolean =>
  source.launches.length > 0 && allGrantsOf(source).some(({ role }) => role === 'server');

export const refuses = ({ rule }: Finding): boolean =>
  rule === 'mcp-not-allowed' || rule === 'unreadable';

/** With no allowlist, every server is refused. No setting hides anything here. */
export function* checkServers(
  context: AuditInput['context'],
  all: readonly Source[],
  allowlist = allowlistAmong(all, context.folder),
): Steps<Audit> {
  const configs = all.filter(
    (source) =>
      source.isFolder === true ||
      launchesServer(source) ||
      (source.kind !== configKind && canHoldServers(source)),
  );
  const sources = allowlist ? [...configs, allowlist] : configs;
  const allowed = listingsIn(allowlist);
  const audit = yield* new Auditor().steps({ context, sources, allowed });

  const findings = audit.findings.filter((finding) => concernsServers(finding, allowlist));
  return {
    ...audit,
    grants: audit.grants.filter(({ grant }) => grant.category === 'mcp'),
    findings: [...findings, ...approvedButUnlisted(audit, allowed)].sort(byImportance),
  };
}

function concernsServers(finding: Finding, allowlist: Source | undefined): boolean {
  const { rule, source, span, grant } = finding;
  switch (rule) {
    case 'mcp-not-allowed':
    case 'mcp-insecure':
    case 'mcp-unpinned':
      return true;
    case 'unreadable':
      return source === allowlist || hidesServers(source);
    case 'secret-in-config':
      return source.secrets.some((secret) => secret.span === span && secret.server !== undefined);
    default:
      if (grant && profiles.some(({ servers }) => servers.approveAllKey === grant.key)) return true;
      return rule === 'ineffective-rule' && isUnderServerKey(finding);
  }
}

function isUnderServerKey({ source, span, grant }: Finding): boolean {
  const slip = source.slips.find((each) => each.span === span);
  const dotted = slip?.keys?.join('.') ?? grant?.key ?? '';
  return serverKeys().some((key) => dotted === key || dotted.startsWith(`${key}.`));
}

function approvedButUnlisted({ grants, place }: Audit, allowed: readonly Listing[]): Finding[] {
  const detail = 'starts a server without asking that is not on the MCP allowlist';
  return grants.flatMap(({ grant, policy }) => {
    if (grant.role !== 'entry') return [];
    if (!profiles.some(({ servers }) => servers.approveListKey === grant.key)) return [];
    if (allowed.some(({ name }) => name === grant.value)) return [];
    return publish('dangerous-grant', { ...about(grant), risk: 'medium', detail }, policy, place);
  });
}
