import assert from 'node:assert/strict';
import { claude, scan } from '../../support/memory.js';

const detailsOf = (rule) => scan(claude({ allow: [rule] })).findings.map(({ detail }) => detail);

describe('a command by which an agent manages itself', () => {
  it('starts no session, whatever flag follows', () => {
    assert.deepEqual(detailsOf('Bash(gemini extension uninstall:*)'), []);
    assert.deepEqual(detailsOf('Bash(gemini extensions list:*)'), []);
  });

  it('is not a prompt that starts with its name', () =>
    assert.match(detailsOf('Bash(gemini "config is broken" --yolo)').join(), /prompts off/));
});
