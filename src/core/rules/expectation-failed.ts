import { describeAction } from '../action.ts';
import type { Expectation } from '../config.ts';
import { verdictInWords } from '../explain.ts';
import { assess } from '../hazards/assess.ts';
import { type Place, below } from '../paths.ts';
import type { Policy } from '../policy.ts';
import { locate, whereOf } from '../results.ts';
import type { Observation } from './rule.ts';

/**
 * Holds one policy against the `expect` entries. It is no ordinary rule, since the entries belong to no agent.
 * In a subfolder only an unwanted allow counts: a package need not repeat the guards of the root.
 */
export function failedExpectations(expectations: readonly Expectation[], policy: Policy, place: Place): Observation[] {
  const { agent, context } = policy;
  const subfolder = below(place.folder, context.folder);
  return expectations.flatMap(({ action, verdicts, agents, reason, source, span }) => {
    if (!agent.actions.includes(action.kind) || agents?.includes(agent.id) === false) return [];
    const { verdict, sandboxed = false, because: [cause], builtIn } = policy.decide(action);
    if (verdicts.includes(verdict) || (subfolder && verdict !== 'allow')) return [];
    const why = cause ? `${cause.text} at ${whereOf(locate(cause, place))}` : (builtIn ?? 'a built-in default');
    return {
      source,
      span,
      risk: verdict === 'allow' && !sandboxed && assess(action, context).risk === 'high' ? 'high' : 'medium',
      title: `${describeAction(action)} in ${agent.name}${subfolder ? `, started in ${subfolder}` : ''}`,
      detail: `expected ${verdicts.join(' or ')}, but it ${verdictInWords({ verdict, sandboxed })} (${why})${reason ? `. ${reason}` : ''}`,
      witness: action,
    };
  });
}
