// The computer's and the phone's side of an approval, for tests that need no browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { decide, openArtifact, sealDecision } from '../../src/approval/harp.ts';
import { openNotice } from '../../src/approval/notices.ts';
import { acceptInvitation, claimTokenOf, invitationIn } from '../../src/approval/pairing.ts';
import { BINARY } from './scratch.js';

export function launch(scratch, args, input = '') {
  const child = spawn(process.execPath, [BINARY, ...args], {
    cwd: scratch.project,
    env: scratch.env,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  child.stdin.end(input);
  const firstLine = once(createInterface({ input: child.stdout }), 'line');
  return {
    child,
    json: async () => JSON.parse((await firstLine)[0]),
    done: once(child, 'close').then(([code]) => ({ code, ...output })),
  };
}

/** The answer of Claude Code's hook, and its reason. */
export async function hook(scratch, input, tool = 'Bash') {
  const { stdout } = await launch(
    scratch,
    ['hook', 'claude'],
    JSON.stringify({
      session_id: 's',
      cwd: scratch.project,
      hook_event_name: 'PreToolUse',
      tool_name: tool,
      tool_input: typeof input === 'string' ? { command: input } : input,
    }),
  ).done;
  const { permissionDecision: answer = 'none', permissionDecisionReason: reason } =
    JSON.parse(stdout || '{}').hookSpecificOutput ?? {};
  return { answer, reason };
}

const send = (url, token, body) =>
  fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });

/** Takes a pairing link as the page does. `change` alters the invitation first. */
export async function scan(link, name, change = {}) {
  const invitation = invitationIn(link);
  const { keys, token, claim } = await acceptInvitation({ ...invitation, ...change }, name);
  const base = `${invitation.relay}/v1/channels/${invitation.channel}`;
  const { status } = await send(`${base}/claim`, await claimTokenOf(invitation), claim);
  const inbox = async (seen = '') =>
    (await send(`${base}/inbox?seen=${seen}&wait=20`, token)).json();
  async function next() {
    let found = await inbox();
    while (found.requests.length === 0) found = await inbox(found.version);
    return openArtifact(keys.box, found.requests[0].id, found.requests[0].box);
  }
  const answer = async (artifact, decision) =>
    send(`${base}/answers/${artifact.requestId}`, token, {
      box: await sealDecision(keys.box, artifact.requestId, await decide(keys, artifact, decision)),
    });
  async function receipts() {
    const { notices = [] } = await inbox();
    const opened = await Promise.all(notices.map(({ id, box }) => openNotice(keys.box, id, box)));
    return opened.filter(({ kind }) => kind === 'receipt');
  }
  return { status, receipts, keys, channel: invitation.channel, inbox, next, answer };
}

export async function pair(scratch, name = 'A phone', change = {}) {
  const pairing = launch(scratch, ['pair', '--format=json']);
  const { url: link } = await pairing.json();
  return { link, ...(await scan(link, name, change)), result: await pairing.done };
}
