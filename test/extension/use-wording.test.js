import assert from 'node:assert/strict';
import { useInWords } from '../../src/extension/use-wording.ts';

describe("a grant's use in words", () => {
  const friday = new Date(2026, 11, 18, 9).getTime();
  const used = (uses, day) =>
    useInWords({ uses, lastUsed: new Date(2026, 11, day, 8).getTime() }, friday);

  it('names a day as a person would', () => {
    assert.equal(used(1, 18), 'used once, today');
    assert.equal(used(2, 17), 'used 2 times, last time yesterday');
    assert.equal(used(14, 15), 'used 14 times, last on Tuesday');
    assert.equal(used(14, 11), 'used 14 times, last on Dec 11');
  });

  it('says unused only where the report does, and for the days that it rests on', () => {
    const basis = { calls: 40, days: 12 };
    assert.equal(useInWords({ uses: 0, unused: true, basis }), 'unused in 12 days');
    assert.equal(useInWords({ uses: 0, unused: false, basis }), undefined);
  });
});
