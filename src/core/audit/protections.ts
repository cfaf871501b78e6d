// Holds each agent in use against the recorded protections.
import type { RecordedProtection } from '../agents/grantwatch/config.ts';
import { agents } from '../agents/index.ts';
import { isSameList } from '../base/collections.ts';
import type { Steps } from '../base/steps.ts';
import type { Agent, Context } from '../model/agent.ts';
import type { Grant } from '../model/grant.ts';
import { shownPath } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import type { Source } from '../model/source.ts';
import { isInUse } from '../model/subjects.ts';
import { groundOf, isProtectable, policiesOf } from '../protect/coverage.ts';
import { type Outcome, failureOf, isAboutGuards, noteOn } from '../protect/findings.ts';
import { guardsAtWork, isInDoubt, standingOf } from '../protect/standing.ts';
import { type Finding, type Holding, publish } from '../rules/results.ts';
import { type Configs, configsOf } from './configs.ts';
import { filterOf } from './filter.ts';
import type { AuditInput } from './input.ts';

interface Remembered {
  /** All that the outcomes rest on, to be compared by identity. */
  basis: unknown[];
  outcomes: Outcome[];
}

/** Keeps each agent's outcomes, so that a change to one file checks that agent alone. */
export class ProtectionCheck {
  private readonly remembered = new Map<Agent, Remembered>();

  /** The findings of an audit, with those about protections, and without what these say again. */
  *amend(
    findings: Finding[],
    input: AuditInput,
    configs: Configs,
    context: Context,
  ): Steps<{ findings: Finding[]; holdings: Holding[] }> {
    const protections = protectionsOf(input, configs);
    if (protections.length === 0) return { findings, holdings: [] };

    const sources = sourcesInView(input);
    const own: Finding[] = [];
    const holdings: Holding[] = [];
    const guards = new Set<Grant>();
    for (const agent of agents.filter(isProtectable)) {
      const policies = policiesOf(agent, sources, context).filter((each) => isInUse(each));
      const [policy] = policies;
      if (!policy) continue;

      const outcomes = yield* this.outcomesOf(policies, protections, input, context);
      const note = isWorthNoting(agent, input, findings) ? noteOn(outcomes, policy) : undefined;
      for (const observation of [...outcomes.map(failureOf), note]) {
        if (observation) own.push(publish('expectation-failed', observation, policy, context));
      }
      holdings.push(...outcomes.map((outcome) => holdingOf(outcome, agent)));
      const standings = outcomes.flatMap((outcome) => outcome.standings);
      for (const guard of standings.flatMap(guardsAtWork)) guards.add(guard);
    }
    const others = findings.filter((finding) => !isAboutGuards(finding, guards));
    return { findings: [...others, ...own], holdings };
  }

  private *outcomesOf(
    policies: readonly Policy[],
    protections: readonly RecordedProtection[],
    input: AuditInput,
    context: Context,
  ): Steps<Outcome[]> {
    const [{ agent }] = policies as [Policy];
    const basis = [input.context, ...protections, ...policies.flatMap(({ sources }) => sources)];
    const known = this.remembered.get(agent);
    if (known && isSameList(known.basis, basis)) return known.outcomes;

    const outcomes: Outcome[] = [];
    for (const protection of protections) {
      const outcome: Outcome = { protection, standings: [] };
      for (const policy of policies) {
        outcome.standings.push(yield* standingOf(groundOf(protection, policy, context), context));
      }
      outcomes.push(outcome);
    }
    this.remembered.set(agent, { basis, outcomes });
    return outcomes;
  }
}

function holdingOf({ protection: { name }, standings }: Outcome, { id: agent }: Agent): Holding {
  if (standings.some(({ failure }) => failure)) return { name, agent, held: 'no' };
  const needsGate = standings.some((each) => each.gaps.length > 0 || isInDoubt(each));
  return { name, agent, held: needsGate ? 'gate' : 'rules' };
}

/** In a diff they count as in the baseline, and are shown where they stand now. */
function protectionsOf({ changesOnly }: AuditInput, configs: Configs): RecordedProtection[] {
  const { usersOwn, current, committed } = configs;
  const whereItIsNow = (old: RecordedProtection): RecordedProtection => {
    const now = current.protections.find(({ name }) => name === old.name);
    return now && now !== old ? { ...old, source: now.source, span: now.span } : old;
  };
  const ofProject = changesOnly ? committed.protections.map(whereItIsNow) : current.protections;
  return [...ofProject, ...usersOwn.protections];
}

/** A change that widens nothing opens no gap. */
function isWorthNoting(agent: Agent, input: AuditInput, findings: readonly Finding[]): boolean {
  if (!input.changesOnly) return true;
  return findings.some(({ widening, source }) => widening && source.agent === agent);
}

/** Without the files of subfolders that `exclude` leaves out, such as examples and fixtures. */
export function sourcesInView(input: AuditInput): Source[] {
  const { sources, context, changesOnly } = input;
  const { usersOwn, current, committed } = configsOf(input);
  const filter = filterOf(usersOwn, changesOnly ? committed : current);
  const isNested = ({ folder }: Source): boolean =>
    folder !== undefined && folder !== context.folder;
  return sources.filter(
    (each) => !isNested(each) || filter.showsFile(each, shownPath(each, context)),
  );
}
