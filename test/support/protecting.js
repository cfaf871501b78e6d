// Protects files that exist only in memory.
import { planProtect } from '../../src/app/protect.ts';
import { shorten } from '../../src/core/base/paths.ts';
import { finish } from '../../src/core/base/steps.ts';
import { LINUX, load } from './memory.js';

/** `after` is all the files, once the plan is written. */
export function protect(files, names, options, place = LINUX) {
  const plan = finish(planProtect(load(files, place), { names, ...options }));
  const written = plan.fixes.map(({ source, text }) => [shorten(source.path, place), text]);
  return { plan, after: { ...files, ...Object.fromEntries(written) } };
}

export const cellOf = ({ rows }, name, agent) =>
  rows.find((row) => row.name === name).cells.find((cell) => cell.agent.id === agent);
