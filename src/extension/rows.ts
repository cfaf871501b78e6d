// The rows of the Audit view, as plain data.
import { groupBy } from '../core/collections.ts';
import type { Category } from '../core/grant.ts';
import { type Finding, type RatedGrant, problemsOf, shownPath } from '../core/results.ts';
import { type Risk, atLeast, worse, worstFirst } from '../core/risk.ts';
import type { Scope, Source } from '../core/source.ts';
import { count } from '../core/wording.ts';
import { isPending } from '../workspace/state-revocation.ts';
import type { Audits } from './audits.ts';

export interface Row {
  id: string;
  label: string;
  description?: string;
  /** It colours the icon. */
  risk: Risk;
  /** By default, the icon of the risk. */
  icon?: string;
  /** The paragraphs of its hover, as plain text. */
  hover?: string[];
  children?: Row[];
  expanded?: boolean;
  problem?: [Finding, ...Finding[]];
  /** The grant of a leaf, or all the grants under a group. */
  grants: RatedGrant[];
}

const CATEGORIES: Record<Category, [label: string, icon: string]> = {
  terminal: ['Terminal commands', 'terminal'], url: ['URLs', 'globe'], file: ['Files', 'files'], mcp: ['MCP servers and tools', 'plug'],
  mode: ['Modes', 'settings'], hook: ['Hooks and helpers', 'zap'], other: ['Other tools', 'tools'],
};
const SCOPES: Record<Scope, string> = { project: 'Project', local: 'Local', user: 'User', managed: 'Managed' };
const AT_A_GLANCE = 15;

export function rowsOf(audits: Audits): Row[] {
  const rated = new Map(audits.grants.map((each) => [each.grant, each]));
  const problems = problemsOf(audits.findings).map((problem, index) => withPending(problemRow(problem, index, problem[0].grant && rated.get(problem[0].grant), audits), audits));
  const [pressing, minor] = [true, false].map((wanted) => problems.filter(({ problem }) => (problem?.[0].rule === 'widened' || atLeast(problem?.[0].risk ?? 'safe', 'medium')) === wanted)) as [Row[], Row[]];
  const overflow = pressing.length > AT_A_GLANCE + 1 ? [group('more', `${pressing.length - AT_A_GLANCE} more`, 'ellipsis', pressing.slice(AT_A_GLANCE), '')] : pressing.slice(AT_A_GLANCE);
  const grantsBySource = groupBy(audits.grants, ({ source }) => source);
  const agents = [...groupBy(audits.sources.filter((source) => grantsBySource.has(source)), ({ agent }) => agent)]
    .map(([agent, sources]) => group(agent.id, agent.name, 'hubot', scopeRows(sources, grantsBySource, audits)));
  return [
    ...(pressing.length > 0 ? [{ ...group('attention', 'Needs attention', 'bell', [...pressing.slice(0, AT_A_GLANCE), ...overflow], String(pressing.length)), expanded: true }] : []),
    ...agents.map((row) => ({ ...row, expanded: agents.length <= 3 })),
    ...(minor.length > 0 ? [group('minor', 'Minor notes', 'note', minor, String(minor.length))] : []),
  ];
}

function problemRow(problem: [Finding, ...Finding[]], index: number, grant: RatedGrant | undefined, audits: Audits): Row {
  const [lead] = problem;
  const where = `${audits.labelOf(lead)}:${lead.line}`;
  const hover = [lead.title, ...problem.map(({ rule, risk, detail }) => `${risk} · ${rule}: ${detail}`), ...(lead.safer ? [`Safer: ${lead.safer}`] : []), `${lead.source.agent.name} · ${where}`];
  return { id: `problem ${index} ${lead.title}`, label: lead.title, description: `${lead.rule === 'widened' ? 'widened · ' : ''}${where}`, risk: lead.risk, hover, problem, grants: grant ? [grant] : [] };
}

function scopeRows(sources: Source[], grants: Map<Source, RatedGrant[]>, audits: Audits): Row[] {
  const byScope = groupBy(sources, ({ scope }) => scope);
  return Object.entries(SCOPES).flatMap(([scope, label]) => {
    const files = (byScope.get(scope as Scope) ?? []).map((source) => {
      const place = audits.folderOf(source)?.project.context;
      const path = audits.labelOf({ source, path: place ? shownPath(source, place) : source.path });
      return { ...group(source.path, path, 'file-code', categoryRows(source.path, grants.get(source) ?? [], audits)), hover: [path] };
    });
    const [only] = files;
    if (!only) return [];
    const icon = scope === 'user' ? 'home' : scope === 'managed' ? 'organization' : 'repo';
    return files.length === 1 ? { ...only, label, icon, description: `${only.description} · ${only.label}` } : group(`${sources[0]?.agent.id} ${scope}`, label, icon, files);
  });
}

/** A revoked approval stays in view until it is really gone. */
function withPending(row: Row, { machine }: Audits): Row {
  if (!row.grants.some(({ grant }) => isPending(machine, grant))) return row;
  return { ...row, icon: 'history', description: 'pending: goes when you quit VS Code', hover: [row.label, 'It is revoked, but still counts until VS Code has quit altogether.'] };
}

function categoryRows(path: string, grants: RatedGrant[], audits: Audits): Row[] {
  const byCategory = groupBy(grants, ({ grant }) => grant.category);
  return Object.entries(CATEGORIES).flatMap(([category, [label, icon]]) => {
    const rows = (byCategory.get(category as Category) ?? []).sort(worstFirst).map((rated) => withPending(grantRow(rated), audits));
    return rows.length > 0 ? { ...group(`${path} ${category}`, label, icon, folded(`${path} ${category}`, rows)), expanded: grants.length <= AT_A_GLANCE } : [];
  });
}

/** A long list is folded by program or server, with the worst first. */
function folded(id: string, rows: Row[]): Row[] {
  if (rows.length <= 2 * AT_A_GLANCE) return rows;
  const familyOf = ({ grants: [rated], label }: Row): string => {
    const target = rated?.grant.role === 'rule' ? rated.grant.targets[0] : undefined;
    return target?.kind === 'mcp' ? target.server : (/^(?:\w+\()?\W*([\w./-]+)/.exec(label)?.[1] ?? label);
  };
  const families = [...groupBy(rows, familyOf)];
  return families.length === 1 ? rows : families.flatMap(([name, own]) => (own.length > 2 ? group(`${id} ${name}`, name, 'list-unordered', own) : own));
}

function grantRow(rated: RatedGrant): Row {
  const { grant, risk, reason, line, source, id } = rated;
  const guards = grant.effect === 'ask' || grant.effect === 'deny';
  const description = guards ? grant.effect : atLeast(risk, 'medium') ? reason : undefined;
  return { id: `${source.path} ${id}`, label: grant.text, description, risk, icon: guards ? 'shield' : undefined, hover: [grant.text, guards ? reason : `${risk}: ${reason}`, `Line ${line}`], grants: [rated] };
}

function group(id: string, label: string, icon: string, children: Row[], description?: string): Row {
  const grants = children.flatMap((child) => child.grants);
  const risk = children.reduce<Risk>((worst, child) => (atLeast(child.risk, 'medium') ? worse(worst, child.risk) : worst), 'safe');
  const risky = grants.filter((grant) => grant.risk === risk).length;
  const tally = `${count(grants.length, 'grant')}${risk === 'safe' || risky === 0 ? '' : `, ${risky} ${risk}`}`;
  return { id, label, children, grants, description: description ?? tally, icon, risk };
}
