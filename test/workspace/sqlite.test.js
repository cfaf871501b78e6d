// Some runtimes have a `node:sqlite` that throws, such as an Electron built without it.
import assert from 'node:assert/strict';
import { excerpt } from '../../src/core/agents/cursor/state.ts';
import { history } from '../../src/core/agents/opencode/history.ts';
import { readHistories } from '../../src/workspace/agent-histories.ts';
import { readExcerpt } from '../../src/workspace/database-excerpt.ts';
import { toCorePath } from '../../src/workspace/machine.ts';
import { readState } from '../../src/workspace/state-database.ts';
import { Scratch } from '../support/scratch.js';
import { USER_FOLDER } from '../support/state.js';

const VS_CODE = `${USER_FOLDER}/globalStorage/state.vscdb`;
const CURSOR = VS_CODE.replace('Code', 'Cursor');
const OPENCODE = '~/.local/share/opencode/opencode.db';
const FILES = { [VS_CODE]: 'rows', [CURSOR]: 'rows', [OPENCODE]: 'rows' };

/** Needs nothing from outside itself, so that its text can be loaded into another process. */
function breakSqlite(failing, code) {
  const step = (name, result) => {
    if (name === failing) throw Object.assign(new Error(`no ${name} today`), { code });
    return result;
  };
  const statement = { all: () => step('query', []), get: () => step('query') };
  function DatabaseSync() {
    const prepare = () => step('prepare', statement);
    return step('open', { prepare, exec: () => undefined, close: () => step('close') });
  }
  const real = process.getBuiltinModule;
  process.getBuiltinModule = (id) =>
    id === 'node:sqlite' ? step('load', { DatabaseSync }) : real(id);
}

describe('a node:sqlite that throws', () => {
  const real = process.getBuiltinModule;
  afterEach(() => (process.getBuiltinModule = real));

  for (const step of ['load', 'open', 'prepare', 'query', 'close']) {
    for (const code of [undefined, 'ENOENT']) {
      it(`leaves each database unread, at ${step} with the code ${code}`, async () => {
        const scratch = new Scratch(FILES, { git: false });
        breakSqlite(step, code);
        const { gaps } = await readHistories({
          formats: [history],
          machine: { platform: 'linux', home: toCorePath(scratch.home), env: {} },
          from: 0,
          wants: () => true,
        });
        assert.deepEqual(
          gaps.map(({ cause }) => cause),
          ['unreadable'],
        );
        assert.match(readState(scratch.path(VS_CODE)).trouble.message, /cannot be read/);
        assert.match(readExcerpt(scratch.path(CURSOR), excerpt).trouble.message, /cannot be read/);
      });
    }
  }

  it('leaves the warnings of the process on', () => {
    const { name } = process.emitWarning;
    breakSqlite('load');
    readState(new Scratch(FILES, { git: false }).path(VS_CODE));
    assert.ok(process.emitWarning.name.endsWith(name) && process.emitWarning.length > 0);
  });

  it('shows in what scan and usage print', () => {
    const scratch = new Scratch({ ...FILES, '~/break.cjs': `(${breakSqlite})('load');` });
    scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(scratch.path('~/break.cjs'))}`;
    const unread = scratch.json('scan').findings.filter(({ message }) => /no load/.test(message));
    assert.deepEqual(unread.map(({ path }) => path).sort(), [VS_CODE, CURSOR]);
    assert.match(scratch.run(['usage']).stdout, /opencode\.db.*no load today/s);
  });
});
