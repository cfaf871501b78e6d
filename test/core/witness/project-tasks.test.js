import assert from 'node:assert/strict';
import { claude, scan } from '../../support/memory.js';

const witnesses = (rule, files) =>
  scan({ ...files, ...claude({ allow: [rule] }) }).findings.map(({ witness }) => witness.command);
const scripts = (...names) => ({
  'package.json': { scripts: Object.fromEntries(names.map((name) => [name, 'x'])) },
});

describe("a grant for a project's tasks", () => {
  it('is proved with a task that the project has', () => {
    assert.deepEqual(witnesses('Bash(npm run *)', scripts('test', 'deploy:prod')), [
      'npm run deploy:prod',
    ]);
    assert.deepEqual(witnesses('Bash(make *)', { Makefile: 'all:\n\ndeploy: all\n' }), [
      'make deploy',
    ]);
  });

  it('is no finding where none of them does harm', () => {
    assert.deepEqual(witnesses('Bash(npm run *)', scripts('test', 'build')), []);
    assert.deepEqual(witnesses('Bash(make *)', { Makefile: 'all:\n\ntest: all\n' }), []);
  });

  it('keeps its risk where no file tells, or the rule names the task', () => {
    assert.deepEqual(witnesses('Bash(make *)', {}), ['make deploy']);
    assert.deepEqual(witnesses('Bash(npm run deploy)', scripts('test')), ['npm run deploy']);
  });
});
