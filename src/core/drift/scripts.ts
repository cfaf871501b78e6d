// A script that runs by itself has changed. It is rated by what it does now and did not before.
import { runsScript } from '../agents/includes.ts';
import { groupBy } from '../base/collections.ts';
import { lowerFirst } from '../base/wording.ts';
import { START } from '../formats/tree.ts';
import { type Grant, type ProgramGrant, mayGuard } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import type { Source } from '../model/source.ts';
import type { Comparison, Widening } from './comparison.ts';

const isOfScript = (grant: Grant): grant is ProgramGrant =>
  grant.role === 'program' && grant.source.kind.isScript === true;
/** Each script has one grant for its code as a whole, and one for each harmful thing in it. */
const isWhole = ({ stored }: Grant): boolean => stored !== undefined;

export function changedScripts(comparison: Comparison): Widening[] {
  const bySource = groupBy(comparison.added.filter(isOfScript), ({ source }) => source);
  const changed = [...bySource].flatMap(([script, added]) => {
    const harms = newHarms(script, added, comparison);
    return harms.length > 0 ? harms : otherChange(added, comparison);
  });
  return [...changed, ...lostGuards(comparison)];
}

function newHarms(script: Source, added: ProgramGrant[], { before }: Comparison): Widening[] {
  const old = before.sources.find(({ path }) => path === script.path)?.grants ?? [];
  const known = new Set(old.filter(isOfScript).map(({ concern }) => concern?.reason));
  const fresh = added.filter((grant) => !isWhole(grant));

  return [...groupBy(fresh, ({ concern }) => concern?.reason).values()].flatMap(([grant]) => {
    if (!grant?.concern) return [];
    const { risk, reason } = grant.concern;
    if (risk !== 'high' && known.has(reason)) return [];
    return {
      source: script,
      span: grant.span,
      after: grant,
      risk,
      detail: `this script runs by itself, and now ${lowerFirst(reason)}`,
      safer: 'read the change before you start the agent',
    };
  });
}

function otherChange(added: ProgramGrant[], comparison: Comparison): Widening[] {
  const whole = added.find(isWhole);
  if (!whole) return [];

  const { source, span } = whole;
  const old = comparison.removed.find(
    (grant) => isWhole(grant) && grant.source.path === source.path,
  );
  if (!old && !wasAwaited(source, comparison)) return [];

  const change = old ? 'its code has changed' : 'it is new';
  const detail = runsBeforeTools(source, comparison.after)
    ? `${change}, and it runs before a tool: check that it still stops what it should`
    : `${change}, and it runs by itself; nothing in it is seen to be more harmful`;
  const safer = 'read the change before you start the agent';
  return [{ source, span, before: old, after: whole, risk: 'low', detail, safer }];
}

/** Otherwise a new script comes with a new hook or another script's change, which is reported. */
const wasAwaited = ({ path }: Source, { before }: Comparison): boolean =>
  before.grants.some((grant) => runsScript(grant, path, before.context));

/** A hook whose script is missing lets every call pass. */
function lostGuards({ removed, after }: Comparison): Widening[] {
  return removed
    .filter((grant) => isOfScript(grant) && isWhole(grant))
    .filter(({ source }) => !after.sources.some(({ path }) => path === source.path))
    .filter(({ source }) => isStartedByGuard(source, after))
    .map((grant) => ({
      source: grant.source,
      span: START,
      before: grant,
      risk: 'low',
      detail: 'the file is deleted, so the hook that runs it before a tool stops nothing',
      safer: 'restore the script, or remove the hook too',
    }));
}

const isStartedByGuard = ({ path }: Source, { grants, context }: Policy): boolean =>
  grants.some((grant) => mayGuard(grant) && runsScript(grant, path, context));

/** Whether a hook that may stop a call runs it, even by way of other scripts. */
export function runsBeforeTools(script: Source, policy: Policy): boolean {
  if (isStartedByGuard(script, policy)) return true;
  const caller = policy.sources.find(({ path }) => path === script.namedBy);
  return caller?.kind.isScript === true && runsBeforeTools(caller, policy);
}
