import * as claude from './agents/claude.mjs';
import * as codex from './agents/codex.mjs';
import * as copilot from './agents/copilot.mjs';
import * as gemini from './agents/gemini.mjs';
import * as opencode from './agents/opencode.mjs';

const DRIVERS = { claude, codex, copilot, gemini, opencode };

/**
 * Puts each case, `{ files, action }`, to the real agent, and yields it with
 * `{ decision, sandboxed, detail }`. The decision is `unknown` where nothing proves one. Cases with
 * the same configuration share a launch. `options` go to the agent's driver: `program`, and
 * optionally `env`, `prepare`, Claude Code's `hooks`, Codex's `codeMode` or opencode's `inspect`.
 * `meanwhile(cancel)` is awaited while the first turn runs; `cancel` stops it as a person would.
 */
export async function* replay(agent, cases, options) {
  const driver = DRIVERS[agent];
  const launches = new Map();
  for (const item of cases) {
    const key = JSON.stringify(driver.launchFiles?.(item.files) ?? item.files);
    launches.set(key, [...(launches.get(key) ?? []), item]);
  }
  for (const batch of launches.values()) {
    const results = await driver.replay(batch, options);
    yield* batch.map((item, index) => [item, results[index]]);
  }
}
