// `npm run conformance -- --keys`: lists the keys of the installed agents that our tables lack.
import { installed } from '../install.mjs';
import { startMock } from '../mock.mjs';
import { Scratch } from '../scratch.mjs';
import { claudeKeys } from './claude.mjs';
import { codexKeys } from './codex.mjs';
import { copilotKeys } from './copilot.mjs';
import { geminiKeys } from './gemini.mjs';

const LISTERS = { claude: claudeKeys, codex: codexKeys, gemini: geminiKeys, copilot: copilotKeys };
/** With fewer, the agent no longer tells its keys in the way that we ask for them. */
const FEWEST_KEYS = 50;

/** Each key as a list of names. */
export async function keysOf(agent, options) {
  const requests = [];
  const mock = await startMock((path, body) => {
    requests.push(body);
    return { status: 400 };
  });
  const scratch = new Scratch([], mock);
  try {
    const keys = await LISTERS[agent]({ ...installed(agent, options), scratch, mock, requests });
    if (keys.length < FEWEST_KEYS) throw new Error(`${agent} named only ${keys.length} keys.`);
    return keys;
  } finally {
    mock.stop();
    scratch.remove();
  }
}

export async function unknownAmong(agent, keys) {
  const { knownKeys } = await import(`../../src/core/agents/${agent}/known-keys.ts`);
  const unknown = keys.filter((key) => !knownKeys().knows(key)).map((key) => key.join('.'));
  return [...new Set(unknown)];
}

/** Returns the exit code. */
export async function checkKeys(options) {
  const agents = options.agents.filter((agent) => agent in LISTERS);
  if (agents.length === 0) throw new Error(`--keys knows ${Object.keys(LISTERS).join(', ')}.`);

  let total = 0;
  for (const agent of agents) {
    const keys = await keysOf(agent, options);
    const unknown = await unknownAmong(agent, keys);
    const { version } = installed(agent, options);
    console.log(
      `${agent} ${version}: ${keys.length} keys, ${unknown.length} neither modelled nor harmless`,
    );
    for (const key of unknown) console.log(`  ${key}`);
    total += unknown.length;
  }
  if (total === 0) return 0;
  console.log('\nAdd each to known-keys.ts or harmless-keys.ts in src/core/agents/AGENT/.');
  return 1;
}
