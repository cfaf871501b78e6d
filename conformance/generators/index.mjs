import { isHarmless } from '../harmless.mjs';
import { anyAction } from './actions.mjs';
import * as claude from './claude.mjs';
import * as codex from './codex.mjs';
import { someCommands } from './commands.mjs';
import * as copilot from './copilot.mjs';
import * as gemini from './gemini.mjs';
import * as opencode from './opencode.mjs';
import { Random } from './random.mjs';

const GENERATORS = { claude, codex, copilot, gemini, opencode };
/** A launch costs far more than an action, so each configuration gets this many. */
const ACTIONS = 20;

/** The same cases for the same agent and seed. */
export function generate(agent, seed, count) {
  const random = new Random(seed);
  const { configuration, urls, filesFor } = GENERATORS[agent];
  const cases = [];
  while (cases.length < count) {
    const commands = someCommands(random);
    const files = { ...configuration(random, commands), '~/shared/keep': '' };
    const actions = new Map();
    while (actions.size < ACTIONS) {
      const action = anyAction(random, commands, urls);
      if (isHarmless(action)) actions.set(JSON.stringify(action), action);
    }
    for (const action of actions.values()) {
      cases.push({
        id: `${agent}-${seed}-${cases.length + 1}`,
        agent,
        topic: 'generated',
        files: { ...files, ...filesFor?.(action) },
        action,
      });
    }
  }
  return cases.slice(0, count);
}
