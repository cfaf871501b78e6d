import assert from 'node:assert/strict';
import { reveal } from '../../../src/core/secrets/mask.ts';
import { visibleLine } from '../../../src/phone/visible.ts';

describe('what a person is shown', () => {
  for (const [where, show] of Object.entries({
    'on the computer': reveal,
    'on the phone': visibleLine,
  })) {
    it(`spells out what hides, and leaves ordinary text and emoji alone, ${where}`, () => {
      assert.equal(
        show('a\u202e\u3164\ufe0f\u200d1\ufe0f\u2800\r\n😀\ufe0f\ufe0f\u{e0101}'),
        'a\\u{202e}\\u{3164}\\u{fe0f}\\u{200d}1\\u{fe0f}\\u{2800}\\r\\n😀\ufe0f\\u{fe0f}\\u{e0101}',
      );
      const ordinary = 'café 한국어 日本語 ⚠️ 1️⃣ 👩🏽‍💻 ❤️‍🔥';
      assert.equal(show(ordinary), ordinary);
    });
  }

  it('marks a false space on the phone alone, since file names hold them', () =>
    assert.deepEqual([visibleLine('a\u00a0b'), reveal('a\u00a0b')], ['a\\u{a0}b', 'a\u00a0b']));
});
