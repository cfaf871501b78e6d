import assert from 'node:assert/strict';
import { digest } from '../../../src/core/base/digest.ts';
import { mask } from '../../../src/core/secrets/mask.ts';

describe('a digest', () => {
  it('is the start of SHA-256, as stored files have it', () =>
    assert.equal(digest('abc'), 'ba7816bf8f01cfea.414140de5dae2223'));

  it('is never masked, which would make all alike', () => {
    const digests = Array.from({ length: 1000 }, (_, index) => digest(`text ${index}`));
    assert.deepEqual(digests.map(mask), digests);
  });
});
