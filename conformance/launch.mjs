// Starts an agent's process, in a pipe or in a terminal, and stops it with all that it started.
import { spawn } from 'node:child_process';
import { readFileSync, readdirSync, realpathSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { onPath } from '../scripts/setup.mjs';

/** `node` on the agent's PATH is a stub, so a script is given to ours. */
function commandOf(program, args) {
  const path = realpathSync(program);
  return [...(/\.[cm]?js$/.test(path) ? [process.execPath] : []), path, ...args];
}

/** A terminal puts the agent in a process group of its own, so descendants are found one by one. */
function killTree(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
    );
    children.map(Number).forEach(killTree);
  } catch {
    // The process or one of its threads has just ended.
  }
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

function start([program, ...args], options) {
  const child = spawn(program, args, { ...options, detached: true });
  const agent = { child, exited: false, output: '', type: (keys) => child.stdin.write(keys) };
  const exit = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then(
    (reason) => {
      agent.exited = true;
      if (reason instanceof Error) agent.output += reason.message;
    },
  );
  const kill = () => !agent.exited && child.pid && killTree(child.pid);
  process.prependOnceListener('exit', kill);
  child.stdin.on('error', () => {});
  child.stderr.on('data', (data) => (agent.output += data));
  agent.stop = async () => {
    kill();
    process.off('exit', kill);
    await exit;
  };
  return agent;
}

/** For an agent that speaks one JSON message a line. */
export function startPiped(program, args, options, onMessage) {
  const agent = start(commandOf(program, args), options);
  createInterface({ input: agent.child.stdout }).on(
    'line',
    (line) => line.startsWith('{') && line.endsWith('}') && onMessage(JSON.parse(line)),
  );
  return Object.assign(agent, { send: (message) => agent.type(`${JSON.stringify(message)}\n`) });
}

/**
 * For an agent's own interface, in the pseudo-terminal of util-linux `script`. What it draws
 * collects in `output`.
 */
export function startInTerminal(program, args, options) {
  const line = commandOf(program, args)
    .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
    .join(' ');
  const agent = start(
    [onPath('script'), '-qfec', `${onPath('stty')} cols 160 rows 60; exec ${line}`, '/dev/null'],
    options,
  );
  agent.child.stdout.on('data', (data) => (agent.output += stripVTControlCharacters(String(data))));
  return agent;
}

/** The first truthy value of `probe`, or undefined after that many seconds. */
export async function until(probe, seconds) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(25)) {
    const value = probe();
    if (value) return value;
  }
  return undefined;
}
