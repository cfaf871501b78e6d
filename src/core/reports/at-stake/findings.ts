// Sorts findings into the groups, by their rule and by what their grant lets through.
import { append } from '../../base/collections.ts';
import { type Risk, atLeast, worse, worstFirst } from '../../base/risk.ts';
import type { Steps } from '../../base/steps.ts';
import { type Category, type RuleGrant, isAllow } from '../../model/grant.ts';
import type { Policy } from '../../model/policy.ts';
import type { RuleId } from '../../model/rule-ids.ts';
import type { Finding, Problem } from '../../rules/results.ts';
import { type Candidate, candidatesOf } from '../../witness/candidates.ts';
import { freshWord } from '../../witness/samples.ts';
import { groupOfAction } from './actions.ts';
import { GROUP_IDS, type GroupId } from './groups.ts';

export interface AtStake {
  id: GroupId;
  /** That of its worst problem. */
  risk: Risk;
  /** Worst first. */
  problems: Problem[];
}

export interface Sorted {
  /** What got wider, then the worst first. */
  groups: AtStake[];
  /** Low risks that have not changed. */
  minor: Problem[];
  unaudited: Problem[];
}

const OF_RULE: Record<RuleId, GroupId | 'by what it allows'> = {
  widened: 'wider',
  'local-widens': 'wider',
  'safety-off': 'safety',
  unrestricted: 'by what it allows',
  'dangerous-grant': 'by what it allows',
  'secret-in-config': 'secrets',
  'runs-command': 'tools',
  'mcp-not-allowed': 'tools',
  'mcp-insecure': 'tools',
  'mcp-unpinned': 'tools',
  unreadable: 'broken',
  'expectation-failed': 'broken',
  'ineffective-rule': 'broken',
  'not-audited': 'other',
};

/** For a grant that no action speaks for. Any other kind loosens a check. */
const OF_CATEGORY: Partial<Record<Category, GroupId>> = { mcp: 'tools', hook: 'tools' };

/** An audit keeps the findings of each policy that has not changed. */
const knownGroups = new WeakMap<Finding, GroupId>();

export function groupOf(finding: Finding): GroupId {
  const group = knownGroups.get(finding) ?? findGroup(finding);
  knownGroups.set(finding, group);
  return group;
}

function findGroup(finding: Finding): GroupId {
  const { rule, grant, witness, policy } = finding;
  const ofRule = OF_RULE[rule];
  if (ofRule !== 'by what it allows') return ofRule;
  if (rule === 'unrestricted' && grant?.category === 'terminal') return 'code';

  const worst = grant && isAllow(grant) ? worstAllowedBy(grant, policy) : undefined;
  if (worst?.anyCode) return 'code';

  const action = witness ?? worst?.action;
  if (action) return groupOfAction(action, policy.context);
  return (grant && OF_CATEGORY[grant.category]) ?? 'safety';
}

/** With the word that rated the policy's rules, their candidates are at hand. */
const words = new WeakMap<Policy, string>();

/** A rule that its agent does not obey is taken at its word. */
function worstAllowedBy(grant: RuleGrant, policy: Policy): Candidate | undefined {
  const word = words.get(policy) ?? freshWord(policy.grants);
  words.set(policy, word);
  const candidates = candidatesOf(grant, word, policy.context);
  const harmful = candidates.filter(({ risk }) => atLeast(risk, 'medium'));
  return harmful.find(({ action }) => policy.decide(action).verdict === 'allow') ?? harmful[0];
}

export function* sortByStake(problems: readonly Problem[]): Steps<Sorted> {
  const byGroup = new Map<GroupId, Problem[]>();
  const minor: Problem[] = [];
  const unaudited: Problem[] = [];
  for (const problem of problems.flatMap(changeAndHarm)) {
    const [lead] = problem;
    if (lead.rule === 'not-audited') unaudited.push(problem);
    else if (lead.rule !== 'widened' && !atLeast(lead.risk, 'medium')) minor.push(problem);
    else append(byGroup, groupOf(lead), problem);
    yield;
  }

  const groups = GROUP_IDS.flatMap((id): AtStake | [] => {
    const own = byGroup.get(id)?.sort(([a], [b]) => worstFirst(a, b));
    return own ? { id, risk: own.map(([{ risk }]) => risk).reduce(worse), problems: own } : [];
  });
  groups.sort((a, b) => latenessOf(a) - latenessOf(b) || worstFirst(a, b));
  return { groups, minor, unaudited };
}

/** A change leads. A file that only lacks a review may be years old, and its harms come first. */
function latenessOf({ id, problems }: AtStake): number {
  if (id !== 'wider') return 0;
  return problems.some(([{ rule }]) => rule === 'widened') ? -1 : 1;
}

/**
 * A grant that is new and harmful is a change, and counts in the group of its harm too. Otherwise
 * fixing that whole group would leave the harm in place.
 */
function changeAndHarm(problem: Problem): Problem[] {
  const [change, harm, ...rest] = problem;
  const isBoth = change.rule === 'widened' && harm?.rule !== 'widened';
  if (!harm || !isBoth || OF_RULE[harm.rule] === 'wider') return [problem];
  return atLeast(harm.risk, 'medium') ? [[change], [harm, ...rest]] : [problem];
}
