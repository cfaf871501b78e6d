// Events in the shape that Cursor documents. Their commands are judged, never run.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { listenForQuestions } from '../../src/gate/ask/editor-channel.ts';
import { BINARY, Scratch, itOnPosix } from '../support/scratch.js';

const eventIn = (scratch, fields) => ({
  conversation_id: 'c',
  cursor_version: '3.0.0',
  workspace_roots: [scratch.project],
  cwd: '',
  ...fields,
});
const tool = (name, input, id = 'call-1') => ({
  hook_event_name: 'preToolUse',
  tool_name: name,
  tool_input: input,
  tool_use_id: id,
});
const shell = (command, id) => tool('Shell', { command }, id);

/** A user's hook is started outside the project. On Windows the event has a byte order mark. */
function send(scratch, hook, fields) {
  const options = { cwd: scratch.home, env: scratch.env };
  return new Promise((done, fail) => {
    execFile(process.execPath, [BINARY, 'hook', hook], options, (error, stdout) =>
      error ? fail(error) : done(JSON.parse(stdout)),
    ).stdin.end(`\uFEFF${JSON.stringify(eventIn(scratch, fields))}`);
  });
}

function project() {
  const scratch = new Scratch({ 'src/a.js': '1\n', '.cursor/permissions.json': {} }).commit();
  return scratch.write({ 'src/unsaved.js': '2\n' });
}

for (const hook of ['cursor', 'claude']) {
  describe(`hook ${hook}, called by Cursor,`, () => {
    let scratch;
    const permission = async (fields) => (await send(scratch, hook, fields)).permission;
    before(() => {
      scratch = project();
      scratch.run(['gate', 'install', '--agent', hook]);
    });

    it('refuses what needs a person while none can be asked, and logs it as Cursor', async () => {
      const answer = await send(scratch, hook, shell('rm -rf src'));
      assert.equal(answer.permission, 'deny');
      assert.match(answer.agent_message, /This needs a person/);
      assert.equal(scratch.json('gate', 'log').entries.at(-1).agent, 'cursor');
      const older = { hook_event_name: 'beforeShellExecution', command: 'rm -rf src' };
      assert.equal(await permission(older), 'deny');
    });

    it('abstains in JSON, since no output would fail the hook', async () => {
      for (const fields of [
        shell('npm test'),
        tool('Write', { file_path: scratch.path('src/b.js'), content: '' }),
        tool('Delete', { file_path: scratch.path('src/a.js') }),
        tool('MCP:read_file', { id: 1 }),
        { hook_event_name: 'postToolUse', tool_name: 'Shell', tool_input: { command: 'rm -rf /' } },
      ]) {
        assert.deepEqual(await send(scratch, hook, fields), {}, JSON.stringify(fields));
      }
    });

    it('judges a command in the folder that it runs in', async () => {
      const inSource = { command: 'rm -rf *', working_directory: scratch.path('src') };
      assert.equal(await permission(tool('Shell', inSource)), 'deny');
    });

    it('guards permissions, its own hook and secrets', async () => {
      const own = hook === 'cursor' ? '.cursor/hooks.json' : '.claude/settings.local.json';
      const wider = {
        file_path: scratch.path('.cursor/permissions.json'),
        content: '{"terminalAllowlist": ["git"]}',
      };
      assert.match((await send(scratch, hook, tool('Write', wider))).user_message, /Widens/);
      const deletion = await send(scratch, hook, tool('Delete', { file_path: scratch.path(own) }));
      assert.match(deletion.user_message, /the gate's hooks/);
      const key = { file_path: scratch.path('~/.ssh/id_ed25519') };
      assert.equal(await permission(tool('Read', key)), 'deny');
    });

    it('sends the model back once, and not after the user has stopped it', async () => {
      const listed = new Scratch({ '.grantwatch/mcp-allowlist.json': { version: 1, servers: [] } });
      listed.commit().write({ '.cursor/mcp.json': { mcpServers: { a: { command: 'a' } } } });
      const stop = (status, count) =>
        send(listed, hook, { hook_event_name: 'stop', status, loop_count: count });
      assert.match((await stop('completed', 0)).followup_message, /^Grantwatch: .*mcp\.json/s);
      assert.deepEqual([await stop('completed', 1), await stop('aborted', 0)], [{}, {}]);
    });
  });
}

describe("both of the gate's hooks in Cursor", () => {
  for (const [allows, permission] of [
    [true, 'allow'],
    [false, 'deny'],
  ]) {
    it(`ask once for a call, side by side or in turn, and both ${permission}`, async () => {
      const scratch = project();
      let questions = 0;
      const close = listenForQuestions(scratch.home, [scratch.project], async () => {
        questions++;
        return allows;
      });
      const ask = async (hook, id) =>
        (await send(scratch, hook, shell('git push --force', id))).permission;
      try {
        const together = await Promise.all([ask('cursor', 'a'), ask('claude', 'a')]);
        const inTurn = [await ask('cursor', 'b'), await ask('claude', 'b')];
        assert.deepEqual([...together, ...inTurn], Array(4).fill(permission));
        assert.equal(questions, 2);

        await ask('cursor', 'c');
        await ask('cursor', 'c');
        await ask('claude', 'd');
        assert.equal(questions, 5);
      } finally {
        close();
      }
    });
  }
});

describe('gate install --agent cursor', () => {
  itOnPosix('a shell for the hook', 'is live, says what that rests on, and comes out again', () => {
    const scratch = new Scratch();
    scratch.run(['gate', 'install', '--agent', 'cursor']);
    const { version, hooks } = JSON.parse(scratch.read('.cursor/hooks.json'));
    assert.deepEqual([version, hooks.preToolUse[0].failClosed, hooks.stop.length], [1, true, 1]);
    assert.match(scratch.run(['gate', 'status']).stdout, /cursor +live .*\n.*documentation/);
    assert.deepEqual(scratch.findings('scan'), []);

    scratch.run(['gate', 'uninstall']);
    assert.equal(existsSync(scratch.path('.cursor')), false);
  });

  it("keeps the user's own hooks, byte for byte", () => {
    const own = '{ "version": 1, "hooks": { "stop": [{ "command": "./notify" }] } }\n';
    const scratch = new Scratch({ '.cursor/hooks.json': own });
    scratch.run(['gate', 'install']);
    assert.match(scratch.read('.cursor/hooks.json'), /notify[^]*hook cursor/);
    scratch.run(['gate', 'uninstall']);
    assert.equal(scratch.read('.cursor/hooks.json'), own);
  });
});
