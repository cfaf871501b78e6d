import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { WaitingCalls } from '../../../src/extension/waiting/calls.ts';
import { stateOf } from '../../../src/extension/waiting/wording.ts';

describe('the calls that wait in a window', () => {
  let calls, changes;

  beforeEach(() => {
    mock.timers.enable({ apis: ['setInterval', 'setTimeout'] });
    changes = 0;
    calls = new WaitingCalls(() => changes++);
  });
  afterEach(() => mock.timers.reset());

  function arrive() {
    let settle;
    const gone = new Promise((resolve) => (settle = resolve));
    const end = (ending) => {
      settle(ending);
      return gone;
    };
    return { ...calls.add({ text: 'git push -f' }, gone), end };
  }

  it('tick only while one waits', async () => {
    const changesIn = (ms) => {
      changes = 0;
      mock.timers.tick(ms);
      return changes;
    };
    assert.equal(changesIn(60_000), 0);
    const { end } = arrive();
    assert.equal(changesIn(5000), 5);
    await end({ kind: 'timeout' });
    assert.deepEqual([changesIn(60_000), calls.listed], [1, []]);
    assert.equal(changesIn(60_000), 0);
  });

  for (const [ending, state] of [
    [{ kind: 'answered', answer: 'allow', where: 'here' }, 'Allowed'],
    [{ kind: 'answered', answer: 'deny', where: 'phone' }, 'Denied on a phone'],
    [{ kind: 'timeout' }, 'Denied, since the time ran out'],
    [{ kind: 'unknown' }, 'Allow sent, not confirmed'],
  ]) {
    it(`say "${state}" only on the hook's word, and take one answer`, async () => {
      const { call, isAllowed, end } = arrive();
      assert.deepEqual([calls.answer(call, 'allow'), calls.answer(call, 'deny')], [true, false]);
      assert.deepEqual([await isAllowed, stateOf(call)], [true, 'Allow sent…']);
      await end(ending);
      assert.equal(stateOf(call), state);
    });
  }

  it('keep Allow off a toast that takes the place of one that just went', async () => {
    await arrive().end({ kind: 'timeout' });
    const { call } = arrive();
    assert.equal(calls.standsAlone(call), false);
    mock.timers.tick(3000);
    assert.equal(calls.standsAlone(call), true);
  });
});
