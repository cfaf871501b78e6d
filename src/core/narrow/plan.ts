// Chooses the fewest narrow rules that go on allowing what some broad grants were needed for.
import { unique } from '../base/collections.ts';
import { onceEach } from '../base/memo.ts';
import type { Steps } from '../base/steps.ts';
import type { Addition } from '../formats/tree.ts';
import { type Action, describeAction } from '../model/action.ts';
import { type Decide, forRating, looseness } from '../model/agent.ts';
import { type Grant, type RuleGrant, isAllow } from '../model/grant.ts';
import { type Policy, masksRules } from '../model/policy.ts';
import { type Source, grantsFor } from '../model/source.ts';
import type { Entry, Pattern, RuleWriter } from '../model/writer.ts';
import type { Masked } from '../secrets/mask.ts';
import { exceptionFor } from './exceptions.ts';
import { HABIT, type Need } from './needs.ts';
import { patternsFor } from './patterns.ts';
import { type NarrowRule, Trials } from './trial.ts';

/** What becomes of one grant. With no entries, and unless it stays, it simply goes. */
export interface Narrowing {
  grant: Grant;
  /** It stays as it is written, and only gains guards. */
  stays: boolean;
  entries: Entry[];
  guards: Addition[];
  /** The new rules, as reports show them. */
  allowTexts: Masked[];
  guardTexts: Masked[];
  /** The needs that it served, and for which the agent has no rule that is safe. */
  unserved: Action[];
  /** Some of those would have been served, if the agent could say a guard. */
  lacksGuards: boolean;
}

/** More new rules than this in one file are not read by anyone. The least used are left out. */
const MOST_RULES = 70;
/** In words. */
const SHORT_COMMAND = 4;

interface Choice {
  grant: RuleGrant;
  rule: NarrowRule;
  uses: number;
}

/** A need, with the grants that serve it today, the most specific first. */
interface Served extends Need {
  by: RuleGrant[];
  /** How far they let it go. */
  looseness: number;
}

/** The grants among which some are narrowed, and which decide what is needed. */
export type Ground = Pick<Policy, 'agent' | 'context' | 'grants'>;

/** A shared file must not lean on an allow that only this user has, nor on the mode of the day. */
export function groundOf({ agent, context, grants }: Policy, source: Source): Ground {
  const others = grants.filter((grant) => grant.source !== source && !isAllow(grant));
  const counting = [...others, ...grantsFor(agent, source)].filter((grant) => !masksRules(grant));
  return { agent, context, grants: counting };
}

/** The grants are of one source, whose other rules stay. The needs come most used first. */
export function* narrowings(
  ground: Ground,
  grants: readonly RuleGrant[],
  needs: readonly Need[],
  writer: RuleWriter,
): Steps<Narrowing[]> {
  const planner = new Planner({ ...ground, context: forRating(ground.context) }, grants, writer);
  const served: Served[] = [];
  for (const need of needs) {
    served.push(...planner.servedToday(need));
    yield;
  }

  // A first allow can make an agent refuse what it ran by default, so all are looked at again.
  for (const need of [...served, ...served]) {
    planner.serve(need);
    yield;
  }
  planner.keepMostUsed(served);
  return grants.map((grant) => planner.narrowingOf(grant, served));
}

class Planner {
  private choices: Choice[] = [];
  private readonly trials: Map<RuleGrant, Trials>;
  /** What the new rules are added to. */
  private readonly staying: Grant[];
  private readonly before: Decide;
  private after: Decide;
  private readonly patternsFor = onceEach((need: Need) => patternsFor(need, this.ground.context));

  constructor(
    private readonly ground: Ground,
    private readonly grants: readonly RuleGrant[],
    private readonly writer: RuleWriter,
  ) {
    const { agent, context } = ground;
    const going = new Set<Grant>(grants);
    this.staying = ground.grants.filter((grant) => !going.has(grant));
    this.before = agent.compile(ground.grants, context);
    this.after = onceEach(agent.compile(this.staying, context));
    this.trials = new Map(grants.map((grant) => [grant, new Trials(grant, writer, context)]));
  }

