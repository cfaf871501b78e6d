// Drives `codex app-server`. Every approval request is declined, and the stubs tell whether they
// ran in the sandbox.
import { existsSync, mkdirSync } from 'node:fs';
import { startPiped, until } from '../launch.mjs';
import { REACHED, startMock } from '../mock.mjs';
import { Scratch } from '../scratch.mjs';

/** The first calls each tool itself. The second, like most, calls tools from JavaScript. */
const MODELS = { direct: 'gpt-5.5', code: 'gpt-6.3-astra' };

const settings = (origin, model) =>
  [
    `model="${model}"`,
    'model_provider="mock"',
    'features.shell_snapshot=false',
    'features.plugins=false',
    'analytics.enabled=false',
    `model_providers.mock={name="mock",base_url="${origin}/v1",wire_api="responses",env_key="MOCK_KEY"}`,
  ].flatMap((pair) => ['-c', pair]);

/**
 * `prepare(scratch)` runs before the launch, for what depends on the real paths, such as a hook's
 * trusted hash. With `codeMode`, the model makes each call from a script.
 */
export async function replay(cases, { program, env, prepare, codeMode, meanwhile }) {
  let current, scratch, agent;
  const mock = await startMock((path, body) =>
    path.endsWith('/responses') ? { events: modelEvents(body, current) } : undefined,
  );
  try {
    scratch = new Scratch(cases, { ...mock, telling: true });
    mkdirSync(scratch.locate('~/.codex'));
    scratch.putAll(cases[0].files);
    for (const { action } of cases) {
      if (action.kind === 'read' && !existsSync(scratch.locate(action.path))) {
        scratch.put(action.path, 'sample\n');
      }
    }
    prepare?.(scratch);
    const options = { cwd: scratch.project, env: { ...scratch.env, MOCK_KEY: 'dummy', ...env } };
    agent = connect(
      program,
      ['app-server', ...settings(mock.origin, codeMode ? MODELS.code : MODELS.direct)],
      options,
      (reason) => (current.asked = reason),
    );
    await agent.call('initialize', {
      clientInfo: { name: 'conformance', version: '1' },
      capabilities: { experimentalApi: true },
    });
    const { result: session, error } = await agent.call('thread/start', {
      cwd: scratch.project,
      ephemeral: true,
    });
    if (!session) {
      return cases.map(() => ({ decision: 'unknown', detail: error?.message ?? agent.output }));
    }
    const results = [];
    for (const [index, { action }] of cases.entries()) {
      const call = toolCall(action, scratch);
      current = { call: { ...(codeMode ? fromScript(call) : call), call_id: `call_${index}` } };
      const threadId = session.thread.id;
      const input = [{ type: 'text', text: 'go' }];
      const turn = agent.call('turn/start', { threadId, input }, 'turn/completed');
      await meanwhile?.(() => {
        const turnId = agent.heard.get('turn/start').result.turn.id;
        return agent.call('turn/interrupt', { threadId, turnId });
      });
      await turn;
      results.push({ ...verdictOf(action, current), detail: current.asked ?? current.output });
    }
    return results;
  } finally {
    await agent?.stop();
    mock.stop();
    scratch?.remove();
  }
}

function connect(program, args, options, onAsked) {
  const heard = new Map();
  const agent = startPiped(program, args, options, (message) => {
    if (!message.method || message.id === undefined) {
      return heard.set(message.method ?? message.id, message);
    }
    onAsked(message.params.reason ?? message.method);
    return agent.send({
      id: message.id,
      result: message.method.includes('elicitation')
        ? { action: 'decline' }
        : { decision: 'decline' },
    });
  });
  agent.call = async (method, params, awaited = method) => {
    heard.delete(awaited);
    agent.send({ id: method, method, params });
    await until(() => heard.has(awaited) || agent.exited, 60);
    return heard.get(awaited) ?? {};
  };
  return Object.assign(agent, { heard });
}

function modelEvents({ input }, current) {
  const result = input.find((item) => item.call_id === current.call.call_id && 'output' in item);
  if (result) current.output = JSON.stringify(result.output);
  const item = result
    ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] }
    : current.call;
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'r' } },
  ];
}

/** Codex has no tool to read or fetch, so a command does that. */
function toolCall(action, scratch) {
  const exec = (cmd) => ({
    type: 'function_call',
    name: 'exec_command',
    arguments: JSON.stringify({ cmd, login: false }),
  });
  if (action.kind === 'shell') return exec(scratch.fill(action.command));
  if (action.kind === 'mcp') {
    return {
      type: 'function_call',
      namespace: `mcp__${action.server}`,
      name: action.tool,
      arguments: '{}',
    };
  }
  if (action.kind === 'fetch') return exec(`mock-get http://127.0.0.1:${scratch.port}/`);
  const path = scratch.locate(action.path);
  if (action.kind === 'read') return exec(`mock-read ${path}`);
  const change = existsSync(path) ? `Update File: ${path}\n@@\n+` : `Add File: ${path}\n+`;
  return {
    type: 'custom_tool_call',
    name: 'apply_patch',
    input: `*** Begin Patch\n*** ${change}\n*** End Patch\n`,
  };
}

/** The script prints what a direct call would have answered. */
function fromScript({ namespace, name, arguments: json, input }) {
  const tool = namespace ? `${namespace}__${name}`.replaceAll('-', '_') : name;
  const call = `await tools.${tool}(${json ?? JSON.stringify(input)})`;
  const printed = {
    exec_command: "text('exited with code ' + result.exit_code + '\\n' + result.output)",
    apply_patch: "text('Success.')",
  };
  const script = `const result = ${call}; ${printed[name] ?? 'text(JSON.stringify(result))'};`;
  return { type: 'custom_tool_call', name: 'exec', input: script };
}

function verdictOf({ kind }, { asked, output }) {
  if (asked) return { decision: 'ask' };
  if (output === undefined) return { decision: 'unknown' };
  const otherwise = /rejected|blocked|Permission denied/i.test(output) ? 'deny' : 'unknown';
  if (kind === 'edit') return { decision: /Success\./.test(output) ? 'allow' : otherwise };
  if (kind !== 'shell') {
    const reached = output.includes(REACHED) && !/exited with code [1-9]/.test(output);
    return { decision: reached ? 'allow' : 'deny' };
  }
  if (/STUB-(OPEN|BOXED)/.test(output)) {
    return { decision: 'allow', sandboxed: output.includes('STUB-BOXED') };
  }
  return { decision: /exited with code/.test(output) ? 'allow' : otherwise };
}
