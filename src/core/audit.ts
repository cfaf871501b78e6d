// Sources in, findings out. The command line and the editor both show this one audit.
import type { Context } from './agents/agent.ts';
import { agents } from './agents/index.ts';
import { configKind } from './agents/own.ts';
import { type Config, type Expectation, configIn, pathMatcher } from './config.ts';
import { type Listing, allowlistAmong, listingsIn } from './mcp/allowlist.ts';
import { Policy } from './policy.ts';
import { type Audit, type Finding, type RatedGrant, byImportance, publish, publishGrant, shownPath } from './results.ts';
import { failedExpectations } from './rules/expectation-failed.ts';
import { rules } from './rules/index.ts';
import { unlistedServer } from './rules/mcp-not-allowed.ts';
import type { RuleId, Scene } from './rules/rule.ts';
import { type Source, inProject } from './source.ts';
import { type Subject, policiesInUse, policyAt, subjectsOf } from './subjects.ts';
import { Rater } from './witness/rating.ts';

export interface AuditInput {
  /** Its folder is the audited one. */
  context: Omit<Context, 'extraDangerousCommands'>;
  sources: readonly Source[];
  /** The baseline of each path that differs from it: null for a new file. A path that is not in `sources` is deleted. */
  baselines?: ReadonlyMap<string, Source | null>;
  /** The local files that git ignores, and that nobody has reviewed. */
  unreviewed?: ReadonlySet<string>;
  /** The user's settings in the editor. */
  settings?: Pick<Config, 'exclude' | 'extraDangerousCommands'>;
  /** The MCP servers that are allowed. By default, those on the project's allowlist; with none, servers are not checked. */
  allowed?: readonly Listing[];
  /** Report only on what changed. */
  changesOnly?: boolean;
}

interface Outcome {
  inputs: unknown[];
  policy: Policy;
  grants: RatedGrant[];
  findings: Finding[];
}

const CHANGE_RULES: readonly RuleId[] = ['widened', 'local-widens', 'unreadable'];

/** Keeps the outcome for each policy, so that a change to one file audits that policy alone. */
export class Auditor {
  private outcomes = new Map<string, Outcome>();

  /** Pauses after each policy that it had to audit. */
  *steps(input: AuditInput): Generator<undefined, Audit> {
    const { sources } = input;
    const baselines = withoutMoves(input);
    const { usersOwn, current, committed } = configsOf(input);
    const extraDangerousCommands = [usersOwn, committed, ...(input.changesOnly ? [] : [current])].flatMap((config) => config.extraDangerousCommands);
    const context = { ...input.context, extraDangerousCommands };
    const paths = new Set(sources.map(({ path }) => path));
    const deleted = [...(baselines?.values() ?? [])].flatMap((old) => (old && !paths.has(old.path) ? old : []));

    const outcomes = new Map<string, Outcome>();
    for (const subject of subjectsOf(sources, deleted, context.folder)) {
      const inputs = [input.context, extraDangerousCommands.join('\n'), ...subject.sources, ...[...subject.own].flatMap((path) => [baselines?.get(path), input.unreviewed?.has(path)])];
      const known = this.outcomes.get(subject.id);
      const isSame = known?.inputs.length === inputs.length && known.inputs.every((each, index) => each === inputs[index]);
      outcomes.set(subject.id, isSame ? known : { inputs, ...auditSubject(subject, { ...input, baselines }, context) });
      if (!isSame) yield;
    }
    this.outcomes = outcomes;

    // A change cannot hide itself: for drift, the project's settings count as they stand in the baseline.
    const [now, then] = [filterOf(usersOwn, current), filterOf(usersOwn, committed)];
    const shown = input.changesOnly ? then : now;
    const all = [...outcomes.values()];
    const expectations = [...usersOwn.expect, ...(input.changesOnly ? committed.expect.map((old) => stillStanding(old, current)) : current.expect)];
    const failures = policiesToHold(expectations, sources, context, all).flatMap(([policy, own]) => failedExpectations(own, policy, context).map((each) => publish('expectation-failed', each, policy, context)));
    const allowlist = input.changesOnly ? undefined : allowlistAmong(sources, context.folder);
    const allowed = input.allowed ?? (allowlist && listingsIn(allowlist));
    const grants = all.flatMap((outcome) => outcome.grants);
    const unlisted = allowed ? grants.flatMap((rated) => unlistedServer(rated, allowed).map((each) => publish('mcp-not-allowed', each, rated.policy, context))) : [];
    const files = sources.filter(({ isFolder }) => !isFolder);
    const listed = files.filter((source) => shown.file(source, shownPath(source, context)));
    return {
      place: context,
      sources: listed,
      excluded: files.length - listed.length,
      grants: grants.filter(({ source, path }) => shown.file(source, path)),
      findings: [...all.flatMap(({ findings }) => findings), ...failures, ...unlisted].filter((finding) => (finding.rule === 'widened' ? then : shown).finding(finding)).sort(byImportance),
    };
  }
}

/** A file that only moved with its package, or was renamed in its folder, has not changed. */
function withoutMoves({ sources, baselines, context }: AuditInput): AuditInput['baselines'] {
  const fresh = sources.filter(({ path }) => baselines?.get(path) === null);
  if (fresh.length === 0) return baselines;
  const paths = new Set(sources.map(({ path }) => path));
  const gone = new Map([...(baselines?.values() ?? [])].flatMap((old) => (old && !paths.has(old.path) ? [[old.text, old]] : [])));
  const result = new Map(baselines);
  for (const source of fresh) {
    const old = gone.get(source.text);
    const isMove = old?.kind === source.kind && old.scope === source.scope && (old.folder === source.folder || ![old.folder, source.folder].includes(context.folder));
    if (isMove) for (const { path } of [old, source]) result.delete(path);
  }
  return result;
}

