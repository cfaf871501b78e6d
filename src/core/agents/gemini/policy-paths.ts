// `policyPaths` loads policies in place of the user's own, unless it names those too. That is how a
// project can have guards.
import type { Node } from '../../formats/tree.ts';
import type { Grant, List } from '../../model/grant.ts';
import type { GeminiReading } from './ranking.ts';

export const POLICY_PATHS = 'policyPaths';
/** To Gemini CLI, `~` is `GEMINI_CLI_HOME` where that is set. */
export const USERS_POLICIES = '~/.gemini/policies';
export const PROJECTS_GUARDS = '.gemini/policies/protections.toml';

const DISPLACING: List = {
  key: POLICY_PATHS,
  loosened: "These policies load in place of the user's own",
  risk: 'medium',
};
const KEEPING: List = {
  key: POLICY_PATHS,
  guards: true,
  loosened: 'These policies may no longer load',
  risk: 'medium',
};

export function readPolicyPaths(root: Node, reading: GeminiReading): void {
  const list = root.get(POLICY_PATHS);
  const items = list?.strings ?? [];
  // Any other path answers for itself. The rules in these two are audited wherever they load.
  const hasOthers = items.some(({ value }) => value !== PROJECTS_GUARDS);
  const keeps = (path: string): boolean =>
    path === USERS_POLICIES || (path === PROJECTS_GUARDS && hasOthers);

  reading.marker(list, POLICY_PATHS);
  for (const item of items) {
    reading.entry(item, keeps(item.value) ? KEEPING : DISPLACING, item.value);
  }
}

export const namesUsersPolicies = (grant: Grant): boolean =>
  grant.role === 'entry' && grant.key === POLICY_PATHS && grant.value === USERS_POLICIES;
