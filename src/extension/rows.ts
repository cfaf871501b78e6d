// The rows of the Audit view, as plain data.
import { append, groupBy } from '../core/base/collections.ts';
import { once } from '../core/base/memo.ts';
import { type Risk, atLeast, worstFirst } from '../core/base/risk.ts';
import type { Steps } from '../core/base/steps.ts';
import { count } from '../core/base/wording.ts';
import type { Category, Grant } from '../core/model/grant.ts';
import { shownPath } from '../core/model/located.ts';
import type { Scope, Source } from '../core/model/source.ts';
import type { Problem, RatedGrant } from '../core/rules/results.ts';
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
  /** A group's rows are made when it is opened. */
  children?: () => Row[];
  expanded?: boolean;
  problem?: Problem;
  /** The grant of a leaf, or all the grants under a group. */
  grants: RatedGrant[];
}

const CATEGORIES: Record<Category, [label: string, icon: string]> = {
  terminal: ['Terminal commands', 'terminal'],
  url: ['URLs', 'globe'],
  file: ['Files', 'files'],
  mcp: ['MCP servers and tools', 'plug'],
  mode: ['Modes', 'settings'],
  hook: ['Hooks and helpers', 'zap'],
  other: ['Other tools', 'tools'],
};
const SCOPES: Record<Scope, string> = {
  project: 'Project',
  local: 'Local',
  user: 'User',
  managed: 'Managed',
};
const AT_A_GLANCE = 15;

export function* rowsOf(audits: Audits): Steps<Row[]> {
  const rated = new Map<Grant | undefined, RatedGrant>();
  const byPath = new Map<string, RatedGrant[]>();
  for (const each of audits.grants) {
    rated.set(each.grant, each);
    append(byPath, each.source.path, each);
    yield;
  }
  const rowsFor = (id: string, problems: Problem[]): Row[] =>
    problems.map((problem, index) =>
      withPending(
        problemRow(problem, `${id} ${index}`, rated.get(problem[0].grant), audits),
        audits,
      ),
    );
  const problemGroup = (
    id: string,
    label: string,
    icon: string,
    problems: Problem[],
    children = (): Row[] => rowsFor(id, problems),
  ): Row => ({
    id,
    label,
    icon,
    children: once(children),
    description: String(problems.length),
    risk: worstOf(problems.map(([lead]) => lead)),
    grants: problems.flatMap(([{ grant }]) => rated.get(grant) ?? []),
  });

  const isPressing = ([{ rule, risk }]: Problem): boolean =>
    rule === 'widened' || atLeast(risk, 'medium');
  const [pressing, minor] = [
    audits.problems.filter(isPressing),
    audits.problems.filter((problem) => !isPressing(problem)),
  ];
  const rest = pressing.length > AT_A_GLANCE + 1 ? pressing.slice(AT_A_GLANCE) : [];
  const leading = (): Row[] => [
    ...rowsFor('attention', pressing.slice(0, pressing.length - rest.length)),
    ...(rest.length > 0
      ? [{ ...problemGroup('more', `${rest.length} more`, 'ellipsis', rest), description: '' }]
      : []),
  ];
  const first =
    pressing.length > 0
      ? [
          {
            ...problemGroup('attention', 'Needs attention', 'bell', pressing, leading),
            expanded: true,
          },
        ]
      : [];
  yield;
  const agents = [
    ...groupBy(
      audits.sources.filter((source) => byPath.has(source.path)),
      ({ agent }) => agent,
    ),
  ].map(([agent, sources]) =>
    group(agent.id, agent.name, 'hubot', grantsOf(sources, byPath), () =>
      scopeRows(sources, byPath, audits),
    ),
  );
  return [
    ...first,
    ...agents.map((row) => ({ ...row, expanded: agents.length <= 3 })),
    ...(minor.length > 0 ? [problemGroup('minor', 'Minor notes', 'note', minor)] : []),
  ];
}

const grantsOf = (sources: Source[], byPath: Map<string, RatedGrant[]>): RatedGrant[] =>
  ([] as RatedGrant[]).concat(...sources.map((source) => byPath.get(source.path) ?? []));

function problemRow(
  problem: Problem,
  place: string,
  grant: RatedGrant | undefined,
  audits: Audits,
): Row {
  const [lead] = problem;
  const where = `${audits.labelOf(lead)}:${lead.line}`;
  const hover = [
    lead.title,
    ...problem.map(({ rule, risk, detail }) => `${risk} · ${rule}: ${detail}`),
    ...(lead.safer ? [`Safer: ${lead.safer}`] : []),
    `${lead.source.agent.name} · ${where}`,
  ];
  return {
    id: `${place} ${lead.title}`,
    label: lead.title,
    description: `${problem.some(({ widening }) => widening) ? 'widened · ' : ''}${where}`,
    risk: lead.risk,
    hover,
    problem,
    grants: grant ? [grant] : [],
  };
}

