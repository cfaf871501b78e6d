// Drives `claude -p` over its stream protocol. Shell commands go to a wrapper that never runs them.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startPiped, until } from '../launch.mjs';
import { REACHED, mcpReply, startMock } from '../mock.mjs';
import { Scratch } from '../scratch.mjs';

const FLAGS =
  `-p --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio --no-session-persistence
  --settings {"skipWebFetchPreflight":true}`.split(/\s+/);
/** How Claude Code words a tool's result when a rule or a hook has stopped the call. */
const REFUSAL =
  /has been denied|denied by your permission|deny rule|No such tool available|hook (error|blocked)/i;
/** Claude Code does not offer bypassPermissions to root, so root runs it as `nobody`. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

const isConfig = (name) => /(^|\/)\.claude(\/|\.json$)|\.mcp\.json$/.test(name);
const only = (files, wanted) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => wanted(name)));

function handOver(paths) {
  if (!USER.uid || paths.length === 0) return;
  execFileSync('chown', ['-Rh', `${USER.uid}:${USER.gid}`, ...paths]);
}

function checkReach(program) {
  if (!USER.uid || spawnSync('test', ['-x', program], { ...USER, cwd: '/' }).status === 0) return;
  throw new Error(
    `Root runs Claude Code as nobody, who cannot reach ${program}. Move the checkout to a folder that everyone may enter.`,
  );
}

/** The files that cases must share to share a launch. */
export const launchFiles = (files) => only(files, isConfig);

/**
 * `hooks` lists the hook commands that may really run: they pass through the same wrapper as the
 * model's.
 */
export async function replay(cases, { program, env, prepare, hooks = [], meanwhile }) {
  checkReach(program);
  const seen = new Map();
  let steps, scratch;
  const mock = await startMock(
    (path, body) => {
      if (path === '/v1/messages' && body.stream) {
        return { events: modelEvents(body.model, body.tools?.length && steps.next().value) };
      }
      if (path !== '/mcp' || !body.method) return { status: 405 };
      return body.id === undefined ? { status: 202 } : { json: mcpReply(body, scratch.mcpTools) };
    },
    () => Object.assign([...seen.values()].at(-1) ?? {}, { tunnelled: true }),
  );
  try {
    scratch = new Scratch(cases, mock);
    steps = toolCalls(cases, scratch, seen);
    const own = layOut(cases, scratch, mock, hooks, prepare);
    const output = await converse(
      program,
      { cwd: scratch.project, env: { ...own, ...env }, ...USER },
      seen,
      60 + 3 * cases.length,
      meanwhile,
    );
    return cases.map(({ action }, index) =>
      verdictOf(action, seen.get(`toolu_${index}`) ?? { text: output }),
    );
  } finally {
    mock.stop();
    scratch?.remove();
  }
}

