// Finds what a user means to accept, by PATH:LINE or by an id, and says how to name a finding.
import { existsSync } from 'node:fs';
import { type Claim, claimsOf, idOf } from '../core/audit/claims.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import { type Place, below, resolve } from '../core/base/paths.ts';
import { clip, didYouMean, listSome } from '../core/base/wording.ts';
import { linesOf, locate, shownPath, whereOf } from '../core/model/located.ts';
import { type Audit, type Finding, isAboutFile, partsOf } from '../core/rules/results.ts';
import { findingOf } from '../core/rules/widened.ts';
import { UserError } from '../workspace/errors.ts';
import { readText } from '../workspace/text-file.ts';

export interface Candidates {
  scan: Audit;
  /** The findings whose lines are those of the files on disk. */
  onDisk: Finding[];
  staged: Finding[];
}

const PATH_AND_LINE = /^(.+):(\d+)$/s;

export function claimsNamed(name: string, from: string, candidates: Candidates): Claim[] {
  const { scan, onDisk, staged } = candidates;
  const { place } = scan;
  const [, written, line] = PATH_AND_LINE.exec(name) ?? [];
  const path = written === undefined ? undefined : resolve(written, { ...place, folder: from });

  const named =
    path === undefined ? withId(name, candidates) : atLine(path, Number(line), candidates);
  if (named.length === 0) throw new UserError(whyNone(name, path, candidates));

  // The other findings about the same grant go with it, or `scan` would fail next.
  const claims = named.flatMap((finding) => claimsOf(finding, place));
  const isSameGrant = (other: Claim): boolean =>
    claims.some((claim) => isAboutOneThing(claim, other));
  const all = [...onDisk, ...staged].flatMap((finding) => claimsOf(finding, place));
  return [...claims, ...all.filter(isSameGrant)];
}

/** An allow that took the place of a guard is the same allow. */
function isAboutOneThing(claim: Claim, other: Claim): boolean {
  if (claim.path !== other.path || claim.text !== other.text) return false;
  if (claim.removed !== undefined && other.removed === undefined) return true;
  return claim.fingerprint === other.fingerprint;
}

/** A finding about a whole file stands for one on the line of each of its grants. */
function inParts(findings: readonly Finding[], place: Place): Finding[] {
  return findings.flatMap((finding) =>
    finding.widening?.parts
      ? partsOf(finding).map((part) => findingOf(part, finding, place))
      : finding,
  );
}

function withId(id: string, { scan, onDisk, staged }: Candidates): Finding[] {
  const all = [...onDisk, ...staged];
  const parts = inParts(all, scan.place);
  const rated = scan.grants.find((each) => each.id === id);
  const isOfGrant = ({ grant, path }: Finding): boolean =>
    path === rated?.path && grant?.identity === rated.grant.identity;
  return [...[...all, ...parts].filter((each) => idOf(each) === id), ...parts.filter(isOfGrant)];
}

function atLine(path: string, line: number, { scan, onDisk }: Candidates): Finding[] {
  const { place } = scan;
  const inFile = onDisk.filter(({ source }) => below(source.path, path) === '');
  const isThere = (finding: Finding): boolean =>
    finding.line === line ||
    (finding.grant?.source === finding.source && locate(finding.grant, place).line === line);

  // The guards of a file that is deleted or broken all go at one spot.
  const lostFile = inFile.filter((each) => each.line === line && isLostFile(each));
  if (lostFile.length > 0) return lostFile;

  const found = inParts(inFile, place).filter(isThere);
  const subjects = [...groupBy(found, subjectOf).values()].flatMap(([first]) => first ?? []);
  if (subjects.length <= 1) return found;

  const choices = subjects.map((each) => `  ${idOf(each)}  ${clip(each.title, 120)}`);
  const where = subjects.map(whereOf)[0];
  throw new UserError([`${where} holds several findings. Name them by id:`, ...choices].join('\n'));
}

const isLostFile = (finding: Finding): boolean =>
  !isAboutFile(finding) && (finding.widening?.parts?.length ?? 0) > 1;

const subjectOf = ({ grant, title }: Finding): string => grant?.identity ?? title;

function whyNone(name: string, path: string | undefined, { scan, onDisk }: Candidates): string {
  const { sources, place } = scan;
  const file = sources.find((each) => below(each.path, path ?? resolve(name, place)) === '');
  if (path === undefined) {
    if (file) return `Name the line too, as ${name}:LINE.`;
    return `No finding in the project's files has the id ${name}. scan and diff list the ids with --format json.`;
  }

  if (file) {
    const others = inParts(onDisk, place).filter(({ source }) => source.path === file.path);
    const lines = unique(others.map(({ line }) => line)).sort((a, b) => a - b);
    const hint =
      lines.length > 0 ? ` That file has findings on line ${listSome(lines.map(String), 8)}.` : '';
    return `There is no finding at ${name}.${hint}`;
  }
  const written = name.replace(/:\d+$/, '');
  if (existsSync(path)) {
    return `${written} is not among the audited files that the team shares. For a file of your own, use revoke or review, or ignore in ~/.grantwatch/config.json.`;
  }
  const known = sources.map((each) => shownPath(each, place));
  return `${written} is not among the audited files.${didYouMean(written, known)}`;
}

/** Its PATH:LINE, where that would name it and nothing else. */
export function nameOf(finding: Finding, all: readonly Finding[]): string {
  const { source, line, widening } = finding;
  const grantsThere = source.grants.filter(
    ({ role, span }) => role !== 'marker' && linesOf(source).at(span.start).line === line,
  );
  const findingsThere = all.filter((other) => other.source === source && other.line === line);
  const sharesLine = grantsThere.length > 1 || unique(findingsThere.map(subjectOf)).length > 1;
  const isAsOnDisk = readText(source.path)?.text === source.text;
  return isAsOnDisk && !sharesLine && !widening?.wholeFile ? whereOf(finding) : idOf(finding);
}
