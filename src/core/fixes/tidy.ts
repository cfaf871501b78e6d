import { describeAction } from '../model/action.ts';
import type { Decide } from '../model/agent.ts';
import { type Grant, type RuleGrant, isAllow, isExact, isGuardRule } from '../model/grant.ts';
import { type Policy, masksRules, weightOf } from '../model/policy.ts';
import { type Source, isDatabase } from '../model/source.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';
import { freshWord, samplesOf } from '../witness/candidates.ts';
import { isRevocable } from './revoke.ts';

export interface Clutter {
  grant: RuleGrant;
  reason: Masked;
  /** The allow that makes it needless. */
  cover?: Grant;
}

const LONG = 150;
const ONE_OFF: [RegExp, string][] = [
  [
    /^(do|done|then|else|elif|fi|for|while|until|esac|EOF|__NEW_LINE\w*)( |$)/,
    'a piece of a loop or condition',
  ],
  [
    /^git (commit|tag) .*(-m|--message)[ =]|^gh (pr|issue) (create|comment|edit) .*--(body|title)/s,
    'one message, word for word',
  ],
  [/\n/, 'a script of several lines'],
  [/^kill (-\w+ )?\d+( \d+)*$/, 'one process id'],
  [/^git .* (?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}( |$)/, 'one commit'],
];

/** The allow rules of a source that others cover, that can never match, or that were plainly for one occasion. */
export function clutterIn(source: Source, policy: Policy): Clutter[] {
  if (!policy.loads(source) || isDatabase(source)) return [];
  const prompting = policy.grants.filter((grant) => !masksRules(grant));
  const isOneAction = (grant: Grant): boolean =>
    isAllow(grant) && grant.targets.length === 1 && isExact(grant);
  const [withAll, withoutExact] = [prompting, prompting.filter((grant) => !isOneAction(grant))].map(
    (grants) => policy.agent.compile(grants, policy.context),
  ) as [Decide, Decide];
  // An agent that finds an exact rule looks no further, which hides the wider ones.
  const decide: Decide = (action) => ({
    ...withAll(action),
    because: [...withAll(action).because, ...withoutExact(action).because],
  });
  const word = freshWord(policy.grants);
  const found = new Map<RuleGrant, { reason: string; cover?: Grant }>();
  const allows = source.grants.filter(
    (grant): grant is RuleGrant => isAllow(grant) && isRevocable(grant),
  );
  for (const grant of allows) {
    const reason = grant.dead ? `never matches: ${grant.dead}` : oneOff(grant);
    if (reason) found.set(grant, { reason });
  }
  // Of two rules that cover each other, the first stays.
  for (const grant of allows.reverse().filter((each) => !found.has(each) && !each.inexact)) {
    const samples = samplesOf(grant, word, policy.context);
    const decisions = samples.map(decide);
    // A rule that the team shares is not covered by one that only this user has.
    const stays = (other: RuleGrant): boolean =>
      other !== grant &&
      !found.has(other) &&
      !other.node.get('matchCommandLine')?.value &&
      (other.source === source ||
        (source.scope === 'local' && weightOf(other.source) < weightOf(source)));
    const covering = decisions.map(({ verdict, because }) =>
      because
        .filter((other) => (verdict === 'allow' ? isAllow(other) : isGuardRule(other)))
        .find((other) => stays(other as RuleGrant)),
    );
    const [first] = covering;
    const isSimple = samples.every(
      (action) =>
        action.kind !== 'shell' || parseScript(describeAction(action)).commands.length === 1,
    );
    if (!first || !isSimple || !covering.every((other) => other?.effect === first.effect)) continue;
    found.set(
      grant,
      first.effect === 'allow'
        ? { reason: `covered by ${first.text}`, cover: first }
        : { reason: `never applies, because of ${first.effect} ${first.text}` },
    );
  }
  return [...found]
    .sort(([a], [b]) => a.span.start - b.span.start)
    .map(([grant, { reason, cover }]) => ({ grant, reason: mask(reason), cover }));
}

function oneOff({ targets }: RuleGrant): string | undefined {
  const shapes = targets.flatMap((target) => (target.kind === 'shell' ? [target.pieces] : []));
  const [command] = shapes.find((pieces) => pieces.length === 1) ?? [];
  if (command === undefined) return undefined;
  const isWhole = shapes.length === 1;
  if (isWhole && /^(for|while|until|if) /.test(command) && !parseScript(command).broken) {
    return 'one-off: one loop, word for word';
  }
  const kind =
    ONE_OFF.find(
      ([pattern], index) =>
        (isWhole || index === 0 || command.length > LONG) && pattern.test(command),
    )?.[1] ?? (command.length > LONG ? 'a long command, word for word' : undefined);
  return kind && `one-off: ${kind}`;
}
