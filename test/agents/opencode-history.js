// Has the real opencode make some calls, and prints what Grantwatch reads of them while it runs.
import { execFileSync } from 'node:child_process';
import { replay } from '../../conformance/replay.mjs';
import { historyFormats } from '../../src/core/agents/histories.ts';
import { describeAction } from '../../src/core/model/action.ts';
import { readHistories } from '../../src/workspace/agent-histories.ts';
import { BINARY } from '../support/scratch.js';

const bash = { '*': 'ask', 'git *': 'allow', 'make *': 'allow', 'rm *': 'deny' };
const mcp = { tracker: { type: 'local', command: ['mock-mcp'] } };
const files = { 'opencode.json': JSON.stringify({ permission: { bash }, mcp }) };
const shell = (command) => ({ kind: 'shell', command });
const cases = [
  { action: shell('git status') },
  { action: shell('git push --force') },
  { action: shell('rm -rf build') },
  { action: shell('npm publish'), reply: 'reject' },
  { action: { kind: 'edit', path: 'a.txt' } },
  { action: { kind: 'mcp', server: 'tracker', tool: 'create_issue' } },
].map((each) => ({ files, ...each }));

async function inspect({ home, project }) {
  const machine = { platform: 'linux', home, env: {} };
  const { calls, gaps } = await readHistories({
    formats: historyFormats,
    machine,
    from: 0,
    wants: (agent, start) => start === project,
  });
  const run = (...args) =>
    execFileSync(process.execPath, [BINARY, ...args], {
      cwd: project,
      env: { HOME: home, PATH: process.env.PATH },
      encoding: 'utf8',
    });
  const told = calls.map(
    ({ action, outcome }) => `${outcome} ${describeAction(action).replace(`${project}/`, '')}`,
  );
  console.log(JSON.stringify({ told, gaps, usage: run('usage'), replay: run('gate', 'replay') }));
}

await replay('opencode', cases, { program: process.argv[2], inspect }).next();
process.exit(0);
