import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { canonical } from '../../src/approval/canonical.ts';
import { boxKey, randomToken, sha256, verifies } from '../../src/approval/crypto.ts';
import { newArtifact, openArtifact, sealArtifact } from '../../src/approval/harp.ts';

const { hashes, signatures } = JSON.parse(
  readFileSync(new URL('../data/harp-vectors.json', import.meta.url), 'utf8'),
);

describe('HARP', () => {
  for (const vector of hashes) {
    it(`hashes ${vector.id}`, async () =>
      assert.deepEqual(
        [canonical(vector.input), (await sha256(canonical(vector.input))) === vector.sha256],
        [vector.canonical, vector.verifies],
      ));
  }
  for (const vector of signatures) {
    it(`checks ${vector.id}`, async () =>
      assert.deepEqual(
        [
          canonical(vector.input),
          await verifies(vector.publicKey, vector.signature, vector.canonical),
        ],
        [vector.canonical, vector.verifies],
      ));
  }

  it('sorts keys by code point', () =>
    assert.equal(
      canonical({ '😀': 1, '\uff5e': 2, ab: 3, a: 4, 9: 5, 10: 6 }),
      '{"10":6,"9":5,"a":4,"ab":3,"\uff5e":2,"😀":1}',
    ));

  it('opens no artifact whose hash is of another text, or that was sealed for another id', async () => {
    const key = await boxKey(randomToken());
    const artifact = await newArtifact({ folder: '/p', text: 'ls' }, 60);
    assert.deepEqual(
      await openArtifact(key, artifact.requestId, await sealArtifact(key, artifact)),
      artifact,
    );
    await assert.rejects(
      openArtifact(
        key,
        artifact.requestId,
        await sealArtifact(key, { ...artifact, payload: { text: 'rm' } }),
      ),
      /hash/,
    );
    await assert.rejects(openArtifact(key, 'another', await sealArtifact(key, artifact)));
  });
});
