// Drift rates a change to our own settings by what it could hide. Here that is set against what
// the project really holds.
import { allowlistAmong, objection } from '../agents/grantwatch/allowlist.ts';
import { grantwatch } from '../agents/grantwatch/index.ts';
import type { Listing } from '../agents/grantwatch/listing.ts';
import { SETTINGS } from '../agents/grantwatch/settings.ts';
import { atLeast, worstFirst } from '../base/risk.ts';
import type { Steps } from '../base/steps.ts';
import { listSome } from '../base/wording.ts';
import type { Widening } from '../drift/index.ts';
import { pathMatcher } from '../matching/glob.ts';
import type { Grant } from '../model/grant.ts';
import { shownPath } from '../model/located.ts';
import { type Source, belongsToProject } from '../model/source.ts';
import { type Finding, partsOf } from '../rules/results.ts';
import { withParts } from '../rules/widened.ts';
import { findingMatcher } from './filter.ts';
import { type AuditInput, baselineOf } from './input.ts';
import { type Scanner, newAcceptances } from './new-acceptances.ts';

/** A folder that is named for holding files which no agent is started in. */
const SAMPLES =
  /(^|\/)_*(examples?|samples?|fixtures?|templates?|tests?|testdata|docs?|vendor)_*\//i;

const isOurChange = ({ rule, source }: Finding): boolean =>
  rule === 'widened' && source.agent === grantwatch;

export function* weighSettingsChanges(
  findings: Finding[],
  input: AuditInput,
  scan: Scanner,
): Steps<Finding[]> {
  const ours = findings.filter(isOurChange);
  if (ours.length === 0) return findings;
  const others = findings.filter((finding) => !isOurChange(finding));

  const { context } = input;
  const isAcceptance = ({ after }: Widening): boolean => after?.key === 'accepted';
  const hides = ({ after }: Widening): boolean =>
    after?.key === 'exclude' || after?.key === 'ignore';
  const needsScan = input.changesOnly && ours.flatMap(partsOf).some(hides);
  const present = needsScan ? [...others, ...(yield* scan(input.sources))] : others;

  const weighed = ours.flatMap((finding) => {
    const parts = partsOf(finding).filter(
      (part) => !isAcceptance(part) && !listsWhatRuns(part, input),
    );
    return withParts(
      finding,
      parts.map((part) => weigh(part, present, input)),
      context,
    );
  });

  // What a person has staged with `accept` stops no commit. The reviewer is told of it.
  const holder = ours.find((finding) => partsOf(finding).some(isAcceptance));
  if (!holder || input.staged) return [...others, ...weighed];
  const entries = ours.flatMap(partsOf).filter(isAcceptance);
  const news = yield* newAcceptances(entries, holder, [...others, ...weighed], input, scan);
  return [...others, ...weighed, ...news];
}

function weigh(part: Widening, present: readonly Finding[], input: AuditInput): Widening {
  const { after: entry, source } = part;
  // The settings of a subfolder count only in an audit of that folder.
  const applies = source.folder === undefined || source.folder === input.context.folder;
  if (entry?.role !== 'entry' || !applies) return part;

  const inReach = (other: Source): boolean => belongsToProject(other) || !belongsToProject(source);
  const findings = present.filter((finding) => inReach(finding.source));
  switch (entry.key) {
    case 'exclude': {
      const covers = pathMatcher([entry.value]);
      const files = input.sources.filter(inReach).map((file) => shownPath(file, input.context));
      const hidden = findings.filter(({ path }) => covers(path));
      return byWhatItHides(byWhatItLeavesOut(part, files.filter(covers)), hidden);
    }
    case 'ignore': {
      const ignore = SETTINGS.ignore.read(entry.node, source);
      const hidden = findings.filter(findingMatcher(ignore));
      // An entry with a text can hide no more than it does today.
      const isExact = ignore.text !== undefined && hidden.length > 0;
      return byWhatItHides(isExact ? { ...part, risk: 'low' } : part, hidden);
    }
    default:
      return part;
  }
}

function byWhatItLeavesOut(part: Widening, files: readonly string[]): Widening {
  const inUse = files.filter((path) => !SAMPLES.test(path));
  if (inUse.length === 0 || atLeast(part.risk, 'medium')) return part;
  const detail = `once this is committed, no change to ${listSome(inUse)} is reported`;
  return { ...part, risk: 'medium', detail };
}

function byWhatItHides(part: Widening, hidden: Finding[]): Widening {
  const [worst] = hidden.sort(worstFirst);
  if (!worst || !atLeast(worst.risk, part.risk)) return part;
  const detail = `${part.detail}; today that hides ${worst.title} in ${worst.path} (${worst.risk})`;
  return { ...part, risk: worst.risk, detail };
}

/** A first allowlist that names the servers which are there only tightens. */
function listsWhatRuns({ after: entry }: Widening, input: AuditInput): boolean {
  if (entry?.key !== 'allowlist' || entry.source.folder !== input.context.folder) return false;
  const before = baselineOf(input).filter(belongsToProject);
  if (allowlistAmong(before, input.context.folder)) return false;

  const listing = entry.node.plain() as unknown as Listing;
  if (listing.url_host?.startsWith('*')) return false;
  const runs = (grant: Grant): boolean =>
    grant.role === 'server' &&
    grant.server.words.length + grant.server.urls.length > 0 &&
    objection(grant.server, [listing]) === undefined;
  return before.some(({ grants }) => grants.some(runs));
}
