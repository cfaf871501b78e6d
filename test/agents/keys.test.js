import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { unknownAmong } from '../../conformance/keys/index.mjs';
import { itOnLinux } from '../support/systems.js';

const script = fileURLToPath(new URL('../../conformance/run.mjs', import.meta.url));

describe('conformance --keys', function () {
  this.timeout(900_000);

  it('lists a key that a table lacks, at any depth', async () => {
    const keys = ['model', 'hooks.Later', 'sandbox.enabled', 'sandbox.network.later', 'later'];
    const paths = keys.map((key) => key.split('.'));
    assert.deepEqual(await unknownAmong('claude', paths), ['sandbox.network.later', 'later']);
  });

  itOnLinux('driving the agents', 'finds none in the versions that we model', () => {
    const run = spawnSync(process.execPath, [script, '--keys'], { encoding: 'utf8' });
    assert.equal(run.status, 0, run.stdout + run.stderr);
    assert.equal(run.stdout.match(/\d{3} keys, 0 neither/g).length, 4);
  });
});
