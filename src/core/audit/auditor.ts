// Sources in, findings out. The command line and the editor both show this one audit.
import { gather, groupBy } from '../base/collections.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { withoutMoves } from '../drift/moves.ts';
import type { Context } from '../model/agent.ts';
import { shownPath } from '../model/located.ts';
import type { Source } from '../model/source.ts';
import { subjectsOf } from '../model/subjects.ts';
import {
  type Audit,
  type Finding,
  type Holding,
  type RatedGrant,
  byImportance,
} from '../rules/results.ts';
import { sortOut, staleAmong } from './acceptances.ts';
import { checkAllowlist, checkExpectations } from './across-policies.ts';
import { type Configs, configsOf } from './configs.ts';
import { filterOf } from './filter.ts';
import type { AuditInput } from './input.ts';
import { PluginStandings } from './plugin-standing.ts';
import { weighFinding, weighGrant } from './plugin-weights.ts';
import { weighSettingsChanges } from './settings-changes.ts';
import { ProtectionCheck } from './protections.ts';
import { type Outcome, auditSubject } from './subject-audit.ts';
import { type SubjectInput, inputFor, isSameInput } from './subject-input.ts';

export type { AuditInput };

interface Remembered {
  input: SubjectInput;
  outcome: Outcome;
}

/** An audit before the settings hide anything. */
interface Found {
  configs: Configs;
  context: Context;
  outcomes: Outcome[];
  findings: Finding[];
  holdings: Holding[];
  standings: PluginStandings;
}

/** Keeps the outcome for each policy, so that a change to one file audits that policy alone. */
export class Auditor {
  private remembered = new Map<string, Remembered>();
  private aside?: Auditor;
  private readonly protections = new ProtectionCheck();

  /** How many policies the last audit could not take from the one before. */
  audited = 0;

  *steps(input: AuditInput): Steps<Audit> {
    const found = yield* this.finding(input);
    const findings = yield* weighSettingsChanges(found.findings, input, (sources) =>
      this.scanningAside({ context: input.context, settings: input.settings, sources }),
    );
    return yield* whatIsShown(input, { ...found, findings });
  }

  private *finding(input: AuditInput): Steps<Found> {
    const configs = configsOf(input);
    const extraDangerousCommands = dangerousCommandsOf(input, configs);
    const context = { ...input.context, extraDangerousCommands };

    const baselines = withoutMoves(input.sources, input.baselines, context.folder);
    const outcomes = yield* this.auditSubjects({ ...input, baselines }, extraDangerousCommands);
    const standings = new PluginStandings(input.sources, context);
    const findings = [
      ...outcomes.map((outcome) => outcome.findings),
      yield* checkExpectations(input, configs, outcomes, context),
      yield* checkAllowlist(input, outcomes, context),
    ];
    const weighed = findings.flat().flatMap((finding) => weighFinding(finding, standings));
    const amended = yield* this.protections.amend(weighed, input, configs, context);
    return { configs, context, outcomes, standings, ...amended };
  }

  /** Another auditor does it, so that this one keeps what it remembers. */
  private *scanningAside(input: AuditInput): Steps<Finding[]> {
    this.aside ??= new Auditor();
    return (yield* this.aside.finding(input)).findings;
  }

  private *auditSubjects(input: AuditInput, extraDangerousCommands: string[]): Steps<Outcome[]> {
    const remembered = new Map<string, Remembered>();
    this.audited = 0;
    for (const subject of subjectsOf(input.sources, deletedIn(input), input.context.folder)) {
      const own = inputFor(subject, input, extraDangerousCommands);
      const known = this.remembered.get(subject.id);
      if (known && isSameInput(known.input, own)) {
        remembered.set(subject.id, known);
      } else {
        remembered.set(subject.id, { input: own, outcome: yield* auditSubject(own) });
        this.audited++;
      }
      yield;
    }
    this.remembered = remembered;
    return [...remembered.values()].map(({ outcome }) => outcome);
  }
}

function dangerousCommandsOf({ changesOnly }: AuditInput, configs: Configs): string[] {
  const { usersOwn, committed, current } = configs;
  const counting = changesOnly ? [usersOwn, committed] : [usersOwn, committed, current];
  return counting.flatMap((config) => config.extraDangerousCommands);
}

function deletedIn({ sources, baselines }: AuditInput): Source[] {
  if (!baselines) return [];
  const present = new Set(sources.map(({ path }) => path));
  return [...baselines.values()]
    .filter((old) => old !== null)
    .filter((old) => !present.has(old.path));
}

/** The audit, without what the settings hide. */
function* whatIsShown(input: AuditInput, found: Found): Steps<Audit> {
  const { sources, changesOnly } = input;
  const { configs, context: place, outcomes, standings } = found;
  const { usersOwn, current, committed } = configs;
  // A change cannot hide itself: for drift, the project's settings count as in the baseline.
  const driftFilter = filterOf(usersOwn, committed);
  const filter = changesOnly ? driftFilter : filterOf(usersOwn, current);
  const isShown = (finding: Finding): boolean =>
    finding.rule === 'widened' ? driftFilter.showsFinding(finding) : filter.showsFinding(finding);

  const files = sources.filter(({ isFolder }) => !isFolder);
  const listed = new Set(
    yield* oneByOne(files, (file) =>
      filter.showsFile(file, shownPath(file, place)) ? [file] : [],
    ),
  );
  const byPolicy = groupBy(found.findings, ({ policy }) => policy).values();
  const shown = yield* oneByOne(byPolicy, (group) => group.filter(isShown));
  const { open, accepted } = sortOut(shown, input, configs);
  const granting = new Set([...listed].flatMap((file) => [file, ...file.launches]));
  // An acceptance is shown with its finding, and not a second time among the grants.
  const isListed = ({ source, grant }: RatedGrant): boolean =>
    granting.has(source) && grant.key !== 'accepted';
  const grants = yield* oneByOne(outcomes, (outcome) =>
    gather(outcome.grants.filter(isListed), (rated) => weighGrant(rated, standings)),
  );
  return {
    place,
    sources: [...listed],
    plugins: standings.labelsOf(listed),
    excluded: files.length - listed.size,
    grants,
    findings: open.sort(byImportance),
    accepted: accepted.sort(byImportance),
    stale: changesOnly ? [] : staleAmong(current.accepted, found.findings, input),
    protections: found.holdings,
  };
}
