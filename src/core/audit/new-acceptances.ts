// What a reviewer is told of the entries that a change adds to `accepted`.
import { isAbout, termsIn } from '../agents/grantwatch/acceptance-setting.ts';
import { allowlistAmong } from '../agents/grantwatch/allowlist.ts';
import { configKind } from '../agents/grantwatch/index.ts';
import { unique } from '../base/collections.ts';
import { atLeast, worstFirst } from '../base/risk.ts';
import type { Steps } from '../base/steps.ts';
import { clip, count, listSome } from '../base/wording.ts';
import type { Widening } from '../drift/index.ts';
import type { Grant } from '../model/grant.ts';
import type { Source } from '../model/source.ts';
import { type Finding, publish } from '../rules/results.ts';
import { findingOf } from '../rules/widened.ts';
import { type Claim, claimsOf } from './claims.ts';
import { type AuditInput, baselineOf } from './input.ts';

/** Every finding of a scan of these sources, hidden ones too. */
export type Scanner = (sources: readonly Source[]) => Steps<Finding[]>;

/**
 * Says one thing once. An acceptance for a finding of this change is shown as that finding's
 * reason, and those for older findings are one finding together.
 */
export function* newAcceptances(
  entries: readonly Widening[],
  holder: Finding,
  ofChange: readonly Finding[],
  input: AuditInput,
  scan: Scanner,
): Steps<Finding[]> {
  const { context } = input;
  const isAmong = (findings: readonly Finding[]): ((entry: Widening) => boolean) => {
    const claims = findings.flatMap((finding) => claimsOf(finding, context));
    return ({ after }) => after !== undefined && claims.some(fitting(after));
  };

  const isOfChange = isAmong(
    ofChange.filter(({ rule }) => input.changesOnly || rule === 'widened'),
  );
  const unexplained = entries.filter((entry) => !isOfChange(entry));
  if (unexplained.length === 0) return [];

  const before = baselineOf(input);
  const old = unexplained.filter(isAmong(yield* scan(withFirstAllowlist(before, input))));
  const isSetUp = before.some(
    ({ kind, folder }) => kind === configKind && folder === context.folder,
  );
  const grouped = isSetUp && old.length === 1 ? [] : old;
  return [
    ...unexplained
      .filter((each) => !grouped.includes(each))
      .map((each) => findingOf(each, holder, context)),
    ...together(grouped, isSetUp, holder, input),
  ];
}

/** A server that a project's first allowlist leaves out was there before, although no finding. */
function withFirstAllowlist(before: Source[], { sources, context }: AuditInput): Source[] {
  const allowlist = allowlistAmong(sources, context.folder);
  if (!allowlist || allowlistAmong(before, context.folder)) return before;
  return [...before, allowlist];
}

/** Whether the entry is for the claim, and accepts no worse a risk than that has. */
function fitting({ node }: Grant): (claim: Claim) => boolean {
  const terms = termsIn(node);
  return (claim) => isAbout(terms, claim) && atLeast(claim.risk, terms.risk);
}

/** A project that had no settings loses nothing by starting from what it has. */
function together(
  parts: Widening[],
  isSetUp: boolean,
  { policy }: Finding,
  { context }: AuditInput,
): Finding[] {
  const [worst] = parts.sort(worstFirst);
  if (!worst) return [];

  const all = parts.flatMap(({ after }) => (after ? termsIn(after.node) : []));
  const named = all.map(({ text, risk }) => `${clip(text ?? '', 40)} (${risk})`);
  const reasons = listSome(unique(all.map(({ reason }) => reason)));
  const widening: Widening = {
    source: worst.source,
    span: worst.span,
    parts,
    risk: isSetUp ? worst.risk : 'low',
    detail: `scan no longer fails on ${listSome(named)}. The reason given: ${reasons}`,
    safer: 'work the list down; grantwatch scan --all shows it',
  };
  const title = `${count(parts.length, 'acceptance')} of what was there before`;
  return [publish('widened', { ...widening, widening, title }, policy, context)];
}
