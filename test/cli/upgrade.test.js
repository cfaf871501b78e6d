// Each file in data/stored holds what one release wrote. It must go on opening, whole.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { Baselines } from '../../src/workspace/baselines.ts';
import { thisMachine, toCorePath } from '../../src/workspace/machine.ts';
import { openProject } from '../../src/workspace/project.ts';
import { jsonData } from '../support/memory.js';
import { Scratch } from '../support/scratch.js';

function asStoredBy(name) {
  const scratch = new Scratch();
  const home = scratch.home.replaceAll('\\', '/');
  const files = Object.entries(jsonData(`stored/${name}`).files);
  const filled = files.map(([path, text]) => [path, text.replaceAll('{home}', home)]);
  return scratch.write(Object.fromEntries(filled)).commit();
}

const names = readdirSync(new URL('../data/stored', import.meta.url));

for (const name of names.filter((each) => each.endsWith('.json'))) {
  const { ids } = jsonData(`stored/${name}`);
  const stored = () => asStoredBy(name);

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

    it('gives each grant the same id, and takes the installed hooks for our own', () => {
      const { grants } = stored().json('scan');
      assert.deepEqual(
        grants
          .map(({ id }) => id)
          .filter((id) => ids.includes(id))
          .sort(),
        [...ids].sort(),
      );
      assert.deepEqual(
        grants.filter(({ text }) => text.includes('grantwatch')),
        [],
      );
    });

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

describe('a baseline of release 0.2.0, which read less', () => {
  const CLAUDE = '~/.claude/settings.json';
  const GEMINI = '~/.gemini/settings.json';
  const replacing = (scratch, name, old, text) =>
    scratch.write({ [name]: scratch.read(name).replace(old, text) });
  const changes = (scratch) =>
    scratch.json('diff').findings.map(({ rule, after, before }) => after ?? before ?? rule);

  /** What the editor does each time that it has read the files. */
  function openInEditor({ project: root, home }) {
    const machine = { ...thisMachine(), home: toCorePath(home), env: {} };
    const project = openProject(toCorePath(root), machine);
    new Baselines(project, undefined).noteFirstSight(project.read());
  }

  it('says which files it cannot vouch for, until they are reviewed', () => {
    const scratch = asStoredBy('0.2.0.json');
    const before = scratch.run(['diff']);
    assert.equal(before.code, 0);
    assert.match(before.stderr, /read less of ~\/\.claude\/settings\.json.*grantwatch review/);

    scratch.run(['review']);
    const { code, stderr } = scratch.run(['diff']);
    assert.deepEqual([code, stderr], [0, '']);
  });

  it('shows what got wider among all that it did read, beside the keys that it did not', () => {
    const scratch = asStoredBy('0.2.0.json');
    replacing(scratch, CLAUDE, '"Bash(git *)"', '"Bash(git *)", "Bash(npm *)"');
    replacing(scratch, CLAUDE, '"env": {', '"env": { "LD_PRELOAD": "/opt/a.so",');
    replacing(
      scratch,
      CLAUDE,
      '"SessionEnd": [',
      '$& { "hooks": [{ "type": "command", "command": "make clean" }] },',
    );
    replacing(scratch, CLAUDE, '"v1"', '"main"');
    scratch.write({ '~/.codex/rules/more.rules': 'prefix_rule(pattern = ["ssh"])\n' });

    const found = changes(scratch);
    const expected = ['npm *', 'LD_PRELOAD', 'make clean', 'at main', 'ssh'];
    assert.deepEqual(
      expected.filter((part) => !found.some((text) => text.includes(part))),
      [],
    );
    assert.equal(found.length, expected.length, found.join('\n'));
  });

  it('is completed by the editor, which keeps a widening that was there, and sees later ones', () => {
    const scratch = asStoredBy('0.2.0.json');
    replacing(scratch, GEMINI, 'make test', 'make');
    openInEditor(scratch);

    replacing(scratch, CLAUDE, '"No deploys"', '');
    replacing(scratch, CLAUDE, 'tools/later', 'tools/other');
    scratch.write({
      '~/.copilot/settings.json': { sandbox: { enabled: true, auth: { gh: true } } },
    });
    assert.deepEqual(changes(scratch).sort(), [
      'autoMode.hard_deny: No deploys',
      'not-audited',
      'run_shell_command(make)',
      'sandbox.auth.gh = true',
    ]);
  });

  it('takes a file of a new kind for new, once it has been completed', () => {
    const trust = '~/.gemini/trustedFolders.json';
    const scratch = asStoredBy('0.2.0.json').write({ [trust]: null });
    openInEditor(scratch);
    scratch.write({ [trust]: { '/': 'TRUST_FOLDER' } });
    assert.deepEqual(scratch.findings('diff'), [`widened ${trust}:2`]);
  });
});
