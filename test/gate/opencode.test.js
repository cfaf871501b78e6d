import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { pluginTrial } from '../../src/core/agents/opencode/gate-plugin.ts';
import { Scratch, itOnPosix } from '../support/scratch.js';

const PLUGIN = '.opencode/plugins/grantwatch.js';

function installed(...flags) {
  const scratch = new Scratch({ 'opencode.json': { permission: { bash: 'ask' } } }).commit();
  assert.equal(scratch.run(['gate', 'install', ...flags]).code, 0);
  return scratch;
}

/** The reason for which the hook refuses the call, if it does. */
function refusalOf(scratch, tool, args, servers) {
  const input = JSON.stringify({ tool, args, servers, sessionID: 's', cwd: scratch.project });
  const { code, stdout, stderr } = scratch.run(['hook', 'opencode'], { input });
  return code === 0 ? stdout && JSON.parse(stdout).reason : stderr;
}

describe('the gate in opencode', () => {
  itOnPosix(
    'a launcher',
    'is live once installed, is no finding, and leaves nothing behind',
    () => {
      const scratch = installed();
      assert.match(scratch.run(['gate', 'status']).stdout, /opencode +live +\.opencode/);
      assert.deepEqual([...scratch.findings('scan'), ...scratch.findings('diff')], []);

      const pure = scratch.run(['gate', 'status'], { env: { OPENCODE_PURE: '1' } });
      assert.match(pure.stdout, /not live[^]*OPENCODE_PURE/);

      scratch.run(['gate', 'uninstall', '--agent=opencode']);
      assert.ok(!existsSync(scratch.path('.opencode')));
    },
  );

  it('does not write over a plugin of the same name, which is a finding', () => {
    const scratch = new Scratch({ [PLUGIN]: 'export const Grantwatch = async () => ({});\n' });
    const { code, stderr } = scratch.run(['gate', 'install', '--agent=opencode']);
    assert.deepEqual([code, /is not the gate/.test(stderr)], [2, true]);
    assert.deepEqual(scratch.findings('scan'), [`runs-command ${PLUGIN}:1`]);
  });

  it('judges each tool, and guards itself and the rules', () => {
    const scratch = installed();
    const filePath = scratch.path('opencode.json');
    const patchText = `*** Begin Patch\n*** Delete File: ${PLUGIN}\n*** End Patch`;
    for (const [tool, args, reason] of [
      ['bash', { command: 'npm test' }, /^$/],
      ['write', { filePath: 'src/tools/a.ts', content: '' }, /^$/],
      ['todowrite', { todos: [] }, /^$/],
      ['bash', { command: 'git push --force' }, /needs a person/],
      ['bash', { command: 'opencode run --pure go' }, /without its hooks/],
      ['bash', { command: 'rm -rf .opencode' }, /gate's hooks/],
      ['write', { filePath: PLUGIN, content: '' }, /gate's hooks/],
      ['apply_patch', { patchText }, /gate's hooks/],
      ['write', { filePath: '.opencode/plugin/a.ts', content: 'a();' }, /Widens/],
      ['edit', { filePath, oldString: 'ask', newString: 'allow' }, /Widens opencode.json/],
      ['read', { filePath: scratch.path('~/.local/share/opencode/auth.json') }, /credentials/],
      ['bash', {}, /could not judge/],
    ]) {
      assert.match(refusalOf(scratch, tool, args), reason, JSON.stringify(args));
    }
  });

  it("tells an MCP tool's server from its name", () => {
    const scratch = installed();
    scratch.run(['gate', 'mode', 'all']);
    refusalOf(scratch, 'my_db_drop_table', {}, ['my', 'my.db']);
    assert.match(scratch.run(['gate', 'log']).stdout, /drop_table of the MCP server my\.db/);
  });

  itOnPosix('a launcher', 'refuses once its program is gone, unless it is the shared one', () => {
    const loadWithoutProgram = (scratch, module) => {
      rmSync(scratch.path('~/.grantwatch/bin'), { recursive: true });
      const args = ['--input-type=module', '-e', `console.error = console.log; ${module}`];
      const options = { env: scratch.env, input: scratch.read(PLUGIN), encoding: 'utf8' };
      return execFileSync(process.execPath, args, options);
    };
    const trial = pluginTrial('ls', 's');
    assert.match(loadWithoutProgram(installed(), trial), /gate did not run \(ENOENT\)/);

    const untilCall = trial.slice(0, trial.indexOf('const call'));
    assert.equal(
      loadWithoutProgram(installed('--shared'), `${untilCall} console.log(hooks)`),
      '{}\n',
    );
  });
});
