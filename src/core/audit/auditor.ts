// Sources in, findings out. The command line and the editor both show this one audit.
import { type Listing, allowlistAmong, listingsIn } from '../agents/grantwatch/allowlist.ts';
import { type Config, configIn } from '../agents/grantwatch/config.ts';
import { configKind } from '../agents/grantwatch/index.ts';
import { isSameList } from '../base/collections.ts';
import { type Steps, inStepsOrNot, oneByOne } from '../base/steps.ts';
import { type Baselines, withoutMoves } from '../drift/moves.ts';
import type { Context } from '../model/agent.ts';
import { shownPath } from '../model/located.ts';
import { Policy } from '../model/policy.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { type Source, inProject } from '../model/source.ts';
import { type Subject, subjectsOf } from '../model/subjects.ts';
import { failedExpectations, policiesToHold, stillStanding } from '../rules/expectation-failed.ts';
import { rules } from '../rules/index.ts';
import { unlistedServer } from '../rules/mcp-not-allowed.ts';
import {
  type Audit,
  type Finding,
  type RatedGrant,
  byImportance,
  publish,
  publishGrant,
} from '../rules/results.ts';
import type { Scene } from '../rules/rule.ts';
import { Rater } from '../witness/rating.ts';
import { filterOf } from './filter.ts';

export interface AuditInput {
  /** Its folder is the audited one. */
  context: Omit<Context, 'extraDangerousCommands'>;
  sources: readonly Source[];
  /** A path that is not in `sources` is deleted. */
  baselines?: Baselines;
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

  /** How many policies the last audit could not take from the one before. */
  audited = 0;

  *steps(input: AuditInput): Steps<Audit> {
    const { sources } = input;
    const baselines = withoutMoves(sources, input.baselines, input.context.folder);
    const { usersOwn, current, committed } = configsOf(input);
    const extraDangerousCommands = [
      usersOwn,
      committed,
      ...(input.changesOnly ? [] : [current]),
    ].flatMap((config) => config.extraDangerousCommands);
    const context = { ...input.context, extraDangerousCommands };
    const paths = new Set(sources.map(({ path }) => path));
    const deleted = [...(baselines?.values() ?? [])].flatMap((old) =>
      old && !paths.has(old.path) ? old : [],
    );

    const outcomes = new Map<string, Outcome>();
    this.audited = 0;
    for (const subject of subjectsOf(sources, deleted, context.folder)) {
      const inputs = [
        input.context,
        extraDangerousCommands.join('\n'),
        ...subject.sources,
        ...[...subject.own].flatMap((path) => [baselines?.get(path), input.unreviewed?.has(path)]),
      ];
      const known = this.outcomes.get(subject.id);
      const isSame = known !== undefined && isSameList(known.inputs, inputs);
      outcomes.set(
        subject.id,
        isSame
          ? known
          : { inputs, ...(yield* auditSubject(subject, { ...input, baselines }, context)) },
      );
      if (!isSame) this.audited++;
      yield;
    }
    this.outcomes = outcomes;

    // A change cannot hide itself: for drift, the project's settings count as they stand in the baseline.
    const [now, then] = [filterOf(usersOwn, current), filterOf(usersOwn, committed)];
    const shown = input.changesOnly ? then : now;
    const all = [...outcomes.values()];
    const expectations = [
      ...usersOwn.expect,
      ...(input.changesOnly
        ? committed.expect.map((old) => stillStanding(old, current))
        : current.expect),
    ];
    const failures = yield* oneByOne(
      policiesToHold(
        expectations,
        sources,
        context,
        all.map(({ policy }) => policy),
      ),
      ([policy, own]) =>
        failedExpectations(own, policy, context).map((each) =>
          publish('expectation-failed', each, policy, context),
        ),
    );
    const allowlist = input.changesOnly ? undefined : allowlistAmong(sources, context.folder);
    const allowed = input.allowed ?? (allowlist && listingsIn(allowlist));
    const unlisted = allowed
      ? yield* oneByOne(all, ({ grants, policy }) =>
          grants
            .flatMap((rated) => unlistedServer(rated, allowed))
            .map((each) => publish('mcp-not-allowed', each, policy, context)),
        )
      : [];
    const files = sources.filter(({ isFolder }) => !isFolder);
    const listed = new Set(
      yield* oneByOne(files, (source) =>
        shown.file(source, shownPath(source, context)) ? [source] : [],
      ),
    );
    const findings = yield* oneByOne(
      [...all.map((outcome) => outcome.findings), failures, unlisted],
      (own) =>
        own.filter((finding) => (finding.rule === 'widened' ? then : shown).finding(finding)),
    );
    return {
      place: context,
      sources: [...listed],
      excluded: files.length - listed.size,
      grants: yield* oneByOne(all, ({ grants }) =>
        grants.filter(({ source }) => listed.has(source)),
      ),
      findings: findings.sort(byImportance),
    };
  }
}

