import assert from 'node:assert/strict';
import { decode, decoding } from '../../src/workspace/encoding.ts';

describe('decoding a file of megabytes', () => {
  // With its odd length, the end of a step falls at every place within a character.
  const text = 'é—😀\uFEFFa'.repeat(600_000);

  it('pauses on the way', () => assert.ok([...decoding(Buffer.from(text))].length > 10));

  it('keeps each character whole', () => {
    assert.deepEqual(decode(Buffer.from(`\uFEFF${text}`)), { text });
    assert.ok(decode(Buffer.from(`\uFEFF${text}`, 'utf16le')).text === text);
  });

  it('points at a character that the end of the file cuts off', () => {
    const { trouble } = decode(Buffer.from(`${text}—`).subarray(0, -1));
    assert.equal(trouble.span.start, text.length);
  });
});
