import assert from 'node:assert/strict';
import { history } from '../../src/core/agents/opencode/history.ts';
import { readHistories } from '../../src/workspace/agent-histories.ts';
import { toCorePath } from '../../src/workspace/machine.ts';
import { openDatabase } from '../../src/workspace/sqlite.ts';
import { Scratch } from '../support/scratch.js';

const FILE = '~/.local/share/opencode/opencode.db';

const call = (callID, command, start = 5) => {
  const state = { status: 'completed', input: { command }, time: { start } };
  return JSON.stringify({ type: 'tool', tool: 'bash', callID, state });
};

/** Each part is a session's id and its data. */
function withParts(parts) {
  const scratch = new Scratch({ [FILE]: '' }, { git: false });
  const database = openDatabase(scratch.path(FILE));
  database.exec(`CREATE TABLE session (id, directory);
    CREATE TABLE part (session_id, time_created, data);
    INSERT INTO session VALUES ('here', '/code/a'), ('fork', '/code/a'), ('other', '/code/b');
    BEGIN`);
  for (const part of parts) database.prepare('INSERT INTO part VALUES (?, 5, ?)').run(...part);
  database.exec('COMMIT');
  database.close();
  return scratch;
}

const read = ({ home }) =>
  readHistories({
    formats: [history],
    machine: { platform: 'linux', home: toCorePath(home), env: {} },
    from: 0,
    wants: (agent, start) => start === '/code/a',
  });

describe("opencode's database", () => {
  it("gives each of a project's calls once, however many there are", async () => {
    const many = Array.from({ length: 450 }, (_, time) => ['here', call('call_0', 'ls', time)]);
    const { calls, gaps } = await read(
      withParts([
        ...many,
        ['fork', call('call_0', 'ls', 7)],
        ['here', '{"type":"text","text":"done"}'],
        ['other', call('x', 'make')],
      ]),
    );
    assert.deepEqual([calls.length, gaps], [450, []]);
  });

  it('has a gap for a damaged row, and the other rows are read', async () => {
    const parts = ['{"type":"to', call('a', 'ls')].map((data) => ['here', data]);
    const { calls, gaps } = await read(withParts(parts));
    assert.deepEqual([calls.length, gaps.map(({ cause }) => cause)], [1, ['torn']]);
  });

  it('is a gap if it is no database, or has other tables', async () => {
    for (const content of ['this is no database, but long enough to be taken for one', '']) {
      const { gaps } = await read(new Scratch({ [FILE]: content }, { git: false }));
      assert.match(gaps[0].detail, /not a database|no such table/);
    }
  });
});
