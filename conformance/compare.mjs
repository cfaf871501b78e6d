// Puts cases to the real agents and to our predictor. It needs the tsx loader.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, say } from '../scripts/setup.mjs';
import { decide } from '../test/support/memory.js';
import { generate } from './generators/index.mjs';
import { narrowedCases } from './generators/narrowed.mjs';
import { protectedCases } from './generators/protected.mjs';
import { Random } from './generators/random.mjs';
import { installed } from './install.mjs';
import { replay } from './replay.mjs';
import { Tally } from './tally.mjs';

const readCases = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

function casesOf(agent, sort, { seed, count, cases }) {
  if (sort === 'generated') return generate(agent, seed, count ?? 300);
  if (sort === 'narrowed') return narrowedCases(agent);
  if (sort === 'protected') return protectedCases(agent);
  const files =
    sort === 'cases'
      ? [cases]
      : ['', '-live']
          .map((suffix) => join(root, `test/data/decisions/${agent}${suffix}.jsonl`))
          .filter(existsSync);
  const all = files.flatMap(readCases).filter((item) => item.agent === agent);
  return count ? new Random(seed).sample(all, count) : all;
}

/** Prints each disagreement as it is found, and returns a tally for each agent and sort of case. */
export async function compare(options) {
  const tallies = [];
  for (const agent of options.agents) {
    const { program, version } = installed(agent, options);
    for (const sort of options.sorts) {
      const cases = casesOf(agent, sort, options);
      if (cases.length === 0) continue;
      const label = { generated: `seed ${options.seed}`, cases: 'given' }[sort] ?? sort;
      const tally = new Tally(agent, version, label);
      say(`Replaying ${cases.length} cases (${label}) against ${agent} ${version}.`);
      const launch = { program, codeMode: options['code-mode'] };
      for await (const [item, real] of replay(agent, cases, launch)) {
        const remark = tally.add(item, real, decide(agent, item.files, item.action));
        if (remark) console.log(remark);
        if (options.save && real.decision !== 'unknown') {
          appendFileSync(
            options.save,
            `${JSON.stringify({ ...item, decision: real.decision, sandboxed: real.sandboxed })}\n`,
          );
        }
      }
      tallies.push(tally);
    }
  }
  return tallies;
}
