import assert from 'node:assert/strict';
import { repeatsOf } from '../../../src/core/rules/repeats.ts';
import { problemsOf } from '../../../src/core/rules/results.ts';
import { mcp, scan } from '../../support/memory.js';

describe("the risk of a server's launcher", () => {
  for (const [line, ...expected] of [
    ['cmd /c npx -y @example/notes@1.4.2', 'mcp-insecure low'],
    ['cmd /c npx -y notes@latest', 'mcp-unpinned medium', 'mcp-insecure low'],
    ['cmd /c npx -y notes@1.4.2 & other', 'mcp-insecure medium'],
    ['cmd /c npx -y notes@1.4.2 %MORE%', 'mcp-insecure medium'],
    ['cmd /c npx -y notes@1.4.2 --no-sandbox', 'mcp-insecure medium'],
    ['cmd /c npx -c other', 'mcp-insecure medium'],
    ['uvx --from notes==1.4 --with driver notes', 'mcp-unpinned low'],
    ['uvx --with driver notes', 'mcp-unpinned medium'],
    ['uvx --with notes --from . serve', 'mcp-unpinned medium'],
    ['uvx --with git+https://example.com/driver notes==1.4', 'mcp-unpinned medium'],
  ]) {
    it(line, () => {
      const [command, ...args] = line.split(' ');
      const { findings } = scan(mcp({ notes: { command, args } }));
      assert.deepEqual(
        findings.map(({ rule, risk }) => `${rule} ${risk}`),
        expected,
      );
    });
  }
});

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
