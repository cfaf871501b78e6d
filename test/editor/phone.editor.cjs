const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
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

  it('switches with one click, and shows the connection', async () => {
    write({
      '~/.grantwatch/phone.json': {
        ...JSON.parse(read('~/.grantwatch/phone.json')),
        phones: [{ channel: 'c'.repeat(22), name: 'One' }],
      },
    });
    const click = async () => run((await extension()).phones.item.command);
    await click();
    await shows('on');
    await click();
    await shows('off');
    relay.kill();
    await once(relay, 'exit');
    await click();
    await shows('no connection');
  });

  it('signs out', async () => {
    await run('grantwatch.signOut');
    assert.equal(read('~/.grantwatch/phone.json'), undefined);
  });
});