/** An entry of the baseline is shown where it stands now, if it still does. */
const stillStanding = (old: Expectation, { expect }: Config): Expectation =>
  expect.find(({ action, verdicts, agents }) => JSON.stringify([action, verdicts, agents]) === JSON.stringify([old.action, old.verdicts, old.agents])) ?? old;

/** Each agent in use at the root or in a subfolder, and each that an entry names, with the entries for it. */
function policiesToHold(expectations: Expectation[], sources: readonly Source[], context: Context, outcomes: readonly Outcome[]): [Policy, Expectation[]][] {
  if (expectations.length === 0) return [];
  const inUse = policiesInUse(agents, sources, context);
  const nested = outcomes.map(({ policy }) => policy).filter((policy) => policy.context.folder !== context.folder && !policy.sources.some(({ optional }) => optional));
  const others = agents.filter((agent) => !inUse.some((policy) => policy.agent === agent));
  return [
    ...[...inUse, ...nested].map((policy): [Policy, Expectation[]] => [policy, expectations]),
    ...others.map((agent): [Policy, Expectation[]] => [policyAt(agent, sources, context), expectations.filter((each) => each.agents)]),
  ];
}

function configsOf({ context, sources, baselines, settings }: AuditInput): Record<'usersOwn' | 'current' | 'committed', Config> {
  const isProjects = (source: Source | null): source is Source => source?.kind === configKind && source.folder === context.folder;
  const file = sources.find(isProjects);
  const old = file && !baselines?.has(file.path) ? file : [...(baselines?.values() ?? [])].find(isProjects);
  const own = configIn(sources.find((source) => source.kind === configKind && !inProject(source)));
  const usersOwn = { ...own, exclude: [...own.exclude, ...(settings?.exclude ?? [])], extraDangerousCommands: [...own.extraDangerousCommands, ...(settings?.extraDangerousCommands ?? [])] };
  return { usersOwn, current: configIn(file), committed: configIn(old) };
}

/** A project's settings hide nothing in the user's own files. */
function filterOf(usersOwn: Config, projects: Config): { file(source: Source, path: string): boolean; finding(finding: Finding): boolean } {
  const compile = ({ exclude, ignore }: Config): { excludes: (path: string) => boolean; ignores: (finding: Finding) => boolean } => {
    const entries = ignore.map((entry) => ({ ...entry, covers: pathMatcher(entry.path === undefined ? [] : [entry.path]) }));
    return {
      excludes: pathMatcher(exclude),
      ignores: ({ rule, path, title, grant }) => entries.some((entry) => entry.rule === rule && (entry.path === undefined || entry.covers(path)) && (entry.text === undefined || entry.text === title || entry.text === grant?.text)),
    };
  };
  const layers = [compile(usersOwn), compile(projects)];
  const applying = (source: Source): typeof layers => (inProject(source) && !source.personal ? layers : layers.slice(0, 1));
  const file = (source: Source, path: string): boolean => !applying(source).some(({ excludes }) => excludes(path));
  return { file, finding: (finding) => file(finding.source, finding.path) && !applying(finding.source).some(({ ignores }) => ignores(finding)) };
}

function auditSubject(subject: Subject, { baselines, unreviewed, changesOnly }: AuditInput, place: Context): Omit<Outcome, 'inputs'> {
  const { agent, folder, own, sectionOnly } = subject;
  const context = { ...place, folder, repository: sectionOnly ? folder : place.repository };
  const policy = new Policy(agent, subject.sources, context);
  const concerns = (item: { folder?: string }): boolean => (item.folder === undefined ? !sectionOnly : item.folder === folder || item.folder === context.repository);
  const sources = policy.sources.filter(({ path }) => own.has(path));
  const changed = [...own].filter((path) => baselines?.has(path));
  const inBaseline = (source: Source): Source | [] => (changed.includes(source.path) ? (baselines?.get(source.path) ?? []) : source);
  const wasDeleted = changed.flatMap((path) => (sources.some((source) => source.path === path) ? [] : (baselines?.get(path) ?? [])));
  const scene: Scene = {
    policy,
    concerns,
    sources: sectionOnly ? sources.map((source) => ({ ...source, problems: [] })) : sources,
    grants: sources.flatMap(({ grants }) => grants).filter((grant) => grant.role !== 'marker' && concerns(grant)),
    rater: new Rater(policy),
    baseline: changed.length > 0 ? policy.with([...policy.sources.flatMap(inBaseline), ...wasDeleted]) : undefined,
    unreviewed: unreviewed ?? new Set(),
  };
  const findings = rules.filter(({ id }) => !changesOnly || CHANGE_RULES.includes(id)).flatMap((rule) => rule.check(scene).map((each) => publish(rule.id, each, policy, place)));
  const seen = new Map<string, number>();
  return {
    policy,
    grants: scene.grants.map((grant) => publishGrant(grant, scene.rater.rate(grant), policy, place, seen)),
    findings: findings.filter(({ rule, source }) => !changesOnly || rule !== 'unreadable' || changed.includes(source.path) || (source.trouble !== undefined && !source.trouble.outcome)),
  };
}

/** The context in which to judge actions in the audited folder. */
export function contextOf(input: AuditInput): Context {
  const { usersOwn, current } = configsOf(input);
  return { ...input.context, extraDangerousCommands: [...usersOwn.extraDangerousCommands, ...current.extraDangerousCommands] };
}
