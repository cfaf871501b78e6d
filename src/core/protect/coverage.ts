// Which policies a protection is held in.
import { protectorOf } from '../agents/protectors.ts';
import { unique } from '../base/collections.ts';
import { contains } from '../base/paths.ts';
import type { Protection } from '../hazards/protections.ts';
import type { Agent, Context } from '../model/agent.ts';
import { isAllow } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { GuardScope } from '../model/protector.ts';
import type { Source } from '../model/source.ts';
import { policyAt } from '../model/subjects.ts';
import { Ground } from './ground.ts';

export const isProtectable = (agent: Agent): boolean => protectorOf(agent) !== undefined;

/** A protection of the user's own belongs to no project. */
export const scopeOf = ({ folder }: Protection): GuardScope => (folder ? 'project' : 'user');

/**
 * The agent as started in the audited folder, and then in each subfolder that has allow rules of
 * its own. Most agents load nothing from the folders above.
 */
export function policiesOf(agent: Agent, sources: readonly Source[], context: Context): Policy[] {
  const own = sources.filter((source) => source.agent === agent && !source.optional);
  const subfolders = own
    .filter(({ grants }) => grants.some(isAllow))
    .flatMap(({ folder }) => folder ?? [])
    .filter((folder) => folder !== context.folder && contains(context.folder, folder));
  return [context.folder, ...unique(subfolders).sort()].map((folder) =>
    policyAt(agent, sources, { ...context, folder }),
  );
}

export const groundOf = (protection: Protection, policy: Policy, { folder }: Context): Ground =>
  new Ground(protection, policy, scopeOf(protection), policy.context.folder !== folder);
