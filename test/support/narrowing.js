// Narrows files that exist only in memory.
import { broadGrants, planNarrow } from '../../src/app/narrow.ts';
import { shorten } from '../../src/core/base/paths.ts';
import { finish } from '../../src/core/base/steps.ts';
import { LINUX, scan } from './memory.js';

const NOW = Date.UTC(2026, 11, 1);

export const asAction = (call) =>
  typeof call === 'string' ? { kind: 'shell', command: call } : call;

/** Each call is a command or an action, which ran in the project. */
export function pastOf(agent, calls, more) {
  const ran = { agent, time: NOW, start: LINUX.folder, cwd: LINUX.folder, outcome: 'ran' };
  const past = calls.map((call) => ({ ...ran, action: asAction(call), ...more }));
  return { from: 0, to: NOW, calls: past, gaps: [] };
}

/** `after` is all the files, once the plan is written. */
export function narrow(files, options) {
  const plan = finish(planNarrow(broadGrants(scan(files).grants), options));
  const written = plan.files.map(({ fix }) => [shorten(fix.source.path, LINUX), fix.text]);
  return { plan, after: { ...files, ...Object.fromEntries(written) } };
}
