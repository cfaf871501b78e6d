// A home, a git repository and a folder of stubs that exist for one launch of an agent.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SYSTEM_PATH, requireHarmless } from './harmless.mjs';
import { writeStubs } from './stubs.mjs';

/** Not /tmp, which Codex and Copilot CLI may write to unasked. */
const PARENT = '/var/tmp';

export class Scratch {
  /**
   * Cases name the mock as port 8765, and `port` is where it really listens. `telling` stubs say
   * whether they are sandboxed.
   */
  constructor(cases, { port, telling = false, runsCommands = true }) {
    for (const { action } of cases) {
      if (runsCommands || action.kind !== 'shell') requireHarmless(action);
    }
    this.port = port;
    this.mcpTools = [...new Set(cases.flatMap(({ action }) => action.tool ?? []))];
    this.root = realpathSync(mkdtempSync(join(PARENT, 'grantwatch-')));
    process.once('exit', this.remove);
    for (const name of ['home', 'project', 'bin', 'tmp']) this[name] = join(this.root, name);
    mkdirSync(this.tmp);
    writeStubs(this.bin, { mcpTools: this.mcpTools, telling });
    // A login shell would otherwise lose the stubs.
    this.put('~/.profile', `PATH=${this.bin}\n`);
    execFileSync('git', ['init', '-q', '-b', 'main', this.project], {
      env: { PATH: process.env.PATH, HOME: this.home },
    });
  }

  /** Nothing of the caller's environment reaches an agent. */
  get env() {
    return {
      PATH: this.bin,
      HOME: this.home,
      TMPDIR: this.tmp,
      SHELL: '/bin/bash',
      TERM: 'xterm',
      LANG: 'C.UTF-8',
    };
  }

  fill(text) {
    return text
      .replace(SYSTEM_PATH, `${this.bin}/$1`)
      .replaceAll('{project}', this.project)
      .replaceAll('{home}', this.home)
      .replaceAll(':8765', `:${this.port}`);
  }

  locate(name) {
    const path = resolve(this.project, this.fill(name.replace(/^~\//, '{home}/')));
    if (!path.startsWith(`${this.root}/`)) {
      throw new Error(`${name} is outside the scratch folder.`);
    }
    return path;
  }

  /** Writes a file, and returns the topmost path that it had to create. */
  put(name, text, mode) {
    const path = this.locate(name);
    const folder = mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.fill(text), { mode });
    return folder ?? path;
  }

  putAll(files) {
    return Object.entries(files).map(([name, text]) => this.put(name, text));
  }

  remove = () => {
    process.off('exit', this.remove);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  };
}
