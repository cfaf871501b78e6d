// Each file in data/stored holds what one release wrote. It must go on opening, whole.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { jsonData } from '../support/memory.js';
import { Scratch } from '../support/scratch.js';

for (const name of readdirSync(new URL('../data/stored', import.meta.url))) {
  const { files, ids } = jsonData(`stored/${name}`);
  const stored = () => {
    const scratch = new Scratch();
    const home = scratch.home.replaceAll('\\', '/');
    return scratch
      .write(
        Object.fromEntries(
          Object.entries(files).map(([path, text]) => [path, text.replaceAll('{home}', home)]),
        ),
      )
      .commit();
  };

  describe(`what release ${name.replace('.json', '')} stored`, () => {
    it('is still the baseline, so nothing has widened', () =>
      assert.deepEqual(stored().findings('diff'), []));

    it('still shows a guard that is gone', () => {
      const settings = '~/.claude/settings.json';
      const scratch = stored();
      assert.deepEqual(
        scratch
          .write({ [settings]: scratch.read(settings).replace('"Bash(git push *)"', '') })
          .json('diff')
          .findings.map(({ before }) => before),
        ['Bash(git push *)'],
      );
    });

    it('gives each grant the same id, and takes the installed hooks for our own', () =>
      assert.deepEqual(
        stored()
          .json('scan')
          .grants.map(({ id }) => id),
        ids,
      ));

    it("keeps the gate's settings and log", () => {
      const scratch = stored();
      const { mode, timeout } = scratch.json('gate', 'status');
      assert.deepEqual(
        [mode, timeout, scratch.json('gate', 'log').entries.map(({ action }) => action)],
        ['all', 45, ['git push --force']],
      );
    });

    it('keeps the allowlist', () => assert.deepEqual(stored().findings('mcp', 'check'), []));
  });
}
