// These chats follow VS Code's source. None was recorded from the editor.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { jsonLines } from '../support/histories.js';
import { Scratch, itOnLinux } from '../support/scratch.js';

const WINDOW = '~/.config/Code/User/workspaceStorage/a1';
const timestamp = Date.now() - 60_000;

const part = (toolCallId, toolId, isConfirmed, more) => ({
  kind: 'toolInvocationSerialized',
  toolCallId,
  toolId,
  isConfirmed,
  ...more,
});
const terminal = (id, original, isConfirmed, edits) =>
  part(id, 'run_in_terminal', isConfirmed, {
    toolSpecificData: { kind: 'terminal', commandLine: { original, ...edits } },
  });

function withChats(files) {
  const scratch = new Scratch({
    '.vscode/settings.json': { 'chat.tools.terminal.autoApprove': { make: true, docker: true } },
  });
  scratch.write({ [`${WINDOW}/workspace.json`]: { folder: pathToFileURL(scratch.project).href } });
  for (const [name, content] of Object.entries(files(scratch))) {
    scratch.write({ [`${WINDOW}/chatSessions/${name}`]: content });
  }
  return scratch.json('usage');
}

const told = ({ calls }) =>
  calls.map(
    ({ action, outcome, asked }) => `${Object.values(action).join(' ')}: ${outcome} ${asked}`,
  );

describe("usage of VS Code's chats", () => {
  const check = (title, test) => itOnLinux("the place of VS Code's files", title, test);

  check('follows the changes to a chat, and keeps the calls of a request that was undone', () => {
    const response = ['requests', 0, 'response'];
    const edited = terminal('b', 'npm i', { type: 4 }, { userEdited: 'npm ci' });
    const later = [
      terminal('c', 'npm publish', { type: 5 }),
      terminal('d', 'sudo ls', { type: 0 }),
    ];
    const report = withChats(() => ({
      'a.jsonl': jsonLines([
        { kind: 0, v: { version: 3, requests: [] } },
        { kind: 2, k: ['requests'], v: [{ timestamp, response: [] }] },
        {
          kind: 2,
          k: response,
          v: [terminal('a', 'make all', { type: 1 }), terminal('b', 'npm i')],
        },
        { kind: 2, k: response, i: 1, v: [edited] },
        { kind: 2, k: ['requests'], i: 0, v: [{ timestamp: timestamp + 1, response: later }] },
        { kind: 2, k: response, v: [terminal('e', 'make docs')] },
      ]),
    }));

    assert.deepEqual(told(report), [
      'shell make all: ran false',
      'shell npm ci: ran true',
      'shell npm publish: declined true',
      'shell sudo ls: denied undefined',
      'shell make docs: unknown undefined',
    ]);
    assert.deepEqual(
      report.grants.map(({ uses }) => uses),
      [2, 0],
    );
  });

  check('finds the file, the page and the MCP tool of a call', () => {
    const report = withChats(({ project }) => {
      const uris = { a: { scheme: 'file', path: `${project}/a.js` } };
      const response = [
        part('a', 'copilot_readFile', { type: 1 }, { invocationMessage: { uris } }),
        part('b', 'copilot_createFile', { type: 2 }),
        part('c', 'copilot_fetchWebPage', { type: 1 }),
        part('x', 'vscode_fetchWebPage_internal', { type: 4 }),
        part('d', 'mcp_my_wiki_find_page', { type: 3 }, { source: { label: 'my wiki' } }),
      ];
      const toolCalls = [
        ['b__vscode-1', 'create_file', { filePath: `${project}/b.js`, content: '' }],
        ['c__vscode-2', 'fetch_webpage', { urls: ['https://example.com/a'] }],
      ].map(([id, name, input]) => ({ id, name, arguments: JSON.stringify(input) }));
      const result = { metadata: { toolCallRounds: [{ toolCalls }] } };
      return {
        'a.jsonl': jsonLines([
          { kind: 0, v: { version: 3, requests: [{ timestamp, response }] } },
          { kind: 1, k: ['requests', 0, 'result'], v: result },
        ]),
      };
    });

    assert.deepEqual(told(report), [
      'read a.js: ran false',
      'edit b.js: ran false',
      'fetch https://example.com/a: ran undefined',
      'mcp my wiki find_page: ran false',
    ]);
    assert.deepEqual(report.unread, []);
  });

  check('reads a chat that is one document, and names one of an unknown version', () => {
    const requests = [{ timestamp, response: [terminal('a', 'make all', true)] }];
    const report = withChats(() => ({
      'a.json': { version: 3, requests },
      'b.jsonl': jsonLines([{ kind: 0, v: { version: 4, requests } }]),
    }));

    assert.deepEqual(told(report), ['shell make all: ran undefined']);
    assert.equal(report.unread[0].cause, 'unknown-format');
    assert.equal(report.grants[1].unused, false);
  });
});
