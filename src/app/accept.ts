// Records that a person has accepted a finding, and why, in the project's settings.
import type { Terms } from '../core/agents/grantwatch/acceptance-setting.ts';
import { configIn } from '../core/agents/grantwatch/config.ts';
import { isAcceptable } from '../core/audit/acceptances.ts';
import type { Claim } from '../core/audit/claims.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import { withAcceptances } from '../core/fixes/accepting.ts';
import type { Audit, Finding } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { readAndWrite } from '../workspace/atomic-write.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { Revisions } from '../workspace/revisions.ts';
import { prepareWrite } from '../workspace/write-fix.ts';
import { diff } from './diff.ts';
import { type Candidates, claimsNamed } from './find-finding.ts';
import { scanWithoutGit } from './scan.ts';
import { configToChange } from './team-project.ts';

export interface AcceptOptions {
  reason: string;
  /** The folder that a PATH is relative to. */
  from: string;
}

/** All of them or none. `project` is from `openTeamProject`. */
export async function accept(
  project: Project,
  names: readonly string[],
  { reason, from }: AcceptOptions,
): Promise<Terms[]> {
  if (reason.trim() === '') throw new UserError('--reason needs some words for the reviewer.');
  configToChange(project);

  const candidates = await candidatesIn(project);
  const claims = names.flatMap((name) => claimsNamed(name, from, candidates));
  const terms = termsFor(claims, reason);
  // An entry for the same grant at an older, lower risk has had its day.
  const isSuperseded = (old: Terms): boolean =>
    terms.some(
      ({ path, text, removed }) =>
        old.path === path && old.text === text && old.removed === removed,
    );
  record(project, terms, candidates.scan, isSuperseded);
  return terms;
}

/** What `scan`, the commit hook or the review of this branch would report. */
async function candidatesIn(project: Project): Promise<Candidates> {
  const scan = scanWithoutGit(project);
  if (!project.repository) return { scan, onDisk: findingsOf(scan), staged: [] };

  const changeSince = async (base: string | undefined, staged = false): Promise<Finding[]> =>
    findingsOf((await diff(project, { base, staged, withOwnFiles: false })).audit);
  const fork = await new Revisions(project.root).forkFromDefaultBranch();
  const ofBranch = fork === undefined ? [] : await changeSince(fork);
  return {
    scan,
    onDisk: [...findingsOf(scan), ...(await changeSince(undefined)), ...ofBranch],
    staged: await changeSince(undefined, true),
  };
}

/** An accepted one can be accepted again, for a better reason. */
const findingsOf = ({ findings, accepted }: Audit): Finding[] =>
  [...findings, ...accepted].filter(isAcceptable);

/** One entry for each grant and risk. */
export function termsFor(claims: readonly Claim[], reason: string): Terms[] {
  const keyOf = (claim: Claim): string =>
    JSON.stringify([claim.path, claim.text, claim.removed, claim.fingerprint, claim.risk]);
  const oneLine = mask(reason.trim().replace(/\s+/g, ' '));

  return [...groupBy(claims, keyOf).values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { rule, ...matter } = first;
    return {
      ...matter,
      rules: unique([rule, ...others.map((each) => each.rule)]),
      reason: oneLine,
    };
  });
}

/** Writes the entries, and takes out the stale ones that `mayGo`. Returns how many went. */
export function record(
  project: Project,
  terms: readonly Terms[],
  scan: Audit,
  mayGo: (stale: Terms) => boolean,
): number {
  const read = configIn(scan.stale[0]?.source).accepted;
  const doomed = read
    .filter((entry) => mayGo(entry) && scan.stale.some(({ node }) => node === entry.node))
    .map(({ node }) => JSON.stringify(node.plain()));

  return readAndWrite(() => {
    const config = configToChange(project);
    const stale = configIn(config)
      .accepted.map(({ node }) => node)
      .filter((node) => doomed.includes(JSON.stringify(node.plain())));

    const { text, problems } = withAcceptances(config, terms, stale);
    if (problems[0]) throw new UserError(`That cannot be recorded: ${problems[0].message}.`);
    if (text !== config.text) prepareWrite({ source: config, text })();
    return stale.length;
  });
}
