// A hook that runs before a tool may be what stops it. Nobody can tell, so its loss is low.
import { groupBy } from '../base/collections.ts';
import { type Grant, mayGuard } from '../model/grant.ts';
import type { Comparison, Widening } from './comparison.ts';
import { spellingOf } from './programs.ts';

const nameOf = (hook: Grant): string => (hook.role === 'program' ? spellingOf(hook) : hook.key);
const placeOf = ({ source, key }: Grant): string => `${source.path}\n${key}`;

export function lostHooks(comparison: Comparison): Widening[] {
  const { before, after, added, concerns } = comparison;
  if (!before.grants.some(mayGuard)) return [];

  const known = new Set(before.grants.filter(mayGuard).map(nameOf));
  const left = groupBy(after.grants.filter(mayGuard), nameOf);
  const newcomers = added.filter((hook) => mayGuard(hook) && !known.has(nameOf(hook)));
  const spare = groupBy(newcomers, placeOf);

  return before.grants
    .filter((hook) => mayGuard(hook) && concerns(hook) && !comparison.wentWithFile(hook))
    .flatMap((hook): Widening | [] => {
      const twins = left.get(nameOf(hook));
      // One that another has replaced is reported as that one.
      if (!twins && spare.get(placeOf(hook))?.pop()) return [];

      const detail = twins ? toolsLost(hook, twins) : whatGoesWith(hook);
      if (detail === undefined) return [];
      const safer = 'restore it, unless you meant to remove it';
      return { ...comparison.spotOf(hook), before: hook, risk: 'low', detail, safer };
    });
}

function whatGoesWith({ role }: Grant): string {
  if (role === 'marker') return 'the gate no longer judges the calls';
  return 'it ran before a tool, and may have been what stopped a call';
}

/** Undefined where it runs before every tool. */
function toolsOf({ unit }: Grant): string[] | undefined {
  const matcher = (unit?.get('matcher') ?? unit?.parent?.parent?.get('matcher'))?.string ?? '';
  return /^\.?\*?$/.test(matcher) ? undefined : matcher.split('|');
}

function toolsLost(hook: Grant, twins: readonly Grant[]): string | undefined {
  const kept = twins.map(toolsOf);
  if (kept.includes(undefined)) return undefined;

  const lost = toolsOf(hook)?.filter((tool) => !kept.flat().includes(tool));
  if (!lost) return 'it no longer runs before every tool';
  return lost.length > 0 ? `it no longer runs before ${lost.join(', ')}` : undefined;
}
