import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { install } from '../../conformance/install.mjs';
import { loopbackPrefix } from '../../conformance/namespace.mjs';
import { itOnLinux } from '../support/systems.js';

const script = fileURLToPath(new URL('opencode-history.js', import.meta.url));

describe('the history of the real opencode', function () {
  this.timeout(900_000);

  itOnLinux('it is driven with tools of Linux', 'is read while opencode has it open', () => {
    const node = [process.execPath, '--import', 'tsx'];
    const [program, ...args] = [...(loopbackPrefix() ?? []), ...node, script];
    const output = execFileSync(program, [...args, install('opencode').program]);
    const { told, gaps, usage, replay } = JSON.parse(output);
    assert.deepEqual(gaps, []);
    assert.deepEqual(told, [
      'ran git status',
      'ran git push --force',
      'denied rm -rf build',
      'declined npm publish',
      'ran edit a.txt',
      'ran create_issue of the MCP server tracker',
    ]);
    assert.match(usage, /2x +bash\(git \*\)[^]*Unused grants[^]*bash\(make \*\)/);
    assert.match(replay, /git push --force/);
  });
});
