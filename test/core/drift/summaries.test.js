import assert from 'node:assert/strict';
import { claude, drift } from '../../support/memory.js';

describe('the summary of a file', () => {
  it('is titled as the file, and names its worst change before what that means', () => {
    const [{ title, detail }] = drift(
      { '~/.claude/settings.json': { permissions: { defaultMode: 'bypassPermissions' } } },
      claude({ allow: ['Bash(make)', 'Bash(npm publish)'] }),
    );
    assert.equal(title, 'settings.json');
    assert.match(
      detail,
      /^a new file with 2 grants; the worst is Bash\(npm publish\) — changes nothing while/,
    );
  });
});