function scopeRows(sources: Source[], byPath: Map<string, RatedGrant[]>, audits: Audits): Row[] {
  const byScope = groupBy(sources, ({ scope }) => scope);
  const fileRow = (source: Source): Row => {
    const place = audits.folderOf(source)?.project.context;
    const path = audits.labelOf({ source, path: place ? shownPath(source, place) : source.path });
    const grants = byPath.get(source.path) ?? [];
    return {
      ...group(source.path, path, 'file-code', grants, () =>
        categoryRows(source.path, grants, audits),
      ),
      hover: [path],
    };
  };
  return Object.entries(SCOPES).flatMap(([scope, label]) => {
    const files = byScope.get(scope as Scope) ?? [];
    const [first] = files;
    if (!first) return [];
    const icon = scope === 'user' ? 'home' : scope === 'managed' ? 'organization' : 'repo';
    if (files.length > 1) {
      return group(`${first.agent.id} ${scope}`, label, icon, grantsOf(files, byPath), () =>
        files.map(fileRow),
      );
    }
    const only = fileRow(first);
    return { ...only, label, icon, description: `${only.description} · ${only.label}` };
  });
}

/** A revoked approval stays in view until it is really gone. */
function withPending(row: Row, { machine }: Audits): Row {
  if (!row.grants.some(({ grant }) => isPending(machine, grant))) return row;
  return {
    ...row,
    icon: 'history',
    description: 'pending: goes when you quit VS Code',
    hover: [row.label, 'It is revoked, but still counts until VS Code has quit altogether.'],
  };
}

function categoryRows(path: string, grants: RatedGrant[], audits: Audits): Row[] {
  const byCategory = groupBy(grants, ({ grant }) => grant.category);
  return Object.entries(CATEGORIES).flatMap(([category, [label, icon]]) => {
    const [id, own] = [
      `${path} ${category}`,
      (byCategory.get(category as Category) ?? []).sort(worstFirst),
    ];
    return own.length > 0
      ? {
          ...group(id, label, icon, own, () =>
            folded(
              id,
              own.map((rated) => withPending(grantRow(rated), audits)),
            ),
          ),
          expanded: grants.length <= AT_A_GLANCE,
        }
      : [];
  });
}

/** A long list is folded by program or server, with the worst first. */
function folded(id: string, rows: Row[]): Row[] {
  if (rows.length <= 2 * AT_A_GLANCE) return rows;
  const familyOf = ({ grants: [rated], label }: Row): string => {
    const target = rated?.grant.role === 'rule' ? rated.grant.targets[0] : undefined;
    return target?.kind === 'mcp'
      ? target.server
      : (/^(?:\w+\()?\W*([\w./-]+)/.exec(label)?.[1] ?? label);
  };
  const families = [...groupBy(rows, familyOf)];
  return families.length === 1
    ? rows
    : families.flatMap(([name, own]) =>
        own.length > 2
          ? group(
              `${id} ${name}`,
              name,
              'list-unordered',
              own.flatMap(({ grants }) => grants),
              () => own,
            )
          : own,
      );
}

function grantRow(rated: RatedGrant): Row {
  const { grant, risk, reason, line, source, id } = rated;
  const guards = grant.effect === 'ask' || grant.effect === 'deny';
  const description = guards ? grant.effect : atLeast(risk, 'medium') ? reason : undefined;
  return {
    id: `${source.path} ${id}`,
    label: grant.text,
    description,
    risk,
    icon: guards ? 'shield' : undefined,
    hover: [grant.text, guards ? reason : `${risk}: ${reason}`, `Line ${line}`],
    grants: [rated],
  };
}

/** Only medium and high colour a group. */
const worstOf = (items: readonly { risk: Risk }[]): Risk =>
  (['high', 'medium'] as const).find((risk) => items.some((item) => item.risk === risk)) ?? 'safe';

function group(
  id: string,
  label: string,
  icon: string,
  grants: RatedGrant[],
  children: () => Row[],
): Row {
  const risk = worstOf(grants);
  const description = `${count(grants.length, 'grant')}${risk === 'safe' ? '' : `, ${grants.filter((grant) => grant.risk === risk).length} ${risk}`}`;
  return { id, label, icon, risk, description, grants, children: once(children) };
}
