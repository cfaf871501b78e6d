import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { install } from '../../conformance/install.mjs';
import { loopbackPrefix } from '../../conformance/namespace.mjs';

const script = fileURLToPath(new URL('gated-run.js', import.meta.url));

describe('the gate in the real agents', function () {
  this.timeout(900_000);

  // With no editor open, nobody can be asked for Codex.
  for (const [agent, held] of Object.entries({ claude: 'ask', codex: 'deny', gemini: 'ask', copilot: 'ask' })) {
    it(`${agent} runs a harmless call, and not a denied or a held one`, () => {
      const [program, ...args] = [...(loopbackPrefix() ?? []), process.execPath, '--import', 'tsx', script, agent, install(agent).program];
      const results = JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));
      assert.deepEqual(results.map(({ decision }) => decision), ['allow', 'deny', held], JSON.stringify(results));
      assert.match(results[1].detail, /loosen Grantwatch/);
    });
  }
});
