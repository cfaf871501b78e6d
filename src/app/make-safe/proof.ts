// Holds the whole plan against drift. Each step was checked alone, but only their sum is written.
import { contextOf } from '../../core/audit/configs.ts';
import type { Steps } from '../../core/base/steps.ts';
import { describeChange, findingWidenings } from '../../core/drift/index.ts';
import { Policy } from '../../core/model/policy.ts';
import { subjectsOf } from '../../core/model/subjects.ts';
import { mask } from '../../core/secrets/mask.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Draft } from './draft.ts';

/** It asks the policies and not an audit, in which a setting could hide a widening. */
export function* proveNothingWidens(draft: Draft): Steps<void> {
  const context = contextOf(draft.input);
  for (const { agent, folder, sources } of subjectsOf(draft.input.sources, [], context.folder)) {
    if (sources.every((source) => draft.originalOf(source) === source)) continue;

    const after = new Policy(agent, sources, { ...context, folder });
    const originals = sources.map((source) => draft.originalOf(source));
    const before = after.with(originals.filter(({ text }) => text !== ''));
    const [widening] = yield* findingWidenings(before, after);
    if (!widening) continue;

    const what = mask(`${describeChange(widening)}: ${widening.detail}`);
    throw new UserError(`That would let ${agent.name} do more, so nothing was written. ${what}.`);
  }
}
