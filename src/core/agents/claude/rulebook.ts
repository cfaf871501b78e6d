import { type Place, below, contains, resolve } from '../../base/paths.ts';
import type { BoundedTest } from '../../matching/bounded.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import { type Pieces, matchesPieces } from '../../matching/wildcard.ts';
import type { Grant, Verdict } from '../../model/grant.ts';
import { looksLikeWindows } from '../../shell/windows.ts';
import { type Live, liveRules } from '../merging.ts';
import { under } from './path-rule.ts';
import type { ClaudeRule } from './rules.ts';

type Rule = Live<ClaudeRule>;

/** A path rule, with the folder that it starts from. */
interface PlacedRule {
  grant: Rule;
  base: string;
  test: BoundedTest;
}

/** Rules spell `C:/Users` as `/c/Users`. */
const posix = (path: string): string =>
  path.replace(/^([A-Za-z]):/, (_, drive: string) => `/${drive.toLowerCase()}`);

/** A `*` stays within one label, unless it is the first label or the whole pattern. */
function matchesHost(pieces: Pieces, host: string): boolean {
  const pattern = pieces.join('*');
  return (
    matchesPieces(pieces, host) &&
    (/^\*+(\.|$)/.test(pattern) || pattern.split('.').length === host.split('.').length)
  );
}

export const hasOperator = ({ text }: Grant): boolean => /[|;&]/.test(text);

/** The merged rules of all sources, indexed for look-up. */
export class Rulebook {
  private readonly tools = new PrefixIndex<Rule>();
  private readonly commands = new Map<Verdict, PrefixIndex<Rule>>();
  /** By effect and tool. */
  private readonly paths = new Map<string, PrefixIndex<PlacedRule>>();
  private readonly hosts = new PrefixIndex<Rule>();
  private readonly effectsWithOperator = new Set<Verdict>();
  private readonly folders: { grant: Grant; path: string }[] = [];

  constructor(
    grants: readonly Grant<ClaudeRule>[],
    private readonly place: Place,
  ) {
    const bases = new Map<string, string>();
    for (const grant of liveRules(grants)) this.add(grant, bases);
  }

  /** `bases` keeps the folders that were resolved, since many rules share each. */
  private add(grant: Rule, bases: Map<string, string>): void {
    const { rule } = grant;
    switch (rule.type) {
      case 'whole':
        this.tools.add(rule.tools[0] ?? '', grant);
        break;
      case 'shell': {
        const index = this.commands.get(grant.effect) ?? new PrefixIndex();
        index.add(rule.shapes.at(-1)?.[0] ?? '', grant);
        this.commands.set(grant.effect, index);
        if (hasOperator(grant)) this.effectsWithOperator.add(grant.effect);
        break;
      }
      case 'host':
        this.hosts.add(rule.host[0] ?? '', grant);
        break;
      case 'folder':
        this.folders.push({ grant, path: resolve(rule.path, this.place) });
        break;
      case 'path': {
        const base = bases.get(rule.base) ?? this.spelt(resolve(rule.base, this.place));
        bases.set(rule.base, base);
        const kind = `${grant.effect} ${rule.tool}`;
        const index = this.paths.get(kind) ?? new PrefixIndex();
        index.add(under(base, rule.prefix).toLowerCase(), { grant, base, test: rule.test });
        this.paths.set(kind, index);
      }
    }
  }

  /** As rules are matched. On Windows, a folder is the same in either case. */
  private spelt(path: string): string {
    return this.place.platform === 'win32' ? posix(path).toLowerCase() : posix(path);
  }

  forTool(effect: Verdict, tool: string): Rule[] {
    return this.tools
      .find(tool)
      .filter(
        (grant) =>
          grant.effect === effect &&
          grant.rule.type === 'whole' &&
          matchesPieces(grant.rule.tools, tool),
      );
  }

  /** The tools that could be the one to run this command. */
  shellTools(command: string): string[] {
    return this.place.platform === 'win32' || looksLikeWindows(command)
      ? ['Bash', 'PowerShell']
      : ['Bash'];
  }

  /** Some rule is for a whole tool. */
  get hasToolRule(): boolean {
    return !this.tools.isEmpty;
  }

  get deniesPath(): boolean {
    return this.paths.has('deny Read') || this.paths.has('deny Edit');
  }

  hasCommandRule(effect: Verdict): boolean {
    return this.commands.has(effect);
  }

  hasRuleWithOperator(effect: Verdict): boolean {
    return this.effectsWithOperator.has(effect);
  }

  /** With `exact`, only rules with no wildcard. */
  forCommand(effect: Verdict, command: string, exact = false): Rule[] {
    return (this.commands.get(effect)?.find(command) ?? []).filter(
      ({ rule }) =>
        rule.type === 'shell' &&
        (rule.tool === 'Bash' || this.shellTools(command).includes(rule.tool)) &&
        rule.shapes.some(
          (shape) => (!exact || shape.length === 1) && matchesPieces(shape, command),
        ),
    );
  }

  forPath(effect: Verdict, tool: 'Read' | 'Edit', absolute: string): Rule[] {
    const direct = this.atPath(effect, tool, absolute);
    if (effect !== 'deny' || contains(this.place.folder, absolute)) return direct;

    // A deny such as `.env`, which is tied to no folder, holds in the additional directories too.
    const floating = this.folders
      .flatMap(({ path }) => below(path, absolute) ?? [])
      .flatMap((relative) => this.atPath(effect, tool, `${this.place.folder}/${relative}`))
      .filter(({ rule }) => rule.type === 'path' && rule.base === '.' && rule.prefix === '');
    return [...direct, ...floating];
  }

  private atPath(effect: Verdict, tool: 'Read' | 'Edit', absolute: string): Rule[] {
    const path = this.spelt(absolute);
    const lower = `${path}/`.toLowerCase();
    // The hallmark turns most rules away before the path is cut to fit each.
    const matching = (this.paths.get(`${effect} ${tool}`)?.find(lower) ?? [])
      .filter(
        ({ base, test }) => lower.includes(test.hallmark) && test.test(below(base, path) ?? ''),
      )
      .map(({ grant }) => grant);
    // As in a .gitignore file, `!x` exempts from the rules above it.
    const lastExemption = matching.findLastIndex(({ exempts }) => exempts);
    return matching.slice(lastExemption + 1);
  }

  forHost(effect: Verdict, host: string): Rule[] {
    return this.hosts
      .find(host)
      .filter(
        (grant) =>
          grant.effect === effect &&
          grant.rule.type === 'host' &&
          matchesHost(grant.rule.host, host),
      );
  }

  /**
   * The grants that make a path part of a working folder: none for the project itself, undefined
   * for a path outside all.
   */
  working(path: string): Grant[] | undefined {
    if (contains(this.place.folder, path)) return [];
    const grants = this.folders
      .filter((folder) => contains(folder.path, path))
      .map(({ grant }) => grant);
    return grants.length > 0 ? grants : undefined;
  }
}
