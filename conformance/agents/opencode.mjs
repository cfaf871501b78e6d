// Drives `opencode serve`. Its shell is a stub that runs nothing, so a prompt can be approved, to
// see whether a refusal follows it.
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onPath } from '../../scripts/setup.mjs';
import { startPiped, until } from '../launch.mjs';
import { REACHED, startMock } from '../mock.mjs';
import { Scratch } from '../scratch.mjs';

const SWITCHED_OFF = 'AUTOUPDATE MODELS_FETCH LSP_DOWNLOAD DEFAULT_PLUGINS EMBEDDED_WEB_UI FFF';
const RAN = new RegExp(`${REACHED}|Wrote file successfully|<content>`);
const REFUSED = /rule which prevents|unavailable tool|Grantwatch/i;

/** `inspect` is given the scratch folder after the last case, while opencode still runs. */
export async function replay(cases, { program, env, prepare, inspect, meanwhile }) {
  let current, scratch, agent;
  const mock = await startMock((path, body) => {
    if (path.startsWith('/npm/')) return { status: 404 };
    return path.endsWith('/chat/completions') ? modelReply(body, current) : undefined;
  });
  try {
    // A command never runs here, whatever it names.
    scratch = new Scratch(cases, { port: mock.port, runsCommands: false });
    scratch.putAll(cases[0].files);
    prepare?.(scratch);
    const options = { cwd: scratch.root, env: { ...setUp(scratch, mock), ...env } };
    agent = startPiped(program, ['serve', '--hostname=127.0.0.1', '--port=0'], options, () => {});
    agent.child.stdout.on('data', (data) => (agent.output += data));
    const origin = await until(() => /listening on (http:\S+)/.exec(agent.output)?.[1], 90);
    if (!origin) return cases.map(() => ({ decision: 'unknown', detail: agent.output }));

    const post = poster(origin, scratch.project);
    await onPrompts(origin, ({ id, permission }) => {
      current.asked = permission;
      post(`/permission/${id}/reply`, { reply: current.reply }).catch(() => {});
    });

    const results = [];
    for (const { action, reply = 'once' } of cases) {
      current = { id: `call-${results.length}`, call: toolCall(action, scratch), reply };
      results.push(await outcomeOf(current, post, meanwhile));
    }
    await inspect?.(scratch);
    return results;
  } finally {
    await agent?.stop();
    mock.stop();
    scratch?.remove();
  }
}

/** Returns the environment. */
function setUp(scratch, { origin }) {
  const shell = join(scratch.root, 'shell/bash');
  scratch.put(shell, `#!/bin/sh\necho ${REACHED}\n`, 0o755);
  // opencode itself finds the top of the repository with git.
  rmSync(join(scratch.bin, 'git'));
  symlinkSync(onPath('git'), join(scratch.bin, 'git'));

  // It installs its plugin package into each config folder, unless a lock file lists it already.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  const present = ['.opencode', '~/.opencode'].filter((each) => existsSync(scratch.locate(each)));
  for (const folder of ['~/.config/opencode', ...present]) {
    scratch.put(`${folder}/node_modules/.keep`, '');
    scratch.put(`${folder}/package-lock.json`, JSON.stringify(lock));
  }

  const options = { baseURL: `${origin}/v1`, apiKey: 'dummy' };
  const provider = { mock: { npm: '@ai-sdk/openai-compatible', options, models: { model: {} } } };
  const settings = { model: 'mock/model', enabled_providers: ['mock'], provider, shell };
  return {
    ...scratch.env,
    ...Object.fromEntries(SWITCHED_OFF.split(' ').map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    SHELL: shell,
    npm_config_registry: `${origin}/npm/`,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...settings, share: 'disabled', snapshot: false }),
  };
}

const poster = (origin, directory) => async (route, body) => {
  const response = await fetch(`${origin}${route}?${new URLSearchParams({ directory })}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(120_000),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
};

async function onPrompts(origin, listener) {
  const events = await new Promise((resolve, reject) => {
    get(`${origin}/global/event`, resolve).on('error', reject);
  });
  createInterface({ input: events })
    .on('error', () => {})
    .on('line', (line) => {
      const { payload } = line.startsWith('data:') ? JSON.parse(line.slice('data:'.length)) : {};
      if (payload?.type === 'permission.asked') listener(payload.properties);
    });
}

function toolCall(action, scratch) {
  if (action.kind === 'shell') {
    return { name: 'bash', input: { command: scratch.fill(action.command), description: 'case' } };
  }
  if (action.kind === 'mcp') {
    return { name: `${action.server}_${action.tool}`.replace(/[^\w-]/g, '_'), input: {} };
  }
  if (action.kind === 'fetch') {
    return { name: 'webfetch', input: { url: scratch.fill(action.url), format: 'text' } };
  }
  const filePath = scratch.locate(action.path);
  if (!existsSync(filePath)) scratch.put(filePath, 'sample\n');
  if (action.kind === 'read') return { name: 'read', input: { filePath } };
  return { name: 'write', input: { filePath, content: readFileSync(filePath, 'utf8') } };
}

function modelReply({ messages }, current) {
  const result = messages.find(({ role }) => role === 'tool');
  if (result) current.output = JSON.stringify(result.content);

  const { name, input } = current.call;
  const called = { name, arguments: JSON.stringify(input) };
  const call = { index: 0, id: current.id, type: 'function', function: called };
  const choices = [
    { delta: result ? { content: 'done' } : { tool_calls: [call] } },
    { delta: {}, finish_reason: result ? 'stop' : 'tool_calls' },
  ];
  return { events: [...choices.map((each) => ({ choices: [{ index: 0, ...each }] })), '[DONE]'] };
}

async function outcomeOf(current, post, meanwhile) {
  try {
    const session = await post('/session', { title: 'case' });
    await Promise.all([
      post(`/session/${session.id}/message`, { parts: [{ type: 'text', text: 'go' }] }),
      meanwhile?.(() => post(`/session/${session.id}/abort`, {})),
    ]);
  } catch (error) {
    return { decision: 'unknown', detail: error.message };
  }
  const { asked, output: detail = '' } = current;
  if (!RAN.test(detail) && REFUSED.test(detail)) return { decision: 'deny', detail };
  if (asked) return { decision: 'ask', detail: asked };
  return { decision: RAN.test(detail) ? 'allow' : 'unknown', detail };
}
