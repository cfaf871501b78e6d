import { type Context, type Decision, byGrant } from '../../model/agent.ts';
import type { Grant, SwitchGrant, Verdict } from '../../model/grant.ts';
import { strongestSwitches } from '../merging.ts';
import { Rulebook } from './rulebook.ts';
import type { ClaudeRule } from './rules.ts';
import { MODE } from './settings.ts';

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

export function startSession(all: readonly Grant<ClaudeRule>[], context: Context): Session {
  const managedOnly = all.some(
    (grant) =>
      grant.role === 'switch' &&
      grant.key === 'allowManagedPermissionRulesOnly' &&
      grant.value === true &&
      grant.source.scope === 'managed',
  );
  const grants = managedOnly
    ? all.filter(({ role, source }) => role !== 'rule' || source.scope === 'managed')
    : all;
  const switches = strongestSwitches(grants);
  const modes = grants.filter(
    (grant): grant is SwitchGrant => grant.role === 'switch' && grant.key === MODE.key,
  );
  // When a project's strongest value is one that it may not set, the user's mode applies, not the project's next one.
  const chosen = modes.at(-1)?.ignored
    ? modes.findLast(({ source, ignored }) => source.scope === 'user' && !ignored)
    : modes.at(-1);
  const blocker = {
    bypassPermissions: 'permissions.disableBypassPermissionsMode',
    auto: 'permissions.disableAutoMode',
  }[String(chosen?.value)];
  const blocked = grants.find(
    (grant) => grant.role === 'switch' && grant.key === blocker && grant.value === 'disable',
  );
  const cause = blocked ?? chosen;
  const mode = blocked || !chosen ? 'default' : String(chosen.value);
  const plansAlone =
    grants.findLast(
      ({ key, source }) => key === 'useAutoModeDuringPlan' && source.scope !== 'project',
    )?.node.value === false || switches.get('permissions.disableAutoMode')?.value === 'disable';
  return {
    context,
    grants,
    switches,
    rules: new Rulebook(grants, context),
    mode,
    classifies: mode === 'auto' || (mode === 'plan' && !plansAlone),
    modeGrants: cause ? [cause] : [],
  };
}

export const switchedOn = ({ switches }: Session, key: string): Grant | undefined =>
  switches.get(key)?.value === true ? switches.get(key) : undefined;

export const byMode = ({ mode, modeGrants }: Session, verdict: Verdict): Decision => ({
  verdict,
  because: modeGrants,
  builtIn: `the ${mode} mode`,
});

/** The decision of these rules, if there are any. */
export const ruled = (verdict: Verdict, grants: readonly Grant[]): Decision | undefined =>
  grants.length > 0 ? byGrant(verdict, ...grants.slice(0, 20)) : undefined;