  servedToday(need: Need): Served[] {
    const decision = this.before(need.action);
    if (decision.verdict !== 'allow') return [];
    const by = this.grants.filter((grant) => decision.because.includes(grant));
    by.sort((a, b) => b.text.length - a.text.length);
    return by.length > 0 ? [{ ...need, by, looseness: looseness(decision) }] : [];
  }

  serve(need: Served): void {
    if (isServedBy(this.after, need) && !this.holdsUpLine(need)) return;
    for (const pattern of this.patternsFor(need)) {
      for (const grant of need.by) {
        const rule = this.trials.get(grant)?.ruleFor(pattern);
        const isNew = !this.choices.some((choice) => choice.rule === rule);
        if (!rule || !isNew || !isServedBy(rule.decide, need)) continue;
        this.choose([...this.choices, { grant, rule, uses: 0 }]);
        return;
      }
    }
  }

  keepMostUsed(needs: readonly Served[]): void {
    for (const { action, uses } of needs) {
      const causes = this.after(action).because.map(({ identity }) => identity);
      const choice = this.choices.find(({ rule }) => causes.includes(rule.allow.identity));
      if (choice) choice.uses += uses;
    }
    const worthKeeping = this.choices.filter((choice) => !isOneOff(choice));
    this.choose(worthKeeping.sort((a, b) => b.uses - a.uses).slice(0, MOST_RULES));
  }

  narrowingOf(grant: RuleGrant, needs: readonly Served[]): Narrowing {
    const rules = this.choices
      .filter((choice) => choice.grant === grant)
      .map(({ rule }) => rule)
      .sort((a, b) => (a.allow.text < b.allow.text ? -1 : 1));
    const stays = rules.some((rule) => this.trials.get(grant)?.isWholeGrant(rule));
    const written = stays ? [] : rules;
    const lost = needs.filter((need) => need.by[0] === grant && !isServedBy(this.after, need));

    const patterns = written.map(({ pattern }) => pattern);

    return {
      grant,
      stays,
      entries: this.writer.replacement?.(patterns, grant) ?? this.writer.allows(patterns, grant),
      allowTexts: written.map(({ allow }) => allow.text),
      guards: rules.flatMap(({ guards }) => guards),
      guardTexts: unique(rules.flatMap(({ guardRules }) => guardRules.map(({ text }) => text))),
      unserved: lost.map(({ action }) => action),
      lacksGuards: lost
        .flatMap((need) => this.patternsFor(need))
        .some((pattern) => this.lacksGuards(pattern, grant)),
    };
  }

  /** An agent may run a command by default where it stands alone, and not within a longer line. */
  private holdsUpLine({ action, lines = [] }: Served): boolean {
    if (this.after(action).because.length > 0) return false;
    return lines.some((line) => {
      const { verdict, part } = this.after(line);
      const isCause = verdict !== 'allow' && part === describeAction(action);
      return isCause && this.before(line).verdict === 'allow';
    });
  }

  private lacksGuards(pattern: Pattern, grant: RuleGrant): boolean {
    const exception = exceptionFor(pattern);
    return exception !== undefined && this.writer.guards(exception, grant).length === 0;
  }

  private choose(choices: Choice[]): void {
    const { agent, context } = this.ground;
    // As rules of the real file, they belong to its lists, which may replace those of other files.
    const added = choices.flatMap(({ grant: { source }, rule }) =>
      [rule.allow, ...rule.guardRules].map((each) => ({ ...each, source })),
    );
    this.choices = choices;
    this.after = onceEach(agent.compile([...this.staying, ...added], context));
  }
}

/** A long command that was seldom run says more about one occasion than about the work. */
const isOneOff = ({ rule: { pattern }, uses }: Choice): boolean =>
  pattern.kind === 'shell' && pattern.words.length > SHORT_COMMAND && uses < HABIT;

const isServedBy = (decide: Decide, need: Served): boolean =>
  looseness(decide(need.action)) >= need.looseness;

/** A setting has no narrower form. */
export const removal = (grant: Grant): Narrowing => ({
  grant,
  stays: false,
  entries: [],
  guards: [],
  allowTexts: [],
  guardTexts: [],
  unserved: [],
  lacksGuards: false,
});
