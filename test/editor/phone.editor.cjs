const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { rmSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const { extension, path, read, run, until, write } = require('./workbench.cjs');

describe('the phone in the editor', () => {
  let relay, url, token;
  const shows = (state) =>
    until(`Phone: ${state}`, async () =>
      (await extension()).phones.item.text.endsWith(`Phone: ${state}`),
    );
  const pairingTab = () =>
    vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .find(({ label }) => label === 'Pair a Phone');

  before(async () => {
    relay = spawn(
      process.execPath,
      [
        join(__dirname, '../../dist/grantwatch.cjs'),
        'relay',
        '--port=0',
        '--data',
        path('~/relay'),
        '--format=json',
      ],
      {
        env: {
          HOME: path('~/'),
          USERPROFILE: path('~/'),
          SystemRoot: process.env.SystemRoot,
          ELECTRON_RUN_AS_NODE: '1',
        },
      },
    );
    ({ url, token } = JSON.parse((await once(relay.stdout, 'data'))[0]));
  });
  after(() => relay.kill());

  it('signs in, and shows a code until its tab is closed', async () => {
    await run('grantwatch.setRelay', url);
    await run('grantwatch.signIn', token);
    await shows('not paired');
    const pairing = run('grantwatch.pair');
    await until('the code', pairingTab);
    await vscode.window.tabGroups.close(pairingTab());
    await pairing;
    assert.deepEqual(JSON.parse(read('~/.grantwatch/phone.json')).phones, []);
  });

  const channel = 'c'.repeat(22);
  const callRelay = (method, body) =>
    fetch(`${url}/v1/channels/${channel}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
  const click = async () => run((await extension()).phones.item.command);
  async function addPhone() {
    await callRelay('PUT', { claimHash: '0'.repeat(64) });
    write({
      '~/.grantwatch/phone.json': {
        ...JSON.parse(read('~/.grantwatch/phone.json')),
        phones: [{ channel, name: 'One', keyId: '0123456789abcdef' }],
      },
    });
  }

  it('says that a phone has removed this computer', async () => {
    await addPhone();
    await callRelay('DELETE');
    await click();
    await shows('unpaired');
    assert.match((await extension()).phones.item.tooltip, /One \(0123.*removed on the phone/);
  });

  it('switches with one click, and shows the connection', async () => {
    await addPhone();
    await click();
    await shows('on');
    await click();
    await shows('off');
    relay.kill();
    await once(relay, 'exit');
    await click();
    await shows('no connection');
    assert.match((await extension()).phones.item.tooltip, /Could not check/);
  });

  it('signs out with no relay, and shows the removal as pending', async () => {
    await run('grantwatch.signOut');
    assert.equal(read('~/.grantwatch/phone.json'), undefined);
    await shows('removal pending');
    rmSync(path('~/.grantwatch/phone-removals.json'));
  });

  it('points to Set Relay URL… when no relay is at the address', async () => {
    await run('grantwatch.signIn', token);
    assert.match((await extension()).notices.shown.at(-1), /nothing listens.*Set Relay URL…$/);
  });
});
