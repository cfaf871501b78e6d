// A project and a home folder as they are on Windows: on a drive, with spaces, and with CRLF.
import { spawnSync } from 'node:child_process';
import { Scratch } from '../support/scratch.js';

export const crlf = (value) => `${JSON.stringify(value, null, 2)}\n`.replaceAll('\n', '\r\n');
export const hasOnlyCrlf = (text) => !/(?<!\r)\n/.test(text);
export const lowerDrive = (path) => path.charAt(0).toLowerCase() + path.slice(1);
export const slashed = (path) => path.replaceAll('\\', '/');
/** As Claude Code's rules and Git Bash spell it: `/c/Users`. */
export const posixDrive = (path) => `/${slashed(lowerDrive(path)).replace(':', '')}`;

export class Desktop extends Scratch {
  /** `start` spells the folder in which the commands are started. */
  constructor(files = {}, start = (folder) => folder) {
    super(files, { git: false, folder: 'Zoë Lee (Work)' });
    this.start = start(this.project);
    // Windows sets no HOME.
    delete this.env.HOME;
    this.env.APPDATA = this.path('~/AppData/Roaming');
  }

  run(args, options) {
    return super.run(args, { cwd: this.start, timeout: 120_000, ...options });
  }

  /** Starts the installed grantwatch.cmd, as PowerShell does: through cmd.exe. */
  launch(words, input) {
    const launcher = this.path('~/.grantwatch/bin/grantwatch.cmd');
    const options = { shell: true, cwd: this.start, env: this.env, encoding: 'utf8', input };
    const { status, stdout, stderr } = spawnSync(`"${launcher}" ${words}`, options);
    return { code: status, stdout, stderr };
  }

  /** The gate's answer to a call of Claude Code. */
  answer(tool, input, cwd = this.start) {
    const event = { hook_event_name: 'PreToolUse', cwd, tool_name: tool, tool_input: input };
    const { code, stdout, stderr } = this.run(['hook', 'claude'], { input: JSON.stringify(event) });
    if (code !== 0) throw new Error(`The hook exited with ${code}: ${stderr}`);
    return stdout === '' ? 'pass' : JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  }
}
