import { describeAction } from '../../model/action.ts';
import type { RuleGrant } from '../../model/grant.ts';
import { samplesOf } from '../../witness/samples.ts';
import type { Scene } from '../rule.ts';
import type { Remark } from './remark.ts';

/** A pattern that backtracks for so long that we stop it. */
export function cutOff(grant: RuleGrant, { policy, rater }: Scene): Remark | undefined {
  const { test } = grant;
  if (!test || test.repeats < 4) return undefined;

  const samples = samplesOf(grant, rater.word(), policy.context)
    .slice(0, 3)
    .map((action) => ('path' in action ? action.path : describeAction(action)));
  // A long run and then a mismatch is what makes such a pattern blow up.
  for (const text of longRuns(samples)) {
    test.test(`${text}\0\n`);
    test.test(`"command":"${text}\0\n`);
  }
  if (!test.cutOff) return undefined;

  return {
    risk: 'medium',
    detail:
      'this pattern can backtrack without end, so Grantwatch cut it off and cannot tell what it matches; it can hang the agent too',
    safer: 'write it with no repetition inside a repetition',
  };
}

/** Runs of what a pattern may repeat, alone and after each of its samples. */
function longRuns(samples: readonly string[]): string[] {
  const runs = ['a', ' ', 'a ', '1', 'a/'].map((unit) => unit.repeat(60));
  const afterSamples = samples.flatMap((sample) => {
    const lastCharacter = sample.slice(-1);
    const lastWord = sample.slice(sample.lastIndexOf(' '));
    return [lastCharacter.repeat(60), lastWord.repeat(40), ...runs].map((run) => sample + run);
  });
  return [...runs, ...afterSamples];
}
