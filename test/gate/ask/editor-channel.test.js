import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { askEditor, listenForQuestions } from '../../../src/gate/ask/editor-channel.ts';
import { Scratch, itOnPosix } from '../../support/scratch.js';
import { until } from '../../support/until.cjs';

const WINDOWS = '~/.grantwatch/windows';

describe('the channel between the hook and the editor', () => {
  let scratch, question, closers;

  beforeEach(() => {
    scratch = new Scratch({}, { git: false });
    question = { agent: 'Codex', folder: scratch.project, risk: 'high', reason: 'r', text: 't' };
    closers = [];
  });
  afterEach(() => closers.forEach((close) => close()));

  function openWindow() {
    const calls = [];
    const ask = (asked, gone) => new Promise((reply) => calls.push({ asked, gone, reply }));
    const close = listenForQuestions(scratch.home, [scratch.project], ask);
    closers.push(close);
    return { close, call: () => until('the question', () => calls[0]) };
  }

  async function hook() {
    const done = new AbortController();
    const response = await askEditor(scratch.home, { ...question, expiresAt: 1 }, done.signal);
    done.abort(response);
    return response;
  }

  it('tells each of two windows whose answer was taken, when both answer', async () => {
    const windows = [openWindow(), openWindow()];
    const response = hook();
    const [one, other] = await Promise.all(windows.map((window) => window.call()));
    one.reply(true);
    other.reply(false);

    const { answer } = await response;
    const [winner, loser] = answer === 'allow' ? [one, other] : [other, one];
    assert.deepEqual(await winner.gone, { kind: 'answered', answer, where: 'here' });
    assert.deepEqual(await loser.gone, { kind: 'answered', answer, where: 'window' });
  });

  for (const [taken, ending] of [
    [
      { answer: 'deny', by: 'phone' },
      { kind: 'answered', answer: 'deny', where: 'phone' },
    ],
    [{ by: 'timeout', fault: 'Nobody answered.' }, { kind: 'timeout' }],
    [{ answer: 'deny', by: 'phone', fault: 'A bad signature.' }, { kind: 'failed' }],
    [{ by: 'agent', fault: 'No phone is left.' }, { kind: 'prompt' }],
    [undefined, { kind: 'unknown' }],
  ]) {
    it(`does not confirm an Allow where the hook took ${JSON.stringify(taken)}`, async () => {
      const window = openWindow();
      const done = new AbortController();
      const response = askEditor(scratch.home, question, done.signal);
      const call = await window.call();
      call.reply(true);
      await response;
      done.abort(taken);
      assert.deepEqual(await call.gone, ending);
    });
  }

  it('asks again in a window that was reloaded, with the same deadline', async () => {
    const before = openWindow();
    const response = hook();
    const first = await before.call();
    before.close();
    await first.gone;

    const second = await openWindow().call();
    second.reply(true);
    assert.deepEqual(await response, { answer: 'allow', by: 'editor' });
    assert.equal(second.asked.expiresAt, 1);
  });

  it('does not wait for notes that no window is behind', async () => {
    const note = { version: 1, token: 'a b', folders: [scratch.project] };
    scratch.write({
      [`${WINDOWS}/crashed.json`]: { ...note, socket: scratch.path('gone') },
      [`${WINDOWS}/damaged.json`]: note,
    });
    assert.match((await hook()).fault, /^No editor window/);
  });

  it('answers a hook of 0.2.0, which confirms nothing', async () => {
    const window = openWindow();
    const [name] = readdirSync(scratch.path(WINDOWS));
    const note = JSON.parse(scratch.read(`${WINDOWS}/${name}`));
    const [token, proof] = note.token.split(' ');
    const socket = connect(note.socket).setEncoding('utf8');
    socket.write(`${JSON.stringify({ token, question })}\n`);

    const call = await window.call();
    call.reply(true);
    assert.deepEqual(await once(socket, 'data'), [`allow ${proof}\n`]);
    socket.destroy();
    assert.deepEqual(await call.gone, { kind: 'unknown' });
  });

  itOnPosix('a socket file', 'takes the answer of a window of 0.2.0, which hangs up', async () => {
    const socket = scratch.path('window');
    const server = createServer((client) => client.once('data', () => client.end('allow b\n')));
    closers.push(() => server.close());
    await once(server.listen(socket), 'listening');
    scratch.write({
      [`${WINDOWS}/old.json`]: { version: 1, socket, token: 'a b', folders: [scratch.project] },
    });
    assert.deepEqual(await hook(), { answer: 'allow', by: 'editor' });
  });
});
