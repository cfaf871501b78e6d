// What the setting `accepted` does to the findings of an audit.
import {
  type Acceptance,
  describeMatter,
  isAbout,
} from '../agents/grantwatch/acceptance-setting.ts';
import { groupBy, unique } from '../base/collections.ts';
import type { Place } from '../base/paths.ts';
import { atLeast } from '../base/risk.ts';
import type { Widening } from '../drift/index.ts';
import { locate, shownPath } from '../model/located.ts';
import { type Source, belongsToProject } from '../model/source.ts';
import { type Finding, type StaleAcceptance, partsOf } from '../rules/results.ts';
import { findingOf, withParts } from '../rules/widened.ts';
import { mask } from '../secrets/mask.ts';
import { type Claim, claimOf, claimsOf, covers, labelOf } from './claims.ts';
import type { Configs } from './configs.ts';
import type { AuditInput } from './input.ts';

/** The acceptances of one version of the settings. */
class Ledger {
  private readonly byText: Map<string | undefined, Acceptance[]>;

  constructor(
    acceptances: readonly Acceptance[],
    private readonly place: Place,
  ) {
    this.byText = groupBy(acceptances, ({ text }) => text);
  }

  entryFor(claim: Claim): Acceptance | undefined {
    return this.byText.get(claim.text)?.find((entry) => covers(entry, claim));
  }

  /** The finding with the reason for which it is accepted, if all of it is. */
  withReason(finding: Finding): Finding | undefined {
    const reasons = claimsOf(finding, this.place).map((claim) => this.entryFor(claim)?.reason);
    if (reasons.includes(undefined)) return undefined;
    return { ...finding, acceptedBecause: mask(unique(reasons).join('; ')) };
  }
}

/** Parts the findings that still count from those that pass. Either kind may carry a reason. */
export function sortOut(
  findings: Finding[],
  input: AuditInput,
  { current, committed }: Configs,
): { open: Finding[]; accepted: Finding[] } {
  if (current.accepted.length === 0) return { open: findings, accepted: [] };
  const ledger = new Ledger(current.accepted, input.context);
  const reviewed = new Ledger(committed.accepted, input.context);

  /** A change cannot hide itself from its reviewer. */
  function passes(finding: Finding): boolean {
    if (input.staged) return true;
    if (finding.rule === 'widened') return false;
    if (!input.changesOnly) return true;
    const mayHideChange =
      finding.rule === 'unreadable' && input.baselines?.has(finding.source.path);
    return !mayHideChange && reviewed.withReason(finding) !== undefined;
  }

  const open: Finding[] = [];
  const accepted: Finding[] = [];
  for (const finding of findings.flatMap((each) => explained(each, ledger, input))) {
    (finding.acceptedBecause && passes(finding) ? accepted : open).push(finding);
  }
  return { open, accepted };
}

/** The team accepts nothing in one person's files, and no acceptance needs another. */
export function isAcceptable(finding: Finding): boolean {
  if (!belongsToProject(finding.source) || finding.rule === 'local-widens') return false;
  return !partsOf(finding).some(({ after }) => after?.key === 'accepted');
}

/** A finding about a whole file that is accepted in part falls into those parts and the rest. */
function explained(finding: Finding, ledger: Ledger, { context, staged }: AuditInput): Finding[] {
  if (!isAcceptable(finding)) return [finding];
  const whole = ledger.withReason(finding);
  if (whole) return [whole];

  const isAccepted = (part: Widening): boolean => Boolean(ledger.entryFor(claimOf(part, context)));
  const accepted = partsOf(finding).filter(isAccepted);
  if (accepted.length === 0) return [finding];

  const rest = partsOf(finding).filter((part) => !accepted.includes(part));
  // The file was reported once, for its worst grant, so its harmless ones stop no commit.
  const restCounts = !staged || rest.some(({ risk }) => atLeast(risk, 'medium'));
  return [
    ...accepted.flatMap((part) => ledger.withReason(findingOf(part, finding, context)) ?? []),
    ...(restCounts ? withParts(finding, rest, context) : []),
  ];
}

/** The entries that cover none of a scan's findings, hidden ones included. */
export function staleAmong(
  acceptances: readonly Acceptance[],
  findings: readonly Finding[],
  { sources, context }: Pick<AuditInput, 'sources' | 'context'>,
): StaleAcceptance[] {
  if (acceptances.length === 0) return [];
  const claims = groupBy(
    findings.filter(isAcceptable).flatMap((finding) => claimsOf(finding, context)),
    ({ text }) => text,
  );
  const files = new Map(sources.map((source) => [shownPath(source, context), source]));

  function stillMatches(entry: Acceptance): boolean {
    const same = (claims.get(entry.text) ?? []).filter((claim) => isAbout(entry, claim));
    if (same.some((claim) => covers(entry, claim))) return true;
    if (same.some(({ rule }) => entry.rules.includes(rule))) return false;

    const file = files.get(entry.path);
    const isUnseen = entry.rules.includes('widened') || mayBeMootHere(file, sources);
    return isUnseen && isAsAccepted(entry, file);
  }

  return acceptances
    .filter((entry) => !stillMatches(entry))
    .map((entry) => ({
      ...locate(entry, context),
      node: entry.node,
      about: mask(`${describeMatter(entry)} in ${entry.path}`),
    }));
}

/** One person's own guard can take a finding away that everyone else still has. */
const mayBeMootHere = (file: Source | undefined, sources: readonly Source[]): boolean =>
  sources.some(
    (other) => other.agent === file?.agent && other !== file && other.scope !== 'project',
  );

/** A committed widening is no finding any more, so the file has to tell whether it stands. */
function isAsAccepted({ text, removed }: Acceptance, file: Source | undefined): boolean {
  const labels = file?.grants.map(labelOf) ?? [];
  if (removed !== undefined && labels.includes(removed)) return false;
  return text === undefined || labels.includes(text);
}
