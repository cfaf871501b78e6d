// Sources in, findings out. The command line and the editor both show this one audit.
import { type Steps, oneByOne } from '../base/steps.ts';
import { withoutMoves } from '../drift/moves.ts';
import type { Context } from '../model/agent.ts';
import { shownPath } from '../model/located.ts';
import type { Source } from '../model/source.ts';
import { subjectsOf } from '../model/subjects.ts';
import { type Audit, type Finding, byImportance } from '../rules/results.ts';
import { checkAllowlist, checkExpectations } from './across-policies.ts';
import { type Configs, configsOf } from './configs.ts';
import { filterOf } from './filter.ts';
import type { AuditInput } from './input.ts';
import { type Outcome, auditSubject } from './subject-audit.ts';
import { type SubjectInput, inputFor, isSameInput } from './subject-input.ts';

export type { AuditInput };

interface Remembered {
  input: SubjectInput;
  outcome: Outcome;
}

/** Keeps the outcome for each policy, so that a change to one file audits that policy alone. */
export class Auditor {
  private remembered = new Map<string, Remembered>();

  /** How many policies the last audit could not take from the one before. */
  audited = 0;

  *steps(input: AuditInput): Steps<Audit> {
    const configs = configsOf(input);
    const extraDangerousCommands = dangerousCommandsOf(input, configs);
    const context = { ...input.context, extraDangerousCommands };

    const baselines = withoutMoves(input.sources, input.baselines, context.folder);
    const outcomes = yield* this.auditSubjects({ ...input, baselines }, extraDangerousCommands);
    const findings = [
      ...outcomes.map((outcome) => outcome.findings),
      yield* checkExpectations(input, configs, outcomes, context),
      yield* checkAllowlist(input, outcomes, context),
    ];
    return yield* whatIsShown(input, configs, context, outcomes, findings);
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
function* whatIsShown(
  { sources, changesOnly }: AuditInput,
  { usersOwn, current, committed }: Configs,
  place: Context,
  outcomes: readonly Outcome[],
  findingGroups: readonly Finding[][],
): Steps<Audit> {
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
  const findings = yield* oneByOne(findingGroups, (group) => group.filter(isShown));
  const grants = yield* oneByOne(outcomes, (outcome) =>
    outcome.grants.filter(({ source }) => listed.has(source)),
  );
  return {
    place,
    sources: [...listed],
    excluded: files.length - listed.size,
    grants,
    findings: findings.sort(byImportance),
  };
}
