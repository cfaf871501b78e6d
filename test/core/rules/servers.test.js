import assert from 'node:assert/strict';
import { repeatsOf } from '../../../src/core/rules/repeats.ts';
import { problemsOf } from '../../../src/core/rules/results.ts';
import { scan } from '../../support/memory.js';

describe("Gemini CLI's mcp.allowed", () => {
  const settings = {
    mcpServers: { notes: { command: 'notes', trust: true }, wiki: { command: 'wiki' } },
    mcp: { allowed: ['notes', 'wiki'] },
  };
  const shown = () => repeatsOf(problemsOf(scan({ '.gemini/settings.json': settings }).findings));

  it('is shown with the trust of the same server', () => {
    assert.deepEqual(
      shown().map((repeat) => repeat.map(([{ title }]) => title)),
      [['notes: trust', 'mcp.allowed: notes'], ['mcp.allowed: wiki']],
    );
  });

  it('comes with the warning that it decides which servers load', () => {
    const [trust, listed] = shown().map(([[{ safer }]]) => safer);
    assert.match(trust, /^remove it, and delete all of mcp.allowed.*which servers load/);
    assert.match(listed, /^delete all of mcp.allowed.*which servers load/);
  });
});
