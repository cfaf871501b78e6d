// A real project folder with git, and a home folder of its own, for tests of the built command line.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BINARY = fileURLToPath(new URL('../../dist/grantwatch.cjs', import.meta.url));

const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'grantwatch-test-')));
process.on('exit', () => rmSync(top, { recursive: true, force: true, maxRetries: 3 }));

export class Scratch {
  constructor(files = {}, { git = true } = {}) {
    this.base = mkdtempSync(join(top, 'case-'));
    this.project = join(this.base, 'project');
    this.home = join(this.base, 'home');
    this.env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: this.home, USERPROFILE: this.home, NO_COLOR: '1' };
    mkdirSync(this.project);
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
      else writeFileSync(this.path(name), typeof content === 'string' || Buffer.isBuffer(content) ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  git(...args) {
    const settings = ['user.name=test', 'user.email=test@example.invalid', 'protocol.file.allow=always', 'core.autocrlf=false'].flatMap((setting) => ['-c', setting]);
    return execFileSync('git', [...settings, ...args], { cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'baseline');
    return this;
  }

  run(args, { env, ...options } = {}) {
    const { status: code, stdout, stderr } = spawnSync(process.execPath, [BINARY, ...args], { cwd: this.project, env: { ...this.env, ...env }, encoding: 'utf8', timeout: 30_000, ...options });
    return { code, stdout, stderr };
  }

  json(...args) {
    const { code, stdout, stderr } = this.run([...args, '--format', 'json']);
    if (code > 1 || code === null) throw new Error(`${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** `rule path:line` for each finding. */
  findings(...args) {
    return this.json(...args).findings.map(({ rule, path, line }) => `${rule} ${path}:${line}`);
  }
}
