// Many files have `Write(.env)` beside `Edit(.env)`. The first does nothing, but leaves no gap.
import { isGuardRule } from '../../model/grant.ts';
import type { Observation } from '../rule.ts';

/** A tool whose paths are never checked. */
const PATH_ON_WRITER = /^(?:Write|MultiEdit|NotebookEdit)(?=\()/;

/** The slip, made low where its file has the spelling that works, and at least as strictly. */
export function unlessDoubled(slip: Observation): Observation {
  const { grant } = slip;
  if (!grant || !isGuardRule(grant) || !grant.dead) return slip;
  if (!PATH_ON_WRITER.test(grant.text)) return slip;

  const working = grant.text.replace(PATH_ON_WRITER, 'Edit');
  const isDoubled = grant.source.grants
    .filter(isGuardRule)
    .filter(({ effect }) => effect === 'deny' || effect === grant.effect)
    .some(({ text, dead }) => text === working && !dead);
  if (!isDoubled) return slip;
  return {
    ...slip,
    risk: 'low',
    detail: `does nothing, but ${working} in this file does its job`,
    safer: 'remove it',
  };
}
