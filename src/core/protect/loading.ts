// The edit that makes an agent load its file of guards, where it does not by itself.
import { Locations } from '../agents/locations.ts';
import { protectorOf } from '../agents/protectors.ts';
import { join } from '../base/paths.ts';
import { edited } from '../fixes/fix.ts';
import { withAddition } from '../fixes/insertion.ts';
import { Refusal } from '../fixes/splice.ts';
import { machineOf } from '../model/action.ts';
import { linesOf, shownPath } from '../model/located.ts';
import type { Policy } from '../model/policy.ts';
import type { GuardScope } from '../model/protector.ts';
import { type Source, readSource } from '../model/source.ts';

export interface Loading {
  /** The path of the file of guards. */
  guards: string;
  /** The file that has to name it, empty if there was none. */
  before: Source;
  after: Source;
}

/** Refuses where an edit is needed, and the file cannot take it. */
export function loadingOf(policy: Policy, scope: GuardScope): Loading | undefined {
  const protector = protectorOf(policy.agent);
  const guards = sourceAt(protector?.file(scope, machineOf(policy.context), policy), policy);
  const loader = guards && protector?.loader?.(guards, policy);
  const before = sourceAt(loader?.file, policy);
  if (!loader || !before) return undefined;

  const [problem] = before.problems;
  if (problem && (before.text.trim() !== '' || before.trouble)) {
    const { line } = linesOf(before).at(problem.span.start);
    const path = shownPath(before, policy.context);
    throw new Refusal(`Repair line ${line} of ${path} first: ${problem.message}.`);
  }
  const after = loader.additions.reduce(
    (file, each) => edited(file, withAddition(file, each)),
    before,
  );
  return { guards: guards.path, before, after };
}

/** Empty where there is none yet. */
function sourceAt(file: string | undefined, { sources, context }: Policy): Source | undefined {
  if (file === undefined) return undefined;
  const path = join(context.folder, file);
  const existing = sources.find((source) => source.path === path);
  if (existing) return existing;
  const placed = new Locations(machineOf(context)).identify(context.folder, path);
  return placed && readSource({ ...placed, text: '' });
}
