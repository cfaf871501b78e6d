import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { listenForQuestions } from '../../../src/gate/ask/editor-channel.ts';
import { hook, launch, pair, scan } from '../../support/phone.js';
import { Scratch } from '../../support/scratch.js';
import { itOnPosix } from '../../support/systems.js';
import { until } from '../../support/until.cjs';

const PUSH = 'git push --force';

describe('the gate with two phones', () => {
  const scratch = new Scratch();
  let relay, token, first, second;
  const withEditor = async (ask, work) => {
    const close = listenForQuestions(scratch.home, [scratch.project], ask);
    await work().finally(close);
  };

  before(async () => {
    relay = launch(scratch, [
      'relay',
      '--port=0',
      '--data',
      `${scratch.base}/relay`,
      '--format=json',
    ]);
    const started = await relay.json();
    token = started.token;
    assert.deepEqual(
      [
        scratch.run(['login', started.url, '--token=wrong']).code,
        scratch.run(['login', started.url, `--token=${token}`]).code,
      ],
      [2, 0],
    );
    [first, second] = [await pair(scratch, 'One'), await pair(scratch, 'Two')];
  });
  after(() => relay.child.kill());

  it('pairs once for a code, and warns of an address that no phone reaches', async () => {
    assert.match(first.result.stderr, /A phone cannot reach/);
    assert.ok((await scan(first.link, 'Three')).status >= 400);
    assert.deepEqual(
      scratch.json('phones').phones.map(({ name }) => name),
      ['One', 'Two'],
    );
  });

  itOnPosix('Windows has no file modes', 'keeps the keys private', () =>
    assert.equal(statSync(scratch.path('~/.grantwatch/phone.json')).mode & 0o777, 0o600),
  );

  it('asks both phones and the editor, and takes the question back once one answers', () => {
    let taken;
    return withEditor(
      (_, gone) => (taken = gone).then(() => false),
      async () => {
        const result = hook(scratch, PUSH);
        const [artifact, same] = await Promise.all([first.next(), second.next()]);
        assert.deepEqual(
          [artifact.payload.text, artifact.payload.risk, same],
          [PUSH, 'high', artifact],
        );
        await second.answer(artifact, 'approve');
        assert.deepEqual(
          [(await result).answer, (await first.inbox()).requests, taken instanceof Promise],
          ['allow', [], true],
        );
        await taken;
        assert.deepEqual(
          [
            scratch.json('gate', 'log').entries.at(-1).by,
            scratch.read('~/.grantwatch/gate.log').includes(token),
          ],
          ['phone', false],
        );
      },
    );
  });

  it("takes the editor's answer if that is first", () =>
    withEditor(
      () => first.next().then(() => false),
      async () => {
        assert.equal((await hook(scratch, PUSH)).answer, 'deny');
        await until('the request to go', async () => (await first.inbox()).requests.length === 0);
      },
    ));

  it("shows an edit as a diff and a command's options, and warns of a mask that may hide code", async () => {
    const shown = async (tool, input) => {
      const result = hook(scratch, input, tool);
      const artifact = await first.next();
      await first.answer(artifact, 'reject');
      assert.equal((await result).answer, 'deny');
      return `${artifact.payload.reason}\n${artifact.payload.text}`;
    };
    scratch.write({ 'a.txt': 'old\n' }).run(['gate', 'mode', 'all']);
    assert.match(
      await shown('Write', { file_path: 'a.txt', content: 'new\n', command: 'ls' }),
      /a\.txt[^]*\n-old\n\+new\n/,
    );
    assert.match(
      await shown('Bash', { command: 'ls', dangerouslyDisableSandbox: true }),
      /\nls\n\ndangerouslyDisableSandbox: true$/,
    );
    assert.match(
      await shown('Bash', { command: 'TOKEN="made up; words" x' }),
      /could be a command\nTOKEN="•••" x$/,
    );
    assert.match(
      await shown('Bash', { command: 'TOKEN=made-up-pass-91 x' }),
      /^[^•]*\nTOKEN=••• x$/,
    );
    assert.match(
      await shown('Bash', { command: 'ls /srv/customerDatabaseBackups2026' }),
      /Backups2026$/,
    );
    scratch.run(['gate', 'mode', 'risky']);
    assert.match(
      await shown('Bash', { command: 'echo {} > .mcp.json' }),
      /> \.mcp\.json\n\n--- \.mcp\.json[^]*\n\+\{\}\n/,
    );
  });

  it('asks once when an allowed call reaches two hooks, and again after a refusal, for another text or a further try', async () => {
    const copilots = async (toolName, toolArgs, decision) => {
      const { done } = launch(
        scratch,
        ['hook', 'copilot'],
        JSON.stringify({ sessionId: 's', cwd: scratch.project, toolName, toolArgs }),
      );
      await first.answer(await first.next(), decision);
      return JSON.parse((await done).stdout).permissionDecision;
    };
    const isAskedAgain = async (...call) => {
      const result = hook(scratch, ...call);
      await first.answer(await first.next(), 'reject');
      assert.equal((await result).answer, 'deny');
    };
    const command = `${PUSH} origin twice`;
    assert.deepEqual(
      [await copilots('bash', { command }, 'approve'), (await hook(scratch, command)).answer],
      ['allow', 'none'],
    );
    await isAskedAgain(command);
    assert.equal(await copilots('bash', { command }, 'reject'), 'deny');
    await isAskedAgain(command);
    const [path, allowing] = [
      '.claude/settings.json',
      (rule) => JSON.stringify({ permissions: { allow: [rule] } }),
    ];
    assert.equal(
      await copilots('create', { path, file_text: allowing('Bash(make)') }, 'approve'),
      'allow',
    );
    await isAskedAgain({ file_path: path, content: allowing('Bash') }, 'Write');
  });

  it("leaves it to the agent's prompt while switched off", async () => {
    scratch.run(['gate', 'phone', 'off']);
    assert.equal((await hook(scratch, PUSH)).answer, 'ask');
    scratch.run(['gate', 'phone', 'on']);
  });

  it('unpairs one by name, and denies after silence', async () => {
    assert.deepEqual(
      [
        scratch.run(['unpair']).code,
        scratch.run(['unpair', 'Two']).code,
        (await second.inbox()).requests,
      ],
      [2, 0, undefined],
    );
    scratch.run(['gate', 'timeout', '1']);
    assert.match((await hook(scratch, PUSH)).reason, /Nobody answered/);
    scratch.run(['gate', 'timeout', '60']);
  });

  it('denies with no relay, unless the editor answers', async () => {
    relay.child.kill();
    await relay.done;
    assert.match((await hook(scratch, PUSH)).reason, /cannot be reached/);
    await withEditor(
      async () => true,
      async () => assert.equal((await hook(scratch, PUSH)).answer, 'allow'),
    );
  });

  it('signs out with no relay', async () =>
    assert.deepEqual(
      [scratch.run(['logout']).code, (await hook(scratch, PUSH)).answer],
      [0, 'ask'],
    ));
});
