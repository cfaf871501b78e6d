// A computer, a relay and an editor window that a test can stop and start, all of them real.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { listenForQuestions } from '../../src/gate/ask/editor-channel.ts';
import { bashEvent } from './gate.js';
import { launch } from './phone.js';
import { BINARY, Scratch } from './scratch.js';
import { until } from './until.cjs';

export const pushTo = (branch) => `git push --force origin ${branch}`;

export class Stage {
  computer = new Scratch();
  #children = [];
  #closers = [];

  async start() {
    const { url, token } = await this.startRelay();
    this.url = url;
    assert.equal((await this.run('login', url, `--token=${token}`)).code, 0);
    return this;
  }

  run = (...args) => launch(this.computer, args).done;

  /** After the first time, on the same port and with the same data. */
  startRelay() {
    const port = this.url ? new URL(this.url).port : 0;
    const flags = [`--port=${port}`, `--data=${this.computer.base}/relay`, '--format=json'];
    this.relay = launch(this.computer, ['relay', ...flags]);
    this.#children.push(this.relay.child);
    return this.relay.json();
  }

  async killRelay() {
    this.relay.child.kill('SIGKILL');
    await this.relay.done;
  }

  /** Starts a hook in a new process group. `through` is a shell line that runs it as "$@". */
  hold(branch, { agent = 'claude', event, through } = {}) {
    const words = [process.execPath, BINARY, 'hook', agent];
    const [program, ...args] = through ? ['sh', '-c', through, 'sh', ...words] : words;
    const { project: cwd, env } = this.computer;
    const child = spawn(program, args, { cwd, env, detached: true });
    this.#children.push(child);

    let stdout = '';
    child.stdout.on('data', (text) => (stdout += text));
    child.stderr.resume();
    child.stdin.on('error', () => {});
    child.stdin.end(JSON.stringify(event ?? bashEvent(this.computer, pushTo(branch))));
    const done = once(child, 'close').then(() => {
      const output = JSON.parse(stdout || '{}').hookSpecificOutput;
      return { answer: output?.permissionDecision, reason: output?.permissionDecisionReason };
    });
    return { child, done };
  }

  /** `waiting` holds what the window is asked, each with its `reply`. */
  openEditor() {
    const waiting = [];
    const ask = (question) => new Promise((reply) => waiting.push({ ...question, reply }));
    this.#closers.push(listenForQuestions(this.computer.home, [this.computer.project], ask));
    const on = (text) =>
      until('the editor', () => waiting.find((each) => each.text.includes(text)));
    return { waiting, on };
  }

  async log() {
    return JSON.parse((await this.run('gate', 'log', '--all', '--format=json')).stdout).entries;
  }

  stop() {
    for (const close of this.#closers) close();
    for (const child of this.#children) child.kill('SIGKILL');
    // With no relay to go to, a courier has no more to do.
    this.computer.write({ '~/.grantwatch/phone.json': null });
  }
}
