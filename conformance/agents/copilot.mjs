// Drives Copilot CLI's own interface in a terminal, and reads the verdicts from its event log.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { toolsFolder } from '../../scripts/tools.mjs';
import { startInTerminal, until } from '../launch.mjs';
import { startMock } from '../mock.mjs';
import { Scratch } from '../scratch.mjs';

export async function replay(cases, { program, env, prepare, meanwhile }) {
  let current, scratch, agent;
  const mock = await startMock((path, body) =>
    path.endsWith('/chat/completions') ? modelReply(body, current) : undefined,
  );
  try {
    scratch = new Scratch(cases, mock);
    scratch.putAll(cases[0].files);
    prepare?.(scratch);
    const options = {
      cwd: scratch.project,
      env: { ...scratch.env, ...ownEnv(mock, cases), ...env },
    };
    const results = [];
    for (const [index, { action }] of cases.entries()) {
      // Keys typed into a busy interface can get lost, so a case that stalls gets a fresh launch.
      for (
        let attempt = 0;
        attempt < 2 && (results[index]?.decision ?? 'unknown') === 'unknown';
        attempt++
      ) {
        current = { id: `call-${index}-${attempt}`, call: toolCall(action, scratch) };
        const seconds = agent ? 8 : 45;
        if (agent) await submit(agent, `go ${current.id}.`);
        else agent = startInTerminal(program, ['-i', `go ${current.id}.`], options);
        await meanwhile?.(() => pressEscapeTwice(agent));
        const { idle, ...result } = await observe(scratch, agent, current, seconds);
        results[index] = result;
        if (!idle) agent = await agent.stop();
      }
    }
    return results;
  } finally {
    await agent?.stop();
    mock.stop();
    scratch?.remove();
  }
}

const ownEnv = ({ origin }, cases) => ({
  // The program unpacks itself into its cache, which is too slow to repeat for each launch.
  XDG_CACHE_HOME: join(toolsFolder, 'agents/copilot-cache'),
  COPILOT_PROVIDER_BASE_URL: `${origin}/v1`,
  COPILOT_PROVIDER_API_KEY: 'dummy',
  COPILOT_MODEL: 'gpt-4.1',
  COPILOT_AUTO_UPDATE: 'false',
  // The offline mode has no fetch tool, so fetch cases send all traffic to the mock instead.
  ...(cases.some(({ action }) => action.kind === 'fetch')
    ? { HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: '127.0.0.1' }
    : { COPILOT_OFFLINE: 'true' }),
});

function toolCall(action, scratch) {
  if (action.kind === 'shell') {
    return { name: 'bash', input: { command: scratch.fill(action.command), description: 'case' } };
  }
  if (action.kind === 'mcp') return { name: `${action.server}-${action.tool}`, input: {} };
  if (action.kind === 'fetch') {
    return { name: 'web_fetch', input: { url: scratch.fill(action.url) } };
  }
  const path = scratch.locate(action.path);
  if (!existsSync(path)) scratch.put(path, 'sample\n');
  if (action.kind === 'read') return { name: 'view', input: { path } };
  const text = readFileSync(path, 'utf8');
  return { name: 'edit', input: { path, old_str: text, new_str: `${text}\n` } };
}

function modelReply(body, current) {
  const fresh =
    body.tools?.length &&
    !current.sent &&
    JSON.stringify(body.messages).includes(`go ${current.id}.`);
  if (fresh) current.sent = true;
  const call = {
    index: 0,
    id: current.id,
    type: 'function',
    function: { name: current.call.name, arguments: JSON.stringify(current.call.input) },
  };
  const message = { role: 'assistant', ...(fresh ? { tool_calls: [call] } : { content: 'done' }) };
  const json = {
    id: 'r',
    model: body.model,
    choices: [
      {
        index: 0,
        [body.stream ? 'delta' : 'message']: message,
        finish_reason: fresh ? 'tool_calls' : 'stop',
      },
    ],
  };
  return body.stream ? { events: [json, '[DONE]'] } : { json };
}

async function submit(agent, text) {
  await sleep(400);
  agent.type(text);
  await sleep(250);
  agent.output = '';
  agent.type('\r');
}

async function pressEscapeTwice(agent) {
  agent.type('\x1b');
  await sleep(300);
  agent.type('\x1b');
}

export function readEvents(scratch) {
  const folder = scratch.locate('~/.copilot/session-state');
  const logs = (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name, 'events.jsonl'))
    .filter(existsSync);
  return logs.flatMap((log) =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line)),
  );
}

async function observe(scratch, agent, { id, call }, seconds) {
  const find = (wanted) =>
    readEvents(scratch).find(
      ({ type, data }) => type === wanted && (data.permissionRequest ?? data).toolCallId === id,
    )?.data;
  const event = await until(
    () =>
      (/esc to cancel/i.test(agent.output) && find('permission.requested')) ||
      find('tool.execution_complete'),
    seconds,
  );
  if (!event) return { decision: 'unknown', detail: agent.output.slice(-400) };
  if (event.permissionRequest) {
    await sleep(200);
    agent.type('\x1b');
    const { kind, commandIdentifiers, paths, url } = event.promptRequest ?? event.permissionRequest;
    return {
      decision: 'ask',
      detail: `${kind} ${commandIdentifiers ?? paths ?? url ?? ''}`,
      idle: await until(() => agent.output.includes('cancelled by user'), 5),
    };
  }
  const detail = event.error?.message ?? event.result?.content;
  return {
    decision: decisionOf(event, call, detail),
    detail,
    idle: await until(
      () =>
        readEvents(scratch).findLast(({ type }) => type.startsWith('assistant.turn')).type ===
        'assistant.turn_end',
      5,
    ),
  };
}

/** What the event that ends a tool call proves. */
function decisionOf({ error }, call, detail) {
  if (error?.code === 'denied' || /^Tool '.*' does not exist/.test(detail)) return 'deny';
  // The mock proxy turns HTTPS away, so a fetch that was let through still fails.
  if (error && call.name !== 'web_fetch') return 'unknown';
  return 'allow';
}
