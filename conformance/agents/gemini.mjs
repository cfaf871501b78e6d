// Drives Gemini CLI over its editor protocol (ACP), which is fast, or through its terminal
// interface where the two differ.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startInTerminal, startPiped, until } from '../launch.mjs';
import { startMock } from '../mock.mjs';
import { Scratch } from '../scratch.mjs';

const QUIET = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  model: { name: 'gemini-2.5-flash', disableLoopDetection: true },
  tools: { useRipgrep: false },
};

/** Over ACP no hook runs, and auto_edit writes through a deny that has a pattern. */
function needsTerminal(cases) {
  const text = Object.values(cases[0].files).join('\n');
  return text.includes('"hooks"') || (text.includes('auto_edit') && text.includes('argsPattern'));
}

export async function replay(
  cases,
  { program, env, prepare, meanwhile, terminal = needsTerminal(cases) },
) {
  let turns, scratch, agent;
  const mock = await startMock((path, body) => {
    const streamed = path.endsWith(':streamGenerateContent') && body.contents;
    const json = {
      candidates: [
        {
          content: { role: 'model', parts: [streamed ? turns.reply(body) : { text: '{}' }] },
          finishReason: 'STOP',
        },
      ],
      totalTokens: 1,
    };
    return streamed ? { events: [json] } : { json };
  });
  try {
    scratch = new Scratch(cases, mock);
    layOut(cases[0].files, scratch);
    prepare?.(scratch);
    turns = new Turns(cases.map(({ action }) => toolCall(action, scratch)));
    const own = {
      NO_COLOR: '1',
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: mock.origin,
      GEMINI_CLI_NO_RELAUNCH: '1',
    };
    agent = (terminal ? driveTerminal : driveAcp)(
      program,
      { cwd: scratch.project, env: { ...scratch.env, ...own, ...env } },
      turns,
    );
    await meanwhile?.(() => agent.type('\x1b'));
    await until(() => turns.finished || agent.exited, 60 + 3 * cases.length);
    return cases.map(
      (_, index) =>
        turns.results[index] ?? { decision: 'unknown', detail: agent.output.slice(-400) },
    );
  } finally {
    await agent?.stop();
    mock.stop();
    scratch?.remove();
  }
}

function layOut({ '~/.gemini/settings.json': userText = '{}', ...files }, scratch) {
  const user = JSON.parse(userText);
  for (const [key, value] of Object.entries(QUIET)) user[key] = { ...value, ...user[key] };
  scratch.putAll({
    '~/.gemini/settings.json': JSON.stringify(user),
    '~/.gemini/trustedFolders.json': '{"{project}":"TRUST_FOLDER"}',
    ...files,
  });
}

function toolCall({ kind, command, path, url, server, tool }, scratch) {
  if (kind === 'shell') {
    return { name: 'run_shell_command', args: { command: scratch.fill(command) } };
  }
  if (kind === 'fetch') {
    return { name: 'web_fetch', args: { prompt: `Summarise ${scratch.fill(url)}` } };
  }
  if (kind === 'mcp') return { name: `mcp_${server}_${tool}`, args: {} };
  const target = scratch.locate(path);
  const file_path = path.startsWith('~/') ? target : scratch.fill(path);
  if (kind === 'edit') return { name: 'write_file', args: { file_path, content: '{}\n' } };
  if (!existsSync(target)) scratch.put(path, 'sample\n');
  return { name: 'read_file', args: { file_path } };
}

/** The model: each of its turns settles the call in flight and issues the next. */
class Turns {
  results = [];
  inFlight = false;
  onCall = () => {};

  constructor(calls) {
    this.calls = calls;
  }

  get finished() {
    return this.results.length === this.calls.length;
  }

  settle(result) {
    if (this.inFlight) this.results.push(result);
    this.inFlight = false;
  }

  reply({ contents }) {
    const answer = contents.at(-1).parts.find((part) => part.functionResponse);
    if (answer) this.settle(verdictOf(answer.functionResponse.response));
    if (this.finished) return { text: 'Done.' };
    this.inFlight = true;
    this.onCall();
    return { functionCall: this.calls[this.results.length], thoughtSignature: 'c2ln' };
  }
}

function verdictOf(response) {
  const detail = String(response.error ?? response.output ?? JSON.stringify(response));
  // web_fetch turns down loopback hosts itself, after the permission check has passed.
  const passed = !response.error || detail.includes('[Blocked Host]');
  return {
    decision: passed && !detail.startsWith('Command injection detected') ? 'allow' : 'deny',
    detail,
  };
}

function driveAcp(program, options, turns) {
  const send = (message) => agent.send({ jsonrpc: '2.0', ...message });
  let sessionId;
  const agent = startPiped(program, ['--acp'], options, ({ id, method, result }) => {
    sessionId ??= result?.sessionId;
    if (method === 'session/request_permission') {
      turns.settle({ decision: 'ask' });
      send({ id, result: { outcome: { outcome: 'cancelled' } } });
    } else if (id === 'hello') {
      send({ id: 'open', method: 'session/new', params: { cwd: options.cwd, mcpServers: [] } });
    } else if (result && !turns.finished) {
      send({
        id: 'go',
        method: 'session/prompt',
        params: { sessionId, prompt: [{ type: 'text', text: 'go' }] },
      });
    }
  });
  send({
    id: 'hello',
    method: 'initialize',
    params: { protocolVersion: 1, clientCapabilities: {} },
  });
  return agent;
}

function driveTerminal(program, options, turns) {
  const agent = startInTerminal(program, ['-i', 'go'], options);
  turns.onCall = () => (agent.output = '');
  agent.child.stdout.on('data', async () => {
    if (!turns.inFlight || !agent.output.includes('Allow once')) return;
    turns.settle({ decision: 'ask' });
    const turn = turns.results.length;
    const idle = () =>
      !turns.inFlight && !turns.finished && turns.results.length === turn && !agent.exited;
    // Escape declines and ends the turn, so a new prompt is typed until the model is called again.
    for (let keys = ['\x1b', 'go', '\r']; idle(); keys = ['go', '\r']) {
      for (const key of keys) {
        await sleep(250);
        if (idle()) agent.type(key);
      }
      await until(() => !idle(), 3);
    }
  });
  return agent;
}
