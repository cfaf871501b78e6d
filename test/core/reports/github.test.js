import assert from 'node:assert/strict';
import { auditAnnotations } from '../../../src/core/reports/github.ts';
import { claude, scan } from '../../support/memory.js';

const lines = (files) => auditAnnotations(scan(files), 'Nothing to fix').trimEnd().split('\n');

describe('annotations for GitHub', () => {
  it('are one for each problem, worst first, at the level of its risk', () => {
    const found = lines(claude({ allow: ['Bash(npm publish)', 'Bash(python3 *)'] }));
    assert.deepEqual(
      found.map((line) => line.replace(/(?<=.)::.*/, '')),
      [
        '::error file=.claude/settings.json,line=5,col=7,title=Claude Code%3A dangerous-grant (high)',
        '::warning file=.claude/settings.json,line=4,col=7,title=Claude Code%3A dangerous-grant (medium)',
        '2 findings: 1 high, 1 medium.',
      ],
    );
  });

  it('keep a path and a rule as text', () => {
    const [annotation, ...rest] = lines({
      'a,line=9::b 100%/.claude/settings.json': {
        permissions: { allow: ['Bash(sudo %0A\n::notice::fine *)'] },
      },
    });
    assert.match(
      annotation,
      /^::\w+ file=a%2Cline=9%3A%3Ab 100%25\/\.claude\/settings\.json,line=4,/,
    );
    assert.match(annotation, /sudo %250A/);
    assert.equal(rest.length, 1);
  });

  it("pin none of the user's own files to the repository", () => {
    const [annotation] = lines({ '~/.claude/settings.json': { permissions: { allow: ['Bash'] } } });
    assert.match(annotation, /^::error title=[^:]*::~\/\.claude\/settings\.json:4/);
  });

  it('say so when there is nothing', () => {
    assert.deepEqual(lines(claude({ allow: ['Bash(npm test)'] })), ['Nothing to fix.']);
  });
});
