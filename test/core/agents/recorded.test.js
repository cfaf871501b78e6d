import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { decide, jsonLines } from '../../support/memory.js';

describe('the verdicts recorded from the real agents', () => {
  for (const file of readdirSync(new URL('../../data/decisions', import.meta.url))) {
    it(`are all predicted: ${file}`, () => {
      const cases = jsonLines(`decisions/${file}`);
      const wrong = cases.flatMap((item) => {
        const { verdict, sandboxed } = decide(item.agent, item.files, item.action);
        const right =
          verdict === item.decision &&
          (verdict !== 'allow' || !('sandboxed' in item) || sandboxed === item.sandboxed);
        return right
          ? []
          : `${item.id}: real ${item.decision}, predicted ${verdict}${sandboxed ? ' in the sandbox' : ''}: ${JSON.stringify(item.action)}`;
      });
      assert.ok(cases.length > 0);
      assert.deepEqual(wrong, []);
    });
  }
});
