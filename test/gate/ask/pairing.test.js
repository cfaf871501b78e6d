// Who is paired, as the commands tell it, with a real relay.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import sqlite from 'node-sqlite3-wasm';
import { boxKey } from '../../../src/approval/crypto.ts';
import { openArtifact } from '../../../src/approval/harp.ts';
import { fingerprint, invitationIn } from '../../../src/approval/pairing.ts';
import { phoneStatus } from '../../../src/extension/phone-status.ts';
import { newScratch, startRelay } from '../../relay/support.js';
import { launch, pair, scan } from '../../support/phone.js';
import { asReleased, relayFront } from '../../support/relay-front.js';
import { Scratch } from '../../support/scratch.js';
import { itOnPosix } from '../../support/systems.js';
import { until } from '../../support/until.cjs';

const REMOVALS = '~/.grantwatch/phone-removals.json';
const DOWN = () => [502, 'Bad Gateway'];

describe('who is paired', () => {
  let relay, front, computer, user;
  const run = (...args) => launch(computer, args).done;
  const says = async (...args) => (await run(...args)).stdout;
  const phones = async () => JSON.parse(await says('phones', '--format=json'));
  const names = async () => (await phones()).phones.map(({ name }) => name);
  const asUser = (...call) => relay.as(user.token)(...call);
  const channels = async () => (await asUser('GET', '/v1/channels')).body.channels;
  const removeOnPhone = ({ channel }) => asUser('DELETE', `/v1/channels/${channel}`);

  before(async () => {
    relay = await startRelay();
    front = await relayFront(relay.listening);
  });
  beforeEach(async () => {
    front.answer = () => undefined;
    user = relay.addUser();
    computer = newScratch();
    await run('login', front.url, `--token=${user.token}`);
  });
  after(() => {
    front.close();
    return relay.stop();
  });

  for (const [kind, answer] of [
    ['this relay', () => undefined],
    ['a relay of 0.2.0', asReleased],
  ]) {
    it(`stops listing a phone that has left, and says why, with ${kind}`, async () => {
      front.answer = answer;
      const [one, two] = [await pair(computer, 'One'), await pair(computer, 'Two')];
      assert.equal(invitationIn(one.link).confirms, answer !== asReleased);

      await removeOnPhone(one);
      assert.match(
        await says('phones'),
        /^Two .*\nOne \(.*\) is no longer paired: .*removed on the phone.*\nHeld calls go to/,
      );
      await removeOnPhone(two);
      assert.match(
        await says('gate', 'status'),
        /Two \(.*\nNo phone is paired, so held calls stay/,
      );
      assert.equal((await phones()).on, false);
    });
  }

  it("says that it could not check, and takes no proxy's refusal for the relay's", async () => {
    await pair(computer, 'One');
    for (const status of [502, 404, 401]) {
      front.answer = () => [status, { error: 'No such tunnel' }];
      const text = await says('phones');
      assert.match(text, /^One .*\nCould not check who is still paired/);
      assert.doesNotMatch(text, /Held calls go/);
    }
  });

  for (const command of ['unpair', 'logout']) {
    it(`holds ${command} at once with the relay down, and finishes it later`, async () => {
      await pair(computer, 'One');
      front.answer = DOWN;
      assert.match(await says(command), /\nRemoval pending: One /);
      const { phones: left, pending } = await phones();
      assert.deepEqual([left, pending.length, (await channels()).length], [[], 1, 1]);

      front.answer = () => undefined;
      assert.equal(await says('phones'), 'No phone is paired.\n');
      assert.deepEqual([await channels(), existsSync(computer.path(REMOVALS))], [[], false]);
    });
  }

  it('keeps the pairings while the token is refused, and says what to do', async () => {
    await pair(computer, 'One');
    relay.scratch.run(['relay', 'remove-user', user.id]);
    assert.match(
      await says('phones'),
      /^One .*\nNot connected: .*\n.*grantwatch logout.*new token/,
    );

    relay.scratch.write({ [`~/.grantwatch/relay/users/${user.id}`]: '' });
    assert.match(await says('phones'), /^One .*\nHeld calls go to/);
  });

  it('shows that pushes fail', async () => {
    const { channel } = await pair(computer, 'One');
    const push = { ok: false, at: 1, reason: 'The subscription is gone' };
    front.answer = () => [200, { channels: [{ id: channel, claimed: true, push }] }];
    assert.match(await says('phones'), /Pushes to One \(.*\) fail: The subscription is gone\./);
    assert.deepEqual((await phones()).phones[0].push, push);
  });

  it('unpairs by a fingerprint as printed, and by a name in any case', async () => {
    const printed = async (name) => fingerprint((await pair(computer, name)).keys.signerKeyId);
    const [quoted, bare] = [await printed('One'), await printed('Two')];
    await pair(computer, 'Android phone');
    assert.deepEqual(
      [
        (await run('unpair', ' ')).code,
        await says('unpair', quoted.toUpperCase()),
        await says('unpair', ...bare.split(' ')),
        await says('unpair', 'android', 'PHONE'),
      ],
      [2, 'Unpaired One.\n', 'Unpaired Two.\n', 'Unpaired Android phone.\n'],
    );
  });

  itOnPosix('Windows has no such signals', 'ends the code with the command', async () => {
    for (const signal of ['SIGINT', 'SIGHUP', 'SIGTERM']) {
      const pairing = launch(computer, ['pair', '--format=json']);
      const { url } = await pairing.json();
      pairing.child.kill(signal);
      assert.deepEqual([(await pairing.done).code, (await scan(url, 'Late')).status], [2, 404]);
    }
  });

  it('closes the channel of a killed `pair` later, and leaves that of a live one', async () => {
    const pairing = launch(computer, ['pair', '--format=json']);
    await pairing.json();
    assert.deepEqual([await names(), (await channels()).length], [[], 1]);
    pairing.child.kill('SIGKILL');
    await pairing.done;
    assert.deepEqual([await says('phones'), await channels()], ['No phone is paired.\n', []]);
  });

  it('names a damaged file of removals, and still gives the state of the gate', async () => {
    computer.write({ [REMOVALS]: '{"version": 1, "removals": [null]}' });
    assert.match((await run('phones')).stderr, /phone-removals\.json is damaged/);
    assert.match(await says('gate', 'status'), /not installed[^]*phone-removals\.json is damaged/);
  });
});

describe("the editor's status of the phones", () => {
  const phone = { channel: 'c', name: 'One', keyId: '0123456789abcdef' };
  const account = { relay: { url: 'https://relay.example.com' }, on: true, phones: [phone] };
  const statusWith = (change) =>
    phoneStatus({
      account,
      connection: { state: 'connected' },
      pushes: new Map(),
      pending: [],
      ...change,
    });

  it('is calm only while calls get through', () => {
    const failing = statusWith({ pushes: new Map([['c', { ok: false, reason: 'Gone.' }]]) });
    const refused = statusWith({ connection: { state: 'refused' } });
    assert.deepEqual(
      [statusWith(), failing, refused].map(({ state, isTrouble }) => [state, isTrouble]),
      [
        ['on', false],
        ['pushes fail', true],
        ['token refused', true],
      ],
    );
    assert.match(failing.tooltip, /Pushes to One .* fail: Gone\. /);
    assert.match(refused.tooltip, /run Sign Out/);
  });

  it('is hidden with no relay', () => assert.equal(statusWith({ account: undefined }), undefined));
});

describe('what release 0.2.0 stored for phones', () => {
  const stored = (name) => new URL(`../../data/stored/phones-0.2.0/${name}`, import.meta.url);

  it('still brings a held call to the phone, with the same push key', async () => {
    const scratch = new Scratch();
    const sql = readFileSync(stored('relay.sql'), 'utf8');
    cpSync(stored('relay'), scratch.path('~/.grantwatch/relay'), { recursive: true });
    const database = new sqlite.Database(scratch.path('~/.grantwatch/relay/relay.db'));
    database.exec(sql);
    database.close();

    const relay = await startRelay({ scratch });
    const account = JSON.parse(readFileSync(stored('phone.json'), 'utf8'));
    const [phone] = account.phones;
    account.relay.url = relay.url;
    scratch.write({ '~/.grantwatch/phone.json': account });
    const call = {
      cwd: scratch.project,
      tool_name: 'Bash',
      tool_input: { command: 'git push -f' },
    };
    const hook = launch(scratch, ['hook', 'claude'], JSON.stringify(call));
    try {
      assert.equal(
        scratch.run(['phones']).stdout,
        `iPhone  ${fingerprint(phone.keyId)}  paired 2026-12-31\nHeld calls go to the phones through ${relay.url}.\n`,
      );
      const inbox = () =>
        relay.as('dummy-phone-token')('GET', `/v1/channels/${phone.channel}/inbox`);
      const { id, box } = await until('the request', async () => (await inbox()).body.requests[0]);
      const { payload } = await openArtifact(await boxKey(phone.boxKey), id, box);
      assert.equal(payload.text, 'git push -f');

      const { key } = (await relay.user('GET', '/v1/push-key')).body;
      assert.ok(sql.includes(`"publicKey":"${key}"`));
    } finally {
      hook.child.kill('SIGKILL');
      await relay.stop();
    }
  });
});
