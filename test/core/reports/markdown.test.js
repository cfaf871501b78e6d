import assert from 'node:assert/strict';
import { auditMarkdown } from '../../../src/core/reports/markdown.ts';
import { claude, diff, scan } from '../../support/memory.js';

const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const report = (allow, more) =>
  auditMarkdown(diff(claude({ allow: [] }), { ...claude({ allow }), ...more }), true);
const unfolded = (text) => text.split('<details')[0];
const summaries = (text) => [...text.matchAll(/<summary>(.*)<\/summary>/g)].map(([, each]) => each);

describe('the report for a pull request', () => {
  it('shows the risky widening, and folds the small ones', () => {
    const text = report([...many(90, (n) => `Bash(make step${n})`), 'Bash(python3 *)']);
    assert.match(unfolded(text), /### Widened \(91\): 1 high, 90 low\n.*python3/s);
    assert.doesNotMatch(unfolded(text), /make step/);
    assert.deepEqual(summaries(text), ['90 low-risk widenings', 'Inventory: 91 grants in 1 file']);
    assert.doesNotMatch(text, /<details open>|No room/);
  });

  it('opens the fold where a few small widenings are all there is', () => {
    assert.match(report(['Bash(make docs)']), /<details open>\n<summary>1 low-risk widening</);
  });

  it('fits on a screen and in a comment, whatever the size, and counts what it leaves out', () => {
    const text = report([
      ...many(400, (n) => `Bash(sudo ${'語'.repeat(600)}${n} *)`),
      ...many(400, (n) => `Bash(make step${n})`),
    ]);
    assert.ok(unfolded(text).split('\n').length <= 30);
    assert.ok(Buffer.byteLength(text) <= 65_536, `${Buffer.byteLength(text)} bytes`);

    const listed = text.match(/^- \*\*/gm).length;
    const [risky, small] = [...text.matchAll(/No room for (\d+)/g)].map(([, n]) => Number(n));
    assert.equal(listed + risky + small, 800);
  });

  it('lets no long file crowd another off the screen', () => {
    const text = report(
      many(40, (n) => `Bash(rm -rf src${n})`),
      { '.codex/config.toml': 'sandbox_mode = "danger-full-access"\n' },
    );
    assert.match(unfolded(text), /danger-full-access/);
  });

  it('names a problem that several files repeat once, with its places', () => {
    const servers = { mcpServers: { docs: { command: 'npx', args: ['-y', 'docs-mcp'] } } };
    const text = auditMarkdown(scan({ '.mcp.json': servers, '.cursor/mcp.json': servers }), false);
    assert.match(unfolded(text), /Needs attention \(1\).*Also in `\.mcp\.json:7`/s);
  });
});
