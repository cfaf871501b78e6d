import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { BINARY, Scratch } from '../../support/scratch.js';
import { itOnPosix } from '../../support/systems.js';

const BIN = '~/.grantwatch/bin';
const install = (scratch, from, agent) =>
  spawnSync(
    process.execPath,
    [scratch.path(`${from}/grantwatch.cjs`), 'gate', 'install', '--agent', agent],
    { cwd: scratch.project, env: scratch.env },
  ).status;

/**
 * Installs the gate from files as the VSIX has them, with no code cache, and then takes those away.
 */
function installed(files) {
  const scratch = new Scratch(files);
  cpSync(dirname(BINARY), scratch.path('~/extension'), {
    recursive: true,
    filter: (path) => !path.endsWith('.cache'),
  });
  assert.equal(install(scratch, '~/extension', 'claude'), 0);
  rmSync(scratch.path('~/extension'), { recursive: true });
  return scratch;
}

describe("the gate's copy of Grantwatch", () => {
  itOnPosix('it starts a shell script', 'runs the relay and serves the page', async () => {
    const scratch = installed();
    const relay = spawn(scratch.path(`${BIN}/grantwatch`), ['relay', '--port=0', '--format=json'], {
      env: scratch.env,
    });
    try {
      const { url } = JSON.parse((await once(relay.stdout, 'data'))[0]);
      for (const path of ['', 'main.js', 'health']) {
        assert.equal((await fetch(`${url}/${path}`)).status, 200);
      }
    } finally {
      relay.kill();
      await once(relay, 'close');
    }
  });

  it("has a code cache for the hook from the start, and neither an earlier one nor the editor's bundle", () => {
    const names = readdirSync(installed({ [`${BIN}/hook.cjs.earlier.cache`]: '' }).path(BIN));
    assert.deepEqual(
      names
        .filter((name) => /cache|extension/.test(name))
        .map((name) => name.replace(/\.[\da-f]{12}\./, '.')),
      [`hook.cjs.${process.version}.cache`],
    );
  });

  it('can install the gate itself', () => {
    const scratch = installed();
    assert.equal(install(scratch, BIN, 'copilot'), 0);
    assert.deepEqual(
      scratch.json('gate', 'status').hooks.map(({ live }) => live),
      [true, true, true],
    );
  });

  it('is pointed out when it is from an earlier release, until it is installed again', () => {
    const scratch = installed();
    const isCalledOld = (origin) =>
      /earlier Grantwatch/.test(
        scratch
          .write(origin === undefined ? {} : { [`${BIN}/origin.json`]: origin })
          .run(['gate', 'status']).stderr,
      );
    const from = (release) => ({ version: 1, release, runtime: process.execPath });
    assert.deepEqual([undefined, from('10.0.0'), from('0.0.10'), null].map(isCalledOld), [
      false,
      false,
      true,
      true,
    ]);
    scratch.run(['gate', 'install', '--agent=claude']);
    assert.equal(isCalledOld(), false);
  });
});
