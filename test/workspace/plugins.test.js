import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { diff } from '../../src/app/diff.ts';
import { reviewProject } from '../../src/app/review.ts';
import { scan } from '../../src/app/scan.ts';
import { toCorePath } from '../../src/workspace/machine.ts';
import { openProject } from '../../src/workspace/project.ts';
import { SERVERS, hooks, markdown, told, within } from '../support/plugins.js';
import { Scratch, itOnPosix } from '../support/scratch.js';

const KIT = { '.claude-plugin/plugin.json': { name: 'kit' } };
const ENABLED = { '~/.claude/settings.json': { enabledPlugins: { 'kit@shop': true } } };
const CACHE = '~/.claude/plugins/cache/shop/kit';

const machineOf = ({ home }) => ({ platform: process.platform, home: toCorePath(home), env: {} });
const open = (scratch) => openProject(toCorePath(scratch.project), machineOf(scratch));
const scanned = async (scratch) => (await scan(open(scratch))).audit;

async function widened(scratch, options) {
  const { audit } = await diff(open(scratch), { staged: false, withOwnFiles: true, ...options });
  return told(audit.findings);
}

describe("a project's plugin", () => {
  it('is held against git: on disk, staged and between commits', async () => {
    const skill = { 'skills/ship/SKILL.md': markdown('allowed-tools: Bash') };
    const scratch = new Scratch(within('plugins/one', { ...KIT, ...skill })).commit();
    assert.deepEqual(await widened(scratch), []);

    const found = ['widened high kit offered'];
    scratch.write({ 'plugins/one/hooks/hooks.json': hooks() });
    assert.deepEqual(await widened(scratch), found);
    scratch.git('add', '-A');
    assert.deepEqual(await widened(scratch, { staged: true }), found);
    scratch.commit();
    assert.deepEqual(await widened(scratch, { base: 'HEAD~1...HEAD' }), found);
  });

  it('widens when a manifest makes a plugin of files that were there', async () => {
    const scratch = new Scratch({ 'one/hooks/hooks.json': hooks() }).commit();
    assert.deepEqual(await widened(scratch.write(within('one', KIT))), [
      'widened high kit offered',
    ]);
  });

  it("leaves another program's plugin.json alone, even a broken one", async () => {
    const scratch = new Scratch({
      'a/plugin.json': { type: 'panel' },
      'b/plugin.json': '{ "id": ',
    });
    assert.deepEqual((await scanned(scratch)).sources, []);
  });
});

describe('an installed plugin', () => {
  const version = (name, command) => ({ [`${CACHE}/${name}/hooks/hooks.json`]: hooks(command) });
  const commandsOf = async (files) =>
    (await scanned(new Scratch({ ...ENABLED, ...files }))).grants.flatMap(
      ({ grant }) => grant.command ?? [],
    );
  const BOTH = { ...version('1.9.0', 'older'), ...version('1.10.0', 'newer') };

  it('counts in the version that the registry names', async () => {
    const plugins = { 'kit@shop': [{ installPath: 'C:\\cache\\shop\\kit\\1.9.0' }] };
    const registry = { '~/.claude/plugins/installed_plugins.json': { version: 2, plugins } };
    assert.deepEqual(await commandsOf({ ...BOTH, ...registry }), ['older']);
  });

  it('counts otherwise in the newest version that is not orphaned', async () => {
    assert.deepEqual(await commandsOf(BOTH), ['newer']);
    assert.deepEqual(await commandsOf({ ...BOTH, [`${CACHE}/1.10.0/.orphaned_at`]: '1' }), [
      'older',
    ]);
  });

  it('widens by an update only in what the update gains', async () => {
    const scratch = new Scratch({ ...ENABLED, ...version('1.0.0', 'npm test') }).commit();
    await reviewProject(open(scratch));

    assert.deepEqual(await widened(scratch.write(version('1.1.0', 'npm test'))), []);
    scratch.write({ [`${CACHE}/1.1.0/.mcp.json`]: SERVERS });
    assert.deepEqual(await widened(scratch), ['widened medium kit@shop enabled']);
  });

  it('keeps the commands in the text of a skill in its baseline', async () => {
    const skill = (body) => ({
      [`${CACHE}/1.0.0/commands/a.md`]: markdown('allowed-tools: Bash', body),
    });
    const scratch = new Scratch({ ...ENABLED, ...skill('!`npm publish`') }).commit();
    await reviewProject(open(scratch));

    assert.deepEqual(await widened(scratch.write(skill('Now: !`npm publish`'))), []);
    assert.deepEqual(await widened(scratch.write(skill('!`git push -f`'))), [
      'widened high kit@shop enabled',
    ]);
  });
});

describe('a link that puts a committed plugin in the skills folder', () => {
  function linked(files) {
    const kit = within('one', { ...KIT, 'hooks/hooks.json': hooks() });
    const scratch = new Scratch({ ...kit, '.claude/skills/.keep': '', ...files }).commit();
    symlinkSync('../../one', scratch.path('.claude/skills/one'));
    return scratch;
  }

  itOnPosix('a symbolic link', 'widens until it is committed', async () => {
    const scratch = linked();
    const found = ['widened high kit enabled', 'widened medium kit enabled'];
    assert.deepEqual(await widened(scratch), found);
    assert.deepEqual(await widened(scratch, { staged: true }), []);
    scratch.git('add', '-A');
    assert.deepEqual(await widened(scratch, { staged: true }), found);
    assert.deepEqual(await widened(scratch.commit()), []);
  });

  itOnPosix('a symbolic link', 'is no lasting drift where git ignores it', async () => {
    assert.deepEqual(await widened(linked({ '.gitignore': '.claude/skills/one\n' })), []);
  });
});
