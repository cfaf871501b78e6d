// `usage` against the histories that the real agents wrote, and against damaged ones.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claudeHistory, claudeRows, jsonLines, slugOf, withSession } from '../support/histories.js';
import { Scratch, itOnPosix } from '../support/scratch.js';

const recordings = readFileSync(new URL('../data/histories.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** Codex records this declined patch as it does an interrupted one. */
const UNTOLD = { 'codex-5': '.codex/todo.md' };

function laidOut({ files, start }) {
  const scratch = new Scratch({}, { git: false });
  const hash = createHash('sha256').update(join(scratch.project, start)).digest('hex');
  const fill = (text) =>
    text
      .replaceAll('{project}', scratch.project)
      .replaceAll('{home}', scratch.home)
      .replaceAll('{project-slug}', slugOf(scratch.project))
      .replaceAll('{project-name}', basename(scratch.project))
      .replaceAll('{start-sha256}', hash);
  return scratch.write(Object.fromEntries(Object.entries(files).map((file) => file.map(fill))));
}

const textOf = ({ command, path, url, server, tool }) =>
  command ?? path ?? url ?? `${server} ${tool}`;

describe('usage of recorded sessions', () => {
  for (const { id, title, calls, secrets, ...recording } of recordings) {
    itOnPosix('a history with POSIX paths', `${id}: ${title}`, () => {
      const report = laidOut(recording).json('usage', '--since', 'all');
      const masked = (text) => secrets.reduce((left, each) => left.replace(each, '•••'), text);
      const left = [...report.calls];

      for (const { action, outcome, asked, visible } of calls) {
        const text = masked(textOf(action));
        const index = left.findIndex((call) => textOf(call.action) === text);
        assert.notEqual(index, -1, `${text} is missing`);
        const [call] = left.splice(index, 1);
        assert.equal(call.action.kind, action.kind);
        assert.equal(call.outcome, text === UNTOLD[id] ? 'unknown' : outcome, text);
        if (visible || call.asked !== undefined) assert.equal(call.asked, asked, text);
      }
      assert.deepEqual(left, []);
      assert.deepEqual(report.unread, []);
      for (const secret of secrets) assert.ok(!JSON.stringify(report).includes(secret));
    });
  }
});

describe('usage of a Codex script', () => {
  const timestamp = new Date().toISOString();
  const script = (id, command, output) => [
    {
      type: 'custom_tool_call',
      call_id: id,
      name: 'exec',
      input: `await tools.exec_command({cmd: "${command}"})`,
    },
    { type: 'custom_tool_call_output', call_id: id, output: [{ text: output }] },
  ];

  it('counts a command that outlasts its script once, whether or not it ever ends', () => {
    const scratch = new Scratch();
    const command = ['/bin/bash', '-lc', 'make all'];
    const item = { type: 'CommandExecution', id: 'c', command, status: 'completed', exit_code: 0 };
    const payloads = [
      ...script('a', 'npm run dev', 'listening'),
      ...script('b', 'make all', ''),
      { type: 'item_completed', item },
    ];
    scratch.write({
      '~/.codex/sessions/2026/01/01/a.jsonl': jsonLines([
        { type: 'session_meta', payload: { cwd: scratch.project } },
        ...payloads.map((payload) => ({ timestamp, payload })),
      ]),
    });
    assert.deepEqual(
      scratch.json('usage').calls.map(({ action, outcome }) => `${action.command}: ${outcome}`),
      ['npm run dev: unknown', 'make all: ran'],
    );
  });
});

describe('usage of a damaged history', () => {
  const settings = { permissions: { allow: ['Bash(npm *)', 'Bash(make *)'] } };
  const project = () =>
    withSession(new Scratch({ '.claude/settings.json': settings }, { git: false }), ['npm test']);

  function check(scratch, commands, unread) {
    const report = scratch.json('usage');
    assert.deepEqual(
      report.calls.map(({ action }) => action.command),
      commands,
    );
    assert.deepEqual(
      report.unread.map(({ cause, line, lines }) => ({ cause, line, lines })),
      unread,
    );
    assert.equal(report.grants.at(-1).unused, unread.length === 0);
  }

  function between(damage) {
    const scratch = project();
    const [before, after] = ['npm ci', 'npm ls'].map((each) => claudeRows(scratch.project, each));
    return scratch.write({ [claudeHistory(scratch.project)]: before + damage(scratch) + after });
  }

  const damages = [
    ['a torn line', 'torn', () => '{"type":"assistant","message":{"con\n'],
    ['a line torn at a brace', 'torn', () => '{"a":[{"type":"tool_use","input":{}\n'],
    ['NUL bytes', 'torn', () => '\0\0\0\0\n'],
    ['a huge line', 'too-long', () => `{"a":"${'x'.repeat(34 << 20)}"}\n`],
    [
      'an unknown version',
      'unknown-format',
      ({ project: cwd }) => claudeRows(cwd, 'make', { version: '9.0.0' }),
    ],
  ];
  for (const [title, cause, damage] of damages) {
    it(`skips ${title}, names it, and calls nothing unused`, () => {
      check(between(damage), ['npm test', 'npm ci', 'npm ls'], [{ cause, line: 3, lines: 1 }]);
    });
  }

  it('reads across chunks, and does not split at U+2028', () => {
    const output = 'é\u2028'.repeat(500_000);
    const scratch = withSession(project(), ['npm run é\u00e9', 'npm ls'], { output });
    check(scratch, ['npm test', 'npm run éé', 'npm ls'], []);
  });

  it('tells input that the agent refused from input that it ran and we cannot read', () => {
    const call = { name: 'Bash', input: { script: 'make' } };
    check(withSession(project(), [call], { decision: 'reject' }), ['npm test'], []);
    const gap = { cause: 'unknown-format', line: undefined, lines: 1 };
    check(withSession(project(), [call]), ['npm test'], [gap]);
  });

  it("is not held up by another project's damage", () => {
    const scratch = project();
    const other = join(scratch.base, 'project-two');
    scratch.write({ [claudeHistory(other)]: `${claudeRows(other, 'make')}{"torn\n` });
    check(scratch, ['npm test'], []);
  });

  itOnPosix('a closed folder', 'names a closed folder once', () => {
    const scratch = project().write({ '~/.claude/projects/closed/a.jsonl': '' }).unprivileged();
    scratch.withMode('~/.claude/projects/closed', 0o000, () => {
      check(scratch, ['npm test'], [{ cause: 'unreadable', line: undefined, lines: undefined }]);
      assert.match(
        scratch.run(['usage']).stdout,
        /Skipped: ~\/.claude\/projects\/closed cannot be read: permission is denied/,
      );
    });
  });

  it('names a compressed session, and one of a format that is too old', () => {
    const { unread } = new Scratch({
      '~/.codex/archived_sessions/a.jsonl.zst': 'zstd',
      '~/.codex/sessions/2025/08/01/b.jsonl': jsonLines([{ type: 'function_call', name: 'shell' }]),
    }).json('usage');
    assert.deepEqual(
      unread.map(({ path, message }) => `${path} ${message}`),
      [
        '~/.codex/archived_sessions/a.jsonl.zst is compressed',
        '~/.codex/sessions/2025/08/01/b.jsonl has 1 line of an unknown version or format',
      ],
    );
  });

  itOnPosix('a link', 'finds the history of a project that is named through a link', () => {
    const scratch = project();
    symlinkSync(scratch.project, join(scratch.base, 'link'));
    const { grants } = scratch.json('usage', join(scratch.base, 'link'));
    assert.equal(grants[0].uses, 1);
  });
});
