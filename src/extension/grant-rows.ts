// The part of the Audit view that lists every grant: by agent, scope or plugin, file and category.
import { append, groupBy } from '../core/base/collections.ts';
import { once } from '../core/base/memo.ts';
import { below } from '../core/base/paths.ts';
import { atLeast, worstFirst } from '../core/base/risk.ts';
import { count } from '../core/base/wording.ts';
import type { Agent } from '../core/model/agent.ts';
import type { Category } from '../core/model/grant.ts';
import { shownPath } from '../core/model/located.ts';
import type { Standing } from '../core/model/plugin.ts';
import { type Scope, type Source, agentsOf } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { reveal } from '../core/secrets/mask.ts';
import type { Audits } from './audits.ts';
import { AT_A_GLANCE, type Row, withPending, worstOf } from './row.ts';

interface Look {
  label: string;
  icon: string;
}

const CATEGORIES: Record<Category, Look> = {
  terminal: { label: 'Terminal commands', icon: 'terminal' },
  url: { label: 'URLs', icon: 'globe' },
  file: { label: 'Files', icon: 'files' },
  mcp: { label: 'MCP servers and tools', icon: 'plug' },
  mode: { label: 'Modes', icon: 'settings' },
  hook: { label: 'Hooks and helpers', icon: 'zap' },
  other: { label: 'Other tools', icon: 'tools' },
};
const SCOPES: Record<Scope, Look> = {
  project: { label: 'Project', icon: 'repo' },
  local: { label: 'Local', icon: 'repo' },
  user: { label: 'User', icon: 'home' },
  managed: { label: 'Managed', icon: 'organization' },
};
const IDLE_PLUGINS: [Standing, string][] = [
  ['offered', 'Plugins that are only offered'],
  ['disabled', 'Disabled plugins'],
];
const MOST_OPEN_AGENTS = 3;

