// However a waiting call ends, it gets one line in the log, and the phones a receipt that agrees.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { heldCalls } from '../../../src/gate/ask/held.ts';
import { sendReceipts } from '../../../src/gate/ask/phone/receipts.ts';
import { record } from '../../../src/gate/log.ts';
import { bashEvent } from '../../support/gate.js';
import { pair } from '../../support/phone.js';
import { relayFront } from '../../support/relay-front.js';
import { itOnPosix } from '../../support/scratch.js';
import { Stage } from '../../support/stage.js';
import { until } from '../../support/until.cjs';

const ODD_NOTE = { version: 1, id: 'odd', call: { agent: 'claude' }, requests: [] };

describe('the end of a waiting call', () => {
  let stage, phone;

  async function start() {
    stage = await new Stage().start();
    phone = await pair(stage.computer, 'One');
  }

  async function removeOnRelay() {
    const { relay } = JSON.parse(stage.computer.read('~/.grantwatch/phone.json'));
    const headers = { authorization: `Bearer ${relay.token}` };
    await fetch(`${relay.url}/v1/channels/${phone.channel}`, { method: 'DELETE', headers });
  }

  const replaceAccount = (account) => stage.computer.write({ '~/.grantwatch/phone.json': account });

  const receiptFor = async ({ requestId }, to = phone) =>
    until('the receipt', async () =>
      (await to.receipts()).find((receipt) => receipt.requestId === requestId),
    );
  const nothingOwed = () => until('the notes', () => heldCalls(stage.computer.home).length === 0);
  const linesOn = async (branch) =>
    (await stage.log()).filter(({ action }) => action.endsWith(branch));

  describe('by a cancel', () => {
    before(start);
    after(() => stage.stop());

    const signal = (name) => [(child) => child.kill(name), new RegExp(`ended by ${name}`)];
    const CANCELS = {
      SIGTERM: signal('SIGTERM'),
      SIGINT: signal('SIGINT'),
      SIGHUP: signal('SIGHUP'),
      SIGKILL: [(child) => child.kill('SIGKILL'), /was killed/],
      'a killed group': [({ pid }) => process.kill(-pid, 'SIGKILL'), /was killed/, '"$@"; exit'],
      'a killed shell': [(child) => child.kill('SIGKILL'), /started the hook/, '"$@"; exit'],
      'a closed socket': [({ stdout }) => stdout.destroy(), /stopped listening/],
      'a closed pipe': [
        () => stage.computer.write({ listening: null }),
        /stopped listening/,
        'touch listening; "$@" 2>&1 | while [ -e listening ]; do sleep 0.1; done',
      ],
    };
    for (const [name, [cancel, cause, through]] of Object.entries(CANCELS)) {
      itOnPosix('signals', `${name} takes the request back, and is logged once`, async () => {
        const branch = name.replaceAll(' ', '-');
        const { child, done } = stage.hold(branch, { through });
        const artifact = await phone.next();
        cancel(child);

        const { ending, artifactHash } = await receiptFor(artifact);
        assert.deepEqual([ending, artifactHash], [{ how: 'cancelled' }, artifact.artifactHash]);
        await nothingOwed();
        assert.deepEqual((await phone.inbox()).requests, []);
        assert.notEqual((await done).answer, 'allow');
        const lines = await linesOn(branch);
        assert.deepEqual(
          lines.map(({ outcome }) => outcome),
          ['cancelled'],
        );
        assert.match(lines[0].cause, cause);
      });
    }

    it('keeps the line of a hook that was killed just after it wrote that', async () => {
      const { child } = stage.hold('logged');
      const artifact = await phone.next();
      const [{ id, call }] = heldCalls(stage.computer.home);
      record(stage.computer.home, { ...call, id, outcome: 'denied', by: 'editor' });
      child.kill('SIGKILL');
      assert.deepEqual((await receiptFor(artifact)).ending, { how: 'denied', by: 'editor' });
      assert.equal((await linesOn('logged')).length, 1);
    });

    it('is logged by `gate log` where no phone is asked, past a damaged note', async () => {
      await stage.run('gate', 'phone', 'off');
      stage.computer.write({ '~/.grantwatch/held/damaged.json': '{"version":1,' });
      const editor = stage.openEditor();
      const { child, done } = stage.hold('alone', { agent: 'codex' });
      await editor.on('alone');
      child.kill('SIGKILL');
      await done;
      const [, { stdout, stderr }] = await Promise.all([stage.log(), stage.run('gate', 'log')]);
      assert.match(stderr, /held\/damaged\.json is damaged.*may lack a call/);
      assert.match(stdout, /codex {2}cancelled while it waited {2}.*alone\n.*\n {2}The hook was/);
      assert.equal((await linesOn('alone')).length, 1);
    });
  });

  describe('with trouble on the way', () => {
    beforeEach(start);
    afterEach(() => stage.stop());

    it('names an outage in a timeout, and sends the receipt once the relay is back', async () => {
      await stage.run('gate', 'timeout', '4');
      const { done } = stage.hold('outage');
      const artifact = await phone.next();
      await stage.killRelay();
      const outage = /Nobody answered within 4 seconds\. The relay at \S+ could not be reached/;
      assert.match((await done).reason, outage);
      assert.match(stage.computer.read('~/.grantwatch/gate.log'), outage);

      await stage.startRelay();
      assert.deepEqual((await receiptFor(artifact)).ending, { how: 'timeout' });
      await nothingOwed();
    });

    itOnPosix('signals', 'names a relay that hangs in a timeout', async () => {
      await stage.run('gate', 'timeout', '3');
      const { done } = stage.hold('frozen');
      await phone.next();
      stage.relay.child.kill('SIGSTOP');
      assert.match((await done).reason, /Nobody answered.* could not be reached/);
    });

    it('ignores a phone that is no longer paired, and asks the others again', async () => {
      const other = await pair(stage.computer, 'Two');
      const { done } = stage.hold('twice');
      const first = await phone.next();
      // As after an unpairing that the relay has not heard of.
      const account = JSON.parse(stage.computer.read('~/.grantwatch/phone.json'));
      const phones = account.phones.filter(({ name }) => name === 'Two');
      replaceAccount({ ...account, phones });
      await phone.answer(first, 'reject');

      assert.deepEqual((await receiptFor(first, other)).ending, { how: 'replaced' });
      const second = await other.next();
      await other.answer(second, 'approve');
      assert.equal((await done).answer, 'allow');
      assert.deepEqual((await receiptFor(second, other)).ending, {
        how: 'allowed',
        by: 'phone',
        signerKeyId: other.keys.signerKeyId,
      });
      assert.equal((await linesOn('twice')).length, 1);
    });

    it("falls back to the agent's prompt when the relay has none of the phones", async () => {
      await removeOnRelay();
      const { answer, reason } = await stage.hold('removed').done;
      assert.equal(answer, 'ask');
      assert.match(reason, /The relay knows none of the paired phones/);
      assert.deepEqual(
        (await linesOn('removed')).map(({ outcome, by }) => [outcome, by]),
        [['asked', 'agent']],
      );
    });

    it('falls back when the sign-in is gone, and denies where there is no prompt', async () => {
      await stage.killRelay();
      rmSync(`${stage.computer.base}/relay`, { recursive: true });
      await stage.startRelay();
      for (const [agent, expected] of Object.entries({ claude: 'ask', codex: 'deny' })) {
        const { answer, reason } = await stage.hold('signed-out', { agent }).done;
        assert.equal(answer, expected);
        assert.match(reason, /no longer takes this computer's sign-in/);
      }
    });

    it('withdraws the request from a relay of 0.2.0, and owes it no receipt', async () => {
      const { done } = stage.hold('released');
      const artifact = await phone.next();
      const calls = [];
      const released = createServer(({ method, url }, response) => {
        calls.push(`${method} ${url.split('/')[2]}`);
        if (url.startsWith('/v1/requests/')) response.writeHead(204).end();
        else response.writeHead(404).end('{"code":"not-found"}');
      });
      await once(released.listen(0, '127.0.0.1'), 'listening');
      const account = JSON.parse(stage.computer.read('~/.grantwatch/phone.json'));
      account.relay.url = `http://127.0.0.1:${released.address().port}`;
      replaceAccount(account);

      await phone.answer(artifact, 'approve');
      const { answer, reason } = await done;
      await nothingOwed().finally(() => released.close());
      assert.deepEqual(
        [answer, calls[0], calls.at(-1)],
        ['allow', 'PUT channels', 'DELETE requests'],
        reason,
      );
    });

    it('keeps no secret in its note or its receipt', async () => {
      const secret = 'made-up-pass-91';
      const command = `TOKEN=${secret} git push --force; claude mcp add db -e DB=${secret} -- db`;
      const { child } = stage.hold('', { event: bashEvent(stage.computer, command) });
      const artifact = await phone.next();
      const [name] = readdirSync(stage.computer.path('~/.grantwatch/held'));
      const note = stage.computer.read(`~/.grantwatch/held/${name}`);
      child.kill();
      for (const text of [note, (await receiptFor(artifact)).excerpt]) {
        assert.deepEqual([text.includes('git push'), text.includes(secret)], [true, false]);
      }
    });

    const REMOVALS = {
      'on the phone': removeOnRelay,
      'here, with the relay down': () => stage.killRelay().then(() => stage.run('unpair', 'one')),
    };
    for (const [where, remove] of Object.entries(REMOVALS)) {
      it(`stops waiting, and says why, once the last phone is removed ${where}`, async () => {
        const { done } = stage.hold('deserted');
        await phone.next();
        await remove();
        const { answer, reason } = await done;
        assert.equal(answer, 'ask');
        assert.match(reason, /The last phone was unpaired while this call waited/);
        assert.match((await linesOn('deserted'))[0].cause, /The last phone was unpaired/);
      });
    }

    it("still owes the receipt after a proxy's 404, past an odd note and a byte order mark", async () => {
      const { home } = stage.computer;
      stage.computer.write({ '~/.grantwatch/held/odd.json': ODD_NOTE });
      const { child } = stage.hold('proxied');
      const artifact = await phone.next();
      const [held] = heldCalls(home);
      const account = stage.computer.read('~/.grantwatch/phone.json');
      const proxy = await relayFront(stage.url, () => [404, 'no such backend']);
      replaceAccount(`\uFEFF${account.replace(stage.url, proxy.url)}`);
      const end = { ending: { how: 'cancelled' }, endedAt: new Date().toISOString() };
      assert.equal(await sendReceipts(home, { ...held, end }).finally(proxy.close), false);

      replaceAccount(account);
      child.kill();
      assert.deepEqual((await receiptFor(artifact)).ending, { how: 'cancelled' });
    });

    itOnPosix('a shell', 'refuses the call if the hook crashes while it waits', async () => {
      const crash = `setInterval(() => {
        if (require('fs').existsSync('crash')) throw new Error('out of the blue');
      }, 50);`;
      stage.computer.write({ 'crash.cjs': crash });
      const through = 'NODE_OPTIONS="-r ./crash.cjs" exec "$@"';
      const { child, done } = stage.hold('crashed', { through });
      await phone.next();
      stage.computer.write({ crash: '' });
      await done;
      assert.equal(child.exitCode, 2);
    });
  });
});
