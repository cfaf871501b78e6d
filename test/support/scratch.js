// A real project folder with git, and a home folder of its own, for tests of the built command
// line.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { saveFile } from './save-file.cjs';

export const BINARY = fileURLToPath(new URL('../../dist/grantwatch.cjs', import.meta.url));

const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'grantwatch-test-')));
process.on('exit', () => rmSync(top, { recursive: true, force: true, maxRetries: 3 }));

const NOBODY = 65534;

const onlyWhere = (fits, system) => (need, title, test) =>
  fits ? it(title, test) : console.warn(`Skipped, since ${need} takes ${system}: ${title}`);
/**
 * `it`, for a test that needs what not every system has. Elsewhere it prints the reason, since the
 * runner counts a pending test as failed.
 */
export const itOnPosix = onlyWhere(process.platform !== 'win32', 'Linux or macOS');
export const itOnLinux = onlyWhere(process.platform === 'linux', 'Linux');

export class Scratch {
  /** `folder` is the name of a folder that holds both the project and the home folder. */
  constructor(files = {}, { git = true, folder = '' } = {}) {
    this.base = mkdtempSync(join(top, 'case-'));
    this.project = join(this.base, folder, 'project');
    this.home = join(this.base, folder, 'home');
    this.env = {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      TEMP: process.env.TEMP,
      HOME: this.home,
      USERPROFILE: this.home,
      NO_COLOR: '1',
    };
    mkdirSync(this.project, { recursive: true });
    mkdirSync(this.home);
    if (git) this.git('init', '-q', '-b', 'main');
    this.write(files);
  }

  path(name) {
    return name.startsWith('~/') ? join(this.home, name.slice(2)) : join(this.project, name);
  }

  /** An object is written as JSON, and null deletes. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      if (content === null) rmSync(this.path(name));
      else saveFile(this.path(name), content);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  git(...args) {
    const settings = [
      'user.name=test',
      'user.email=test@example.invalid',
      'protocol.file.allow=always',
      'core.autocrlf=false',
    ].flatMap((setting) => ['-c', setting]);
    return execFileSync('git', [...settings, ...args], {
      cwd: this.project,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'baseline');
    return this;
  }

  /**
   * Root may read anything, so it hands the folders, and a copy of the program, to a user who may
   * not.
   */
  unprivileged() {
    if (process.getuid() !== 0) return this;
    cpSync(dirname(BINARY), join(this.base, 'dist'), { recursive: true });
    chmodSync(top, 0o711);
    execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, this.base]);
    return Object.assign(this, {
      binary: join(this.base, 'dist', basename(BINARY)),
      user: { uid: NOBODY, gid: NOBODY },
    });
  }

  /** Runs `test` while a path has another mode. */
  withMode(name, mode, test) {
    chmodSync(this.path(name), mode);
    try {
      return test();
    } finally {
      chmodSync(this.path(name), 0o700);
    }
  }

  run(args, { env, ...options } = {}) {
    const {
      status: code,
      stdout,
      stderr,
    } = spawnSync(process.execPath, [this.binary ?? BINARY, ...args], {
      ...this.user,
      cwd: this.project,
      env: { ...this.env, ...env },
      encoding: 'utf8',
      timeout: 30_000,
      ...options,
    });
    return { code, stdout, stderr };
  }

  /** Runs the commands at the same time. */
  together(commands) {
    const options = { ...this.user, cwd: this.project, env: this.env };
    const start = (args) =>
      new Promise((done) => {
        execFile(
          process.execPath,
          [this.binary ?? BINARY, ...args],
          options,
          (error, stdout, stderr) => done({ code: error ? error.code : 0, stdout, stderr }),
        );
      });
    return Promise.all(commands.map(start));
  }

  json(...args) {
    const { code, stdout, stderr } = this.run([...args, '--format', 'json']);
    if (code > 1 || code === null) {
      throw new Error(`${args.join(' ')} exited with ${code}: ${stderr}`);
    }
    return JSON.parse(stdout);
  }

  /** `rule path:line` for each finding. */
  findings(...args) {
    return this.json(...args).findings.map(({ rule, path, line }) => `${rule} ${path}:${line}`);
  }
}