/** The first word of a rule, past a tool's name and any punctuation: `git` in `Bash(git push)`. */
const FIRST_WORD = /^(?:\w+\()?\W*([\w./-]+)/;

type ByPath = ReadonlyMap<string, RatedGrant[]>;

/** A file that holds the grants of several agents stands under each, with that agent's own. */
export function agentRows(audits: Audits, byPath: ByPath): Row[] {
  const byAgent = new Map<Agent, Source[]>();
  for (const source of audits.sources.filter(({ path }) => byPath.has(path))) {
    for (const agent of agentsOf(source)) append(byAgent, agent, source);
  }
  return [...byAgent].map(([agent, sources]) => ({
    ...new GrantRows(audits, byPath, agent).agentRow(sources),
    expanded: byAgent.size <= MOST_OPEN_AGENTS,
  }));
}

class GrantRows {
  constructor(
    private readonly audits: Audits,
    private readonly byPath: ByPath,
    private readonly agent: Agent,
  ) {}

  agentRow(sources: Source[]): Row {
    const { id, name } = this.agent;
    return {
      ...group(id, { label: name, icon: 'hubot' }, this.grantsOf(sources)),
      children: once(() => [
        ...this.scopes(sources.filter(({ plugin }) => !plugin)),
        ...this.plugins(sources),
      ]),
    };
  }

  private scopes(sources: Source[]): Row[] {
    return Object.entries(SCOPES).flatMap(([scope, look]) => {
      const files = sources.filter((source) => source.scope === scope);
      const [first] = files;
      if (!first) return [];

      // A scope with one file stands for that file, which saves a level.
      if (files.length === 1) {
        const only = this.file(first);
        return { ...only, ...look, description: `${only.description} · ${only.label}` };
      }
      return {
        ...group(`${this.agent.id} ${scope}`, look, this.grantsOf(files)),
        children: once(() => files.map((source) => this.file(source))),
      };
    });
  }

  /** Those in force stand beside the scopes, and the others are folded away. */
  private plugins(sources: Source[]): Row[] {
    const grants = this.grantsOf(sources.filter(({ plugin }) => plugin));
    const byStanding = groupBy(grants, ({ plugin }) => plugin?.standing ?? 'offered');
    const rowsOf = (own: RatedGrant[] = []): Row[] =>
      [...groupBy(own, pluginIdOf)].map(([id, each]) => this.plugin(id, each));

    const folds = IDLE_PLUGINS.flatMap(([standing, label]) => {
      const own = byStanding.get(standing) ?? [];
      const id = `${own[0]?.source.agent.id} ${standing}`;
      const fold = group(id, { label, icon: 'library' }, own);
      return own.length > 0 ? { ...fold, children: once(() => rowsOf(own)) } : [];
    });
    return [...rowsOf(byStanding.get('enabled')), ...folds];
  }

  private plugin(id: string, grants: RatedGrant[]): Row {
    const label = grants[0]?.plugin?.name ?? 'Marketplace';
    const row = group(id, { label, icon: 'extensions' }, grants);
    const bySource = [...groupBy(grants, ({ source }) => source)];
    return {
      ...row,
      description: `plugin · ${row.description}`,
      children: once(() =>
        bySource.map(([source, own]) => this.file(source, own, `${id} ${source.path}`)),
      ),
    };
  }

  private file(source: Source, grants = this.grantsOf([source]), id = this.idOf(source)): Row {
    const place = this.audits.folderOf(source)?.project.context;
    const path = place ? shownPath(source, place) : source.path;
    const whole = this.audits.labelOf({ source, path });
    const inPlugin = source.plugin && below(source.plugin.root, source.path);
    const label = inPlugin ? reveal(inPlugin) : whole;
    return {
      ...group(id, { label, icon: 'file-code' }, grants),
      children: once(() => this.categories(id, grants)),
      hover: [whole],
    };
  }

  private categories(path: string, grants: RatedGrant[]): Row[] {
    const leaf = (rated: RatedGrant): Row => withPending(grantRow(rated), this.audits.machine);
    return Object.entries(CATEGORIES).flatMap(([category, look]) => {
      const own = grants.filter(({ grant }) => grant.category === category).sort(worstFirst);
      if (own.length === 0) return [];

      const id = `${path} ${category}`;
      return {
        ...group(id, look, own),
        children: once(() => folded(id, own.map(leaf))),
        expanded: grants.length <= AT_A_GLANCE,
      };
    });
  }

  private grantsOf(sources: Source[]): RatedGrant[] {
    // For thousands of grants, concat is many times quicker than flatMap.
    const lists = sources.map((source) => this.grantsIn(source));
    return ([] as RatedGrant[]).concat(...lists);
  }

  private grantsIn({ path, kind, agent }: Source): RatedGrant[] {
    const all = this.byPath.get(path) ?? [];
    return kind.guests ? all.filter(({ grant }) => (grant.guest ?? agent) === this.agent) : all;
  }

  private idOf({ agent, path }: Source): string {
    return agent === this.agent ? path : `${this.agent.id} ${path}`;
  }
}

const pluginIdOf = ({ source, plugin }: RatedGrant): string =>
  [source.agent.id, source.scope, plugin?.standing, plugin?.name].join(' ');

/** A long list is folded by program or server, with the worst first. */
function folded(id: string, rows: Row[]): Row[] {
  if (rows.length <= 2 * AT_A_GLANCE) return rows;
  const families = groupBy(rows, familyOf);
  if (families.size === 1) return rows;

  return [...families].flatMap(([label, own]) => {
    if (own.length <= 2) return own;
    const grants = own.flatMap((row) => row.grants);
    const family = group(`${id} ${label}`, { label, icon: 'list-unordered' }, grants);
    return { ...family, children: () => own };
  });
}

function familyOf({ grants: [rated], label }: Row): string {
  const target = rated?.grant.role === 'rule' ? rated.grant.targets[0] : undefined;
  if (target?.kind === 'mcp') return target.server;
  return FIRST_WORD.exec(label)?.[1] ?? label;
}

function grantRow(rated: RatedGrant): Row {
  const { grant, risk, reason, line, source, id } = rated;
  const row = { id: `${source.path} ${id}`, label: grant.text, risk, grants: [rated] };
  if (grant.effect === 'ask' || grant.effect === 'deny') {
    const hover = [grant.text, reason, `Line ${line}`];
    return { ...row, icon: 'shield', description: grant.effect, hover };
  }
  return {
    ...row,
    description: atLeast(risk, 'medium') ? reason : undefined,
    hover: [grant.text, `${risk}: ${reason}`, `Line ${line}`],
  };
}

/** A row that sums up grants, still without its children. */
function group(id: string, look: Look, grants: RatedGrant[]): Row {
  const risk = worstOf(grants);
  let description = count(grants.length, 'grant');
  if (risk !== 'safe') {
    const worst = grants.filter((grant) => grant.risk === risk);
    description += `, ${worst.length} ${risk}`;
  }
  return { id, ...look, risk, description, grants };
}