function configsOf({
  context,
  sources,
  baselines,
  settings,
}: AuditInput): Record<'usersOwn' | 'current' | 'committed', Config> {
  const isProjects = (source: Source | null): source is Source =>
    source?.kind === configKind && source.folder === context.folder;
  const file = sources.find(isProjects);
  const old =
    file && !baselines?.has(file.path) ? file : [...(baselines?.values() ?? [])].find(isProjects);
  const own = configIn(sources.find((source) => source.kind === configKind && !inProject(source)));
  const usersOwn = {
    ...own,
    exclude: [...own.exclude, ...(settings?.exclude ?? [])],
    extraDangerousCommands: [
      ...own.extraDangerousCommands,
      ...(settings?.extraDangerousCommands ?? []),
    ],
  };
  return { usersOwn, current: configIn(file), committed: configIn(old) };
}

function* auditSubject(
  subject: Subject,
  { baselines, unreviewed, changesOnly }: AuditInput,
  place: Context,
): Steps<Omit<Outcome, 'inputs'>> {
  const { agent, folder, own, sectionOnly } = subject;
  const context = { ...place, folder, repository: sectionOnly ? folder : place.repository };
  const policy = new Policy(agent, subject.sources, context);
  const concerns = (item: { folder?: string }): boolean =>
    item.folder === undefined
      ? !sectionOnly
      : item.folder === folder || item.folder === context.repository;
  const sources = policy.sources.filter(({ path }) => own.has(path));
  const changed = [...own].filter((path) => baselines?.has(path));
  const inBaseline = (source: Source): Source | [] =>
    changed.includes(source.path) ? (baselines?.get(source.path) ?? []) : source;
  const wasDeleted = changed.flatMap((path) =>
    sources.some((source) => source.path === path) ? [] : (baselines?.get(path) ?? []),
  );
  const scene: Scene = {
    policy,
    concerns,
    sources: sectionOnly ? sources.map((source) => ({ ...source, problems: [] })) : sources,
    grants: sources
      .flatMap(({ grants }) => grants)
      .filter((grant) => grant.role !== 'marker' && concerns(grant)),
    rater: new Rater(policy),
    baseline:
      changed.length > 0
        ? policy.with([...policy.sources.flatMap(inBaseline), ...wasDeleted])
        : undefined,
    unreviewed: unreviewed ?? new Set(),
  };
  const seen = new Map<string, number>();
  const grants = yield* oneByOne(scene.grants, (grant) =>
    publishGrant(grant, scene.rater.rate(grant), policy, place, seen),
  );
  let findings: Finding[] = [];
  for (const rule of rules.filter(({ id }) => !changesOnly || CHANGE_RULES.includes(id))) {
    findings = findings.concat(
      yield* oneByOne(yield* inStepsOrNot(rule.check(scene)), (each) =>
        publish(rule.id, each, policy, place),
      ),
    );
  }
  policy.rest();
  return {
    policy,
    grants,
    findings: findings.filter(
      ({ rule, source }) =>
        !changesOnly ||
        rule !== 'unreadable' ||
        changed.includes(source.path) ||
        (source.trouble !== undefined && !source.trouble.outcome),
    ),
  };
}

/** The context in which to judge actions in the audited folder. */
export function contextOf(input: AuditInput): Context {
  const { usersOwn, current } = configsOf(input);
  return {
    ...input.context,
    extraDangerousCommands: [...usersOwn.extraDangerousCommands, ...current.extraDangerousCommands],
  };
}
