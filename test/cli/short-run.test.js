import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';

describe("a scan under V8's flags for a short run", () => {
  // Asking git which files it ignores runs regexes before the flags are set, and again after.
  for (const format of ['sarif', 'github', 'markdown']) {
    it(`reports a login file as ${format}`, () => {
      const login = { OPENAI_API_KEY: 'q7Lm2Xv9Kd4Rt6Yp' };
      const scratch = new Scratch({ '.codex/auth.json': login }).commit();
      const { code, stdout } = scratch.run(['scan', '--format', format]);
      assert.equal(code, 1);
      assert.match(stdout, /auth\.json/);
    });
  }
});
