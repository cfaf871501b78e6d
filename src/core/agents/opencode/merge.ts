// Merges the files' tables into the one list in which the last match wins.
import { groupBy } from '../../base/collections.ts';
import { dirname, resolve } from '../../base/paths.ts';
import type { Context } from '../../model/agent.ts';
import type { Grant, Verdict } from '../../model/grant.ts';
import { weightOf } from '../../model/policy.ts';
import type { Source } from '../../model/source.ts';
import { LAYERS } from './profile.ts';
import { EVERY_AGENT, MARKERS, type Slot, slotOf } from './slot.ts';

export interface Rule {
  tool: string;
  pattern: string;
  verdict: Verdict;
  grant?: Grant;
}

/** An entry of a table. One with no verdict stands for a table that is empty. */
interface Setting extends Slot {
  verdict?: Verdict;
  grant: Grant;
}

/** By tool: one verdict, or one for each pattern. A key keeps the place where it first came. */
type Table = Map<string, Setting | Map<string, Setting>>;

export const isVerdict = (value: unknown): value is Verdict =>
  value === 'allow' || value === 'ask' || value === 'deny';

export const PLACEHOLDER = /\{(env|file):([^}]+)\}/g;
const HOME = /^(~(?=\/|$)|\$HOME)/;
/** The files of one folder, weakest first. */
const FILE_ORDER = [/\/config\.json$/, /\.json$/, /\.jsonc$/, /\/agents?\//, /./];

function rankOf(source: Source): [number, number, number] {
  const weight = weightOf(source);
  const depth = source.folder?.length ?? 0;
  // Of the `.opencode` folders the outermost wins, and of the plain files the innermost.
  const byFolder = weight === LAYERS.projectFolder ? -depth : depth;
  return [weight, byFolder, FILE_ORDER.findIndex((name) => name.test(source.path))];
}

export function weakestFirst(a: Source, b: Source): number {
  const others = rankOf(b);
  const differences = rankOf(a).map((rank, index) => rank - (others[index] ?? 0));
  return differences.find((difference) => difference !== 0) ?? a.path.localeCompare(b.path);
}

export class Merged {
  private readonly grants: Grant<Slot>[];

  constructor(
    grants: readonly Grant<Slot>[],
    private readonly context: Context,
  ) {
    const bySource = [...groupBy(grants, ({ source }) => source)];
    this.grants = bySource.sort(([a], [b]) => weakestFirst(a, b)).flatMap(([, own]) => own);
  }

  /** The agent that a session starts with. */
  defaultAgent(): string {
    const chosen = this.valueOf(MARKERS.defaultAgent, undefined);
    if (typeof chosen === 'string') return chosen;
    return this.valueOf(MARKERS.disabled, 'build') === true ? 'plan' : 'build';
  }

  /** The servers' entries, weakest first. */
  servers(): Extract<Grant, { role: 'server' }>[] {
    return this.grants.filter((grant) => grant.role === 'server');
  }

  /** The older tables of all files are merged first, and all the newer ones over them. */
  topRules(): Rule[] {
    const settings = this.settingsOf(EVERY_AGENT);
    return this.rulesIn(tableOf(olderFirst(settings)));
  }

  /** Here each file's older table goes into its own newer one, before the files are merged. */
  rulesOf(agent: string): Rule[] {
    if (agent === EVERY_AGENT) return [];
    const settings = this.settingsOf(agent);
    const inSection = (section: Slot['section']): Setting[] => {
      const own = settings.filter((setting) => setting.section === section);
      const byFile = [...groupBy(own, ({ grant }) => grant.source).values()];
      return byFile.flatMap((ofFile) => entriesOf(tableOf(olderFirst(ofFile))));
    };
    return this.rulesIn(tableOf([...inSection('agent'), ...inSection('mode')]));
  }

  private valueOf(key: string, persona: string | undefined): unknown {
    const isIt = (grant: Grant): boolean => grant.key === key && grant.persona === persona;
    return this.grants.findLast(isIt)?.node.value;
  }

  private settingsOf(persona: string): Setting[] {
    return this.grants
      .filter((grant) => grant.persona === persona)
      .flatMap((grant) => this.settingOf(grant) ?? []);
  }

  private settingOf(grant: Grant<Slot>): Setting | undefined {
    if (grant.role === 'rule') return grant.rule && { ...grant.rule, verdict: grant.effect, grant };

    const { key, node, source } = grant;
    if (key === MARKERS.emptyTable) return { ...slotOf(node, source), pattern: '', grant };
    if (key !== MARKERS.filledIn) return undefined;
    const verdict = this.filled(node.string ?? '', source);
    return isVerdict(verdict) ? { ...slotOf(node, source), verdict, grant } : undefined;
  }

  private rulesIn(table: Table): Rule[] {
    return entriesOf(table).flatMap(({ tool, pattern = '*', verdict, grant }) => {
      if (!verdict) return [];
      const whole = this.filled(pattern, grant.source).replace(HOME, () => this.context.home);
      return { tool, pattern: whole, verdict, grant };
    });
  }

  private filled(text: string, { path }: Source): string {
    const { context } = this;
    return text.replace(PLACEHOLDER, (_, kind: string, name: string) => {
      if (kind === 'env') return context.env?.[name] ?? '';
      return context.file(resolve(name, context, dirname(path)))?.trim() ?? '';
    });
  }
}

const olderFirst = (settings: readonly Setting[]): Setting[] => [
  ...settings.filter(({ table }) => table === 'tools'),
  ...settings.filter(({ table }) => table === 'permission'),
];

/** Tables of patterns merge. A table and a lone verdict replace each other. */
function tableOf(settings: readonly Setting[]): Table {
  const table: Table = new Map();
  for (const setting of settings) {
    const { tool, pattern } = setting;
    const known = table.get(tool);
    if (pattern === undefined) table.set(tool, setting);
    else if (known instanceof Map) known.set(pattern, setting);
    else table.set(tool, new Map([[pattern, setting]]));
  }
  return table;
}

const entriesOf = (table: Table): Setting[] =>
  [...table.values()].flatMap((entry) => (entry instanceof Map ? [...entry.values()] : entry));