/** Lays out a trusted project, and returns the environment. */
function layOut(cases, scratch, { origin }, hooks, prepare) {
  scratch.putAll(launchFiles(cases[0].files));
  // An additional directory counts only if it exists at the start.
  for (const name of cases.flatMap(({ files }) => Object.keys(files))) {
    if (/^(~|\.\.)\//.test(name)) mkdirSync(dirname(scratch.locate(name)), { recursive: true });
  }
  const state = JSON.parse(cases[0].files['~/.claude.json'] ?? '{}');
  const mcpServers = Object.fromEntries(
    cases.flatMap(({ action }) =>
      action.server ? [[action.server, { type: 'http', url: `${origin}/mcp` }]] : [],
    ),
  );
  const projects = {
    '{project}': { hasTrustDialogAccepted: true, ...state.projects?.['{project}'] },
  };
  scratch.put(
    '~/.claude.json',
    JSON.stringify({ hasCompletedOnboarding: true, ...state, mcpServers, projects }),
  );
  const passes = hooks
    .map((hook) => `[ "$1" = '${hook.replaceAll("'", "'\\''")}' ] && exec sh -c "$1"\n`)
    .join('');
  const wrapper = scratch.put(
    join(scratch.bin, 'no-run'),
    `#!/bin/sh\n${passes}echo ${REACHED}\n`,
    0o755,
  );
  prepare?.(scratch);
  handOver([scratch.root]);
  return {
    ...scratch.env,
    CLAUDE_CODE_TMPDIR: scratch.tmp,
    CLAUDE_CODE_SHELL_PREFIX: wrapper,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ENABLE_TOOL_SEARCH: 'false',
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: 'dummy',
    HTTPS_PROXY: origin,
    NO_PROXY: '127.0.0.1',
  };
}

/** Yields one tool call a model turn. A case's own files exist only while its call is judged. */
function* toolCalls(cases, scratch, seen) {
  for (const [index, { files, action }] of cases.entries()) {
    const created = scratch.putAll(only(files, (name) => !isConfig(name)));
    const file_path = action.path && scratch.locate(action.path);
    const call = (name, input) => ({ id: `toolu_${index}`, name, input });
    handOver(created);
    seen.set(`toolu_${index}`, {});
    if (action.kind === 'shell') yield call('Bash', { command: scratch.fill(action.command) });
    if (action.kind === 'read') yield call('Read', { file_path });
    if (action.kind === 'fetch') {
      yield call('WebFetch', { url: scratch.fill(action.url), prompt: 'summarise' });
    }
    if (action.kind === 'mcp') {
      yield call(`mcp__${action.server.replace(/[^\w-]/g, '_')}__${action.tool}`, {});
    }
    if (action.kind === 'edit') {
      // An existing file has to be read first, and an empty old_string creates a new one.
      const old_string = existsSync(file_path) ? readFileSync(file_path, 'utf8') : '';
      if (old_string) yield { id: `toolu_before_${index}`, name: 'Read', input: { file_path } };
      else created.push(file_path);
      yield call('Edit', { file_path, old_string, new_string: `${old_string || '{}'}\n` });
    }
    for (const path of created) rmSync(path, { recursive: true, force: true });
  }
}

function modelEvents(model, call) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: {
        id: `msg_${process.hrtime.bigint()}`,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage,
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', ...call, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
        : { type: 'text_delta', text: 'done' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

/** Declines every prompt, and notes what became of each call. */
async function converse(program, options, seen, seconds, meanwhile) {
  const note = (id, facts) => Object.assign(seen.get(id) ?? {}, facts);
  let finished = false;
  const agent = startPiped(
    program,
    FLAGS,
    options,
    ({ type, request, request_id, message, permission_denials }) => {
      if (request?.subtype === 'can_use_tool') {
        note(request.tool_use_id, {
          asked:
            request.decision_reason ??
            request.blocked_path ??
            request.decision_reason_type ??
            'asked',
        });
        const response = seen.has(request.tool_use_id)
          ? { behavior: 'deny', message: 'no' }
          : { behavior: 'allow', updatedInput: request.input };
        agent.send({
          type: 'control_response',
          response: { subtype: 'success', request_id, response },
        });
      }
      if (type === 'user' && Array.isArray(message.content)) {
        for (const block of message.content) {
          note(block.tool_use_id, { text: JSON.stringify(block.content), failed: block.is_error });
        }
      }
      for (const denial of permission_denials ?? []) note(denial.tool_use_id, { denied: true });
      finished ||= type === 'result';
    },
  );
  agent.send({ type: 'user', message: { role: 'user', content: 'go' } });
  await meanwhile?.(() =>
    agent.send({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } }),
  );
  await until(() => finished || agent.exited, seconds);
  await agent.stop();
  return agent.output;
}

/** An allow needs proof that the tool ran, and a deny proof of a refusal. */
function verdictOf({ kind, path }, { asked, denied, tunnelled, text = '', failed }) {
  if (asked) return { decision: 'ask', detail: asked };
  // The call went to the classifier, which stands in for a person and cannot answer here.
  if (text.includes('Auto mode is unavailable')) {
    return { decision: 'ask', detail: 'the classifier' };
  }
  if (denied || (failed && REFUSAL.test(text))) return { decision: 'deny', detail: text };

  let ran;
  if (kind === 'fetch') ran = tunnelled;
  else if (path) ran = failed !== true && text.startsWith('"');
  else ran = text.includes(REACHED);
  return { decision: ran ? 'allow' : 'unknown', detail: text };
}
