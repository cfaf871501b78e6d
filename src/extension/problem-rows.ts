// The rows of the Audit view that each tell of a problem, and the plain lists of them.
import { once } from '../core/base/memo.ts';
import { lowerFirst } from '../core/base/wording.ts';
import type { Grant } from '../core/model/grant.ts';
import { describePlugin } from '../core/model/plugin.ts';
import type { RuleId } from '../core/model/rule-ids.ts';
import { groupOf } from '../core/reports/at-stake/findings.ts';
import { type Repeat, repeatsOf } from '../core/rules/repeats.ts';
import {
  type Finding,
  type Problem,
  type RatedGrant,
  type StaleAcceptance,
  isAboutFile,
} from '../core/rules/results.ts';
import { nameAction } from '../core/witness/phrases.ts';
import type { Audits } from './audits.ts';
import { type Row, withPending, worstOf } from './row.ts';

/** Their detail starts with a long action, so the grant's own reason is quicker to read. */
const SAID_BY_RATING: readonly RuleId[] = ['dangerous-grant', 'unrestricted'];

function statesOf(problem: Problem): string[] {
  const [lead] = problem;
  if (lead.rule === 'local-widens') return ['not reviewed'];
  if (isAboutFile(lead)) return ['new file'];
  return problem.some(({ widening }) => widening) ? ['widened'] : [];
}

const staleRow = (entry: StaleAcceptance, index: number): Row => ({
  id: `stale ${index}`,
  label: entry.about,
  description: 'matches nothing',
  icon: 'question',
  risk: 'safe',
  hover: [entry.about, 'This acceptance no longer matches a finding, and can be deleted.'],
  spot: entry,
  grants: [],
});

export class ProblemRows {
  constructor(
    private readonly audits: Audits,
    private readonly ratings: ReadonlyMap<Grant, RatedGrant>,
  ) {}

  minorNotes(problems: readonly Problem[]): Row[] {
    const minor = repeatsOf(problems);
    return minor.length > 0 ? [this.group('minor', 'Minor notes', 'note', minor)] : [];
  }

  notAudited(problems: readonly Problem[]): Row[] {
    const places = repeatsOf(problems);
    return places.length > 0 ? [this.group('unaudited', 'Not audited', 'eye-closed', places)] : [];
  }

  accepted(): Row[] {
    const { accepted, stale } = this.audits;
    if (accepted.length + stale.length === 0) return [];

    const rows = (): Row[] => [
      ...stale.map(staleRow),
      ...this.rows('accepted', repeatsOf(accepted)),
    ];
    const unmatched = stale.length > 0 ? ` · ${stale.length} unmatched` : '';
    return [
      {
        id: 'accepted',
        label: 'Accepted',
        icon: 'pass',
        description: `${accepted.length}${unmatched}`,
        risk: 'safe',
        children: once(rows),
        grants: [],
      },
    ];
  }

  group(id: string, label: string, icon: string, repeats: Repeat[]): Row {
    const problems = repeats.flat();
    return {
      id,
      label,
      icon,
      children: once(() => this.rows(id, repeats)),
      description: String(repeats.length),
      risk: worstOf(problems.map(([lead]) => lead)),
      grants: problems.flatMap((problem) => this.grantsOf(problem)),
    };
  }

  rows(groupId: string, repeats: Repeat[]): Row[] {
    return repeats.map((repeat, index) => this.repeatRow(`${groupId} ${index}`, repeat));
  }

  /** A problem in several places is one row, which opens to a row for each. */
  private repeatRow(position: string, repeat: Repeat): Row {
    const [first] = repeat;
    if (repeat.length === 1) return withPending(this.row(position, first), this.audits.machine);

    const [{ title, risk, rule, detail }] = first;
    const placeRow = (problem: Problem, index: number): Row => {
      const row = this.row(`${position} ${index}`, problem);
      const [lead] = problem;
      const agent = (lead.grant?.guest ?? lead.source.agent).name;
      const place = {
        ...row,
        label: this.whereOf(lead),
        description: lead.title === title ? agent : `${agent} · ${lead.title}`,
      };
      return withPending(place, this.audits.machine);
    };
    return {
      id: `${position} ${title}`,
      label: title,
      description: [...statesOf(first), `${repeat.length} places`, this.reasonOf(first)].join(
        ' · ',
      ),
      risk,
      hover: [title, `${risk} · ${rule}: ${detail}`],
      children: once(() => repeat.map(placeRow)),
      grants: repeat.flatMap((problem) => this.grantsOf(problem)),
    };
  }

  private reasonOf(problem: Problem): string {
    const [lead] = problem;
    const [rated] = this.grantsOf(problem);
    if (!rated || !SAID_BY_RATING.includes(lead.rule)) return lead.detail;
    // The title of that group is the reason already, so each row gives its proof.
    if (lead.witness && groupOf(lead) === 'code') return `such as ${nameAction(lead.witness)}`;
    return lowerFirst(rated.reason);
  }

  private whereOf(lead: Finding): string {
    const file = this.audits.labelOf(lead);
    return isAboutFile(lead) ? file : `${file}:${lead.line}`;
  }

  private row(position: string, problem: Problem): Row {
    const [lead] = problem;
    const where = this.whereOf(lead);
    const hover: string[] = [lead.title];
    for (const { rule, risk, detail } of problem) hover.push(`${risk} · ${rule}: ${detail}`);
    if (lead.plugin) hover.push(`In the ${describePlugin(lead.plugin)}`);
    if (lead.acceptedBecause) hover.push(`Accepted: ${lead.acceptedBecause}`);
    if (lead.safer) hover.push(`Safer: ${lead.safer}`);
    hover.push(`${(lead.grant?.guest ?? lead.source.agent).name} · ${where}`);

    const notes = [statesOf(problem), this.reasonOf(problem), lead.plugin?.name ?? [], where];
    return {
      id: `${position} ${lead.title}`,
      label: lead.title,
      description: notes.flat().join(' · '),
      risk: lead.risk,
      hover,
      problem,
      grants: this.grantsOf(problem),
    };
  }

  private grantsOf([{ grant }]: Problem): RatedGrant[] {
    const rated = grant && this.ratings.get(grant);
    return rated ? [rated] : [];
  }
}
