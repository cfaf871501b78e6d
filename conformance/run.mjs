// `npm run conformance`: compares our decisions with those of the real agents. See docs/agents.md.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installAndBuild, root, say } from '../scripts/setup.mjs';
import { install } from './install.mjs';
import { isIsolated, rerunIsolated } from './namespace.mjs';
import { USAGE, readOptions } from './options.mjs';
import { table } from './tally.mjs';

async function main(options) {
  if (process.platform !== 'linux') throw new Error('The real agents are driven on Linux only.');
  if (!isIsolated()) {
    if (!existsSync(join(root, 'node_modules/tsx'))) installAndBuild();
    for (const agent of options.agents) install(agent, options);
    const status = rerunIsolated();
    if (status !== undefined) return status;
    say(
      'No network namespace can be made here (it takes unshare and ip), so the agents can reach the network. They still get a scratch home, a dummy key and the mock model.',
    );
  }
  (await import('tsx/esm/api')).register();
  if (options.keys) return (await import('./keys/index.mjs')).checkKeys(options);
  const tallies = await (await import('./compare.mjs')).compare(options);
  if (tallies.length === 0) throw new Error('There is no case for these agents.');
  console.log(`\n${table(tallies)}`);
  return tallies.every(({ holds }) => holds) ? 0 : 1;
}

// Exiting, unlike dying of the signal, stops the agent that is running.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

let options;
try {
  options = readOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else process.exitCode = await main(options);
} catch (error) {
  console.error(options ? error.message : `${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
