import assert from 'node:assert/strict';
import { Progress } from '../../src/cli/progress.ts';
import { finish, onEachPause, oneByOne } from '../../src/core/base/steps.ts';

/** What is drawn during work whose steps take these many milliseconds. */
function drawnDuring(durations) {
  let time = 0;
  const lines = [];
  const progress = new Progress(
    'Auditing',
    (line) => lines.push(line),
    () => time,
  );
  onEachPause(() => progress.tick());
  try {
    finish(oneByOne(durations, (duration) => (time += duration)));
  } finally {
    onEachPause(undefined);
  }
  return lines;
}

describe('progress on a terminal', () => {
  it('shows nothing for a quick run', () => {
    assert.deepEqual(drawnDuring([500, 500, 400]), []);
  });

  it('shows before two seconds are over, and not at every pause', () => {
    assert.deepEqual(drawnDuring([1900, 1, 1, 1200]), ['| Auditing (1 s)', '/ Auditing (3 s)']);
  });
});
