// Writes Claude Code histories in the shape that version 2.1.358 does.
const DAY = 86_400_000;
let serial = 0;

export const slugOf = (folder) => folder.replace(/[^A-Za-z0-9]/g, '-');

export const jsonLines = (records) => records.map((each) => `${JSON.stringify(each)}\n`).join('');

/** The name of a new history of a session that was started in `folder`. */
export const claudeHistory = (folder) => `~/.claude/projects/${slugOf(folder)}/${++serial}.jsonl`;

/** The two rows of a call, which is a command or `{ name, input }`. By default it ran unasked. */
export function claudeRows(cwd, call, options = {}) {
  const { output = 'ok', daysAgo = 1, decision = 'accept', source = 'config' } = options;
  const id = `toolu_${++serial}`;
  const tool = typeof call === 'string' ? { name: 'Bash', input: { command: call } } : call;
  const common = {
    cwd,
    version: options.version ?? '2.1.358',
    timestamp: new Date(Date.now() - daysAgo * DAY + serial).toISOString(),
  };
  return jsonLines([
    { type: 'assistant', message: { content: [{ type: 'tool_use', id, ...tool }] }, ...common },
    {
      type: 'user',
      message: { content: [{ tool_use_id: id, type: 'tool_result', content: output }] },
      permissionDecision: { decision, source },
      ...common,
    },
  ]);
}

/** Adds a session with these calls, started in `options.folder` or else in the project. */
export function withSession(scratch, calls, options = {}) {
  const { folder = scratch.project } = options;
  const rows = calls.map((call) => claudeRows(folder, call, options));
  return scratch.write({ [claudeHistory(folder)]: rows.join('') });
}
