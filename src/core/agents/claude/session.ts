import { type Context, type Decision, byGrant } from '../../model/agent.ts';
import type { Grant, SwitchGrant, Verdict } from '../../model/grant.ts';
import { strongestSwitches } from '../merging.ts';
import { Rulebook } from './rulebook.ts';
import type { ClaudeRule } from './rules.ts';
import { MODE } from './switches.ts';

/** The rules, mode and switches that a session starts with. */
export interface Session {
  context: Context;
  rules: Rulebook;
  mode: string;
  /** Empty where no file sets a mode. */
  modeGrants: Grant[];
  /** A classifier answers in place of a person. */
  classifies: boolean;
  switches: ReadonlyMap<string, SwitchGrant>;
  grants: readonly Grant<ClaudeRule>[];
}

/** The switch that keeps a session from starting in each mode. */
const MODE_BLOCKERS: Record<string, string> = {
  bypassPermissions: 'permissions.disableBypassPermissionsMode',
  auto: 'permissions.disableAutoMode',
};

export function startSession(all: readonly Grant<ClaudeRule>[], context: Context): Session {
  const grants = obeyedGrants(all);
  const switches = strongestSwitches(grants);
  const { mode, modeGrants } = startingMode(grants);
  const plansAlone = turnsOffAutoInPlan(grants) || disablesAuto(switches);
  return {
    context,
    grants,
    switches,
    rules: new Rulebook(grants, context),
    mode,
    classifies: mode === 'auto' || (mode === 'plan' && !plansAlone),
    modeGrants,
  };
}

/** An administrator can set all other rules aside. */
function obeyedGrants(all: readonly Grant<ClaudeRule>[]): readonly Grant<ClaudeRule>[] {
  const managedOnly = all.some(
    (grant) =>
      grant.role === 'switch' &&
      grant.key === 'allowManagedPermissionRulesOnly' &&
      grant.value === true &&
      grant.source.scope === 'managed',
  );
  if (!managedOnly) return all;
  return all.filter(({ role, source }) => role !== 'rule' || source.scope === 'managed');
}

function startingMode(grants: readonly Grant[]): Pick<Session, 'mode' | 'modeGrants'> {
  const chosen = chosenMode(grants);
  if (!chosen) return { mode: 'default', modeGrants: [] };

  const mode = String(chosen.value);
  const blocker = grants.find(
    (grant) =>
      grant.role === 'switch' && grant.key === MODE_BLOCKERS[mode] && grant.value === 'disable',
  );
  return blocker ? { mode: 'default', modeGrants: [blocker] } : { mode, modeGrants: [chosen] };
}

function chosenMode(grants: readonly Grant[]): SwitchGrant | undefined {
  const modes = grants.filter(
    (grant): grant is SwitchGrant => grant.role === 'switch' && grant.key === MODE.key,
  );
  const strongest = modes.at(-1);
  if (!strongest?.ignored) return strongest;
  // After a value that a project may not set, the user's mode applies, not the project's next one.
  return modes.findLast(({ source, ignored }) => source.scope === 'user' && !ignored);
}

function turnsOffAutoInPlan(grants: readonly Grant[]): boolean {
  const setting = grants.findLast(
    ({ key, source }) => key === 'useAutoModeDuringPlan' && source.scope !== 'project',
  );
  return setting?.node.value === false;
}

export const disablesAuto = (switches: Session['switches']): boolean =>
  switches.get('permissions.disableAutoMode')?.value === 'disable';

export const acceptsEdits = ({ mode }: Session): boolean =>
  mode === 'acceptEdits' || mode === 'auto';

export const switchedOn = ({ switches }: Session, key: string): Grant | undefined =>
  switches.get(key)?.value === true ? switches.get(key) : undefined;

export const byMode = ({ mode, modeGrants }: Session, verdict: Verdict): Decision => ({
  verdict,
  because: modeGrants,
  builtIn: `the ${mode} mode`,
});

export const bypassed = (session: Session): Decision | undefined =>
  session.mode === 'bypassPermissions' ? byMode(session, 'allow') : undefined;

export const askedInPlan = (session: Session): Decision | undefined =>
  session.mode === 'plan' ? byMode(session, 'ask') : undefined;

/** The decision of these rules, if there are any. */
export const ruled = (verdict: Verdict, grants: readonly Grant[]): Decision | undefined =>
  grants.length > 0 ? byGrant(verdict, ...grants.slice(0, 20)) : undefined;
