import { groupBy } from '../../base/collections.ts';
import { type Context, type Decide, byDefault, byGrant, depending } from '../../model/agent.ts';
import { type Grant, dangerOf } from '../../model/grant.ts';
import { strongestSwitches, withoutReplaced } from '../merging.ts';
import type { Permissions, Precedence } from './permissions.ts';
import {
  type ClientRule,
  type Rule,
  Rulebook,
  byEachCommand,
  disabledServer,
  strictestRule,
} from './rulebook.ts';

const UNSEEN = 'the defaults of the client, and approvals that it keeps elsewhere';

/** Of equally long prefixes, the deny wins. */
function longestRule(rules: readonly Rule[]): Rule | undefined {
  const most = Math.max(...rules.map(({ text }) => text.length));
  return strictestRule(rules.filter(({ text }) => text.length === most));
}

const WINNERS: Record<Precedence, (rules: readonly Rule[]) => Rule | undefined> = {
  strictest: strictestRule,
  longest: longestRule,
  first: (rules) => rules[0],
  last: (rules) => rules.at(-1),
  fallback: (rules) => rules.at(-1),
};

/** A disabled server refuses. Else a rule decides, else a switch that turns the prompts off. */
export function compile(
  all: readonly Grant<ClientRule>[],
  context: Context,
  permissions: Permissions | undefined,
): Decide {
  const grants = withoutReplaced(all, () => true);
  const rules = new Rulebook(grants, context);
  const promptsOff = [...strongestSwitches(grants).values()].find(
    (each) => dangerOf(each)?.safetyOff,
  );

  function precedenceOf({ key, owner }: Rule): Precedence {
    if (owner !== undefined) return 'last';
    return permissions?.lists.find((list) => list.key === key)?.wins ?? 'strictest';
  }

  /** Where lists that rank their rules differently disagree, the strictest wins. */
  function winnerAmong(found: readonly Rule[]): Rule | undefined {
    const groups = groupBy(found, precedenceOf);
    if (groups.size > 1) groups.delete('fallback');
    return strictestRule([...groups].flatMap(([wins, group]) => WINNERS[wins](group) ?? []));
  }

  /** The other allows that would win by themselves. */
  function alsoAllowing(winner: Rule, found: readonly Rule[]): Rule[] {
    const winsAlone = (allow: Rule): boolean =>
      winnerAmong(found.filter((other) => other === allow || other.effect !== 'allow')) === allow;
    return found.filter((rule) => rule !== winner && rule.effect === 'allow' && winsAlone(rule));
  }

  const decideOne: Decide = (action) => {
    const refusal = disabledServer(grants, action);
    if (refusal) return byGrant('deny', refusal);

    const found = rules.matching(action);
    const rule = winnerAmong(found);
    if (rule?.effect === 'allow') return byGrant('allow', rule, ...alsoAllowing(rule, found));
    if (rule) return byGrant(rule.effect, rule);
    if (promptsOff) return byGrant('allow', promptsOff);
    return depending(byDefault('ask', 'no rule approves it'), UNSEEN);
  };

  const provisos = ['its documentation being right, since this has not been measured'];
  if (permissions?.proviso) provisos.push(permissions.proviso);
  return (action) => {
    const decision = byEachCommand(action, decideOne);
    return action.kind === 'shell' ? depending(decision, ...provisos) : decision;
  };
}
