// opencode has no hooks, so the gate is a plugin that hands each call to `grantwatch hook`.
// Its text is the same on every machine, and an exact match tells it from a lookalike. A release
// that changes it must go on recognising this one.
import { HOOK_TIMEOUT } from '../../calls/hook.ts';

const BEFORE_TOOL = 'tool.execute.before';

const WHERE_NOT_INSTALLED = `
  // A teammate who lacks Grantwatch works as before.
  if (!(await import('node:fs')).existsSync(launcher)) return {};
`;

/** opencode skips a plugin that fails to load, and runs a call unless the plugin throws. */
export const gatePlugin = (isShared: boolean): string => `/* eslint-disable */
// The Grantwatch gate. Once it is changed, Grantwatch takes it for any other plugin.
// prettier-ignore
export const Grantwatch = async ({ directory }) => {
  const { execFile } = await import('node:child_process');
  const { homedir } = await import('node:os');
  const shell = process.platform === 'win32';
  const launcher = homedir() + '/.grantwatch/bin/grantwatch' + (shell ? '.cmd' : '');
${isShared ? WHERE_NOT_INSTALLED : ''}
  const running = new Map();
  const refusalOf = (event) => new Promise((settle) => {
    const program = shell ? '"' + launcher + '"' : launcher;
    const options = { shell, timeout: ${HOOK_TIMEOUT}_000, windowsHide: true };
    const child = execFile(program, ['hook', 'opencode'], options, (error, stdout, stderr) => {
      running.delete(child);
      const failure = error && 'The Grantwatch gate did not run (' + (error.code ?? error.signal) + '). Tell the user.';
      settle(error ? stderr?.trim() || failure : stdout.trim());
    });
    running.set(child, event.sessionID);
    child.stdin?.on('error', () => {}).end(JSON.stringify(event));
  });

  // The user's copy and the project's may both be loaded.
  const passed = (globalThis[Symbol.for('grantwatch.passed')] ??= new WeakSet());
  let servers = [];
  return {
    async config({ mcp }) {
      servers = Object.keys(mcp ?? {});
    },
    // A cancel ends the turn, and would leave its call waiting for a person.
    async event({ event }) {
      if (event.type !== 'session.idle') return;
      for (const [child, sessionID] of running) {
        if (sessionID === event.properties.sessionID) child.kill();
      }
    },
    async '${BEFORE_TOOL}'({ tool, sessionID }, call) {
      if (passed.has(call)) return;
      const refusal = await refusalOf({ tool, args: call.args, sessionID, cwd: directory, servers });
      if (refusal) throw new Error(refusal.startsWith('{') ? JSON.parse(refusal).reason : refusal);
      passed.add(call);
    },
  };
};
`;

export function isGatePlugin(text: string): boolean {
  if (!text.includes('Grantwatch')) return false;
  const withLineFeeds = text.replaceAll('\r\n', '\n');
  return withLineFeeds === gatePlugin(false) || withLineFeeds === gatePlugin(true);
}

/** A module for Node that loads the plugin on its stdin, and puts a command to it. */
export const pluginTrial = (command: string, sessionID: string): string => `
const text = await (await import('node:stream/consumers')).text(process.stdin);
const { Grantwatch } = await import('data:text/javascript,' + encodeURIComponent(text));
const hooks = await Grantwatch({ directory: process.cwd() });
const call = ${JSON.stringify([{ tool: 'bash', sessionID }, { args: { command } }])};
await hooks['${BEFORE_TOOL}'](...call).catch(({ message }) => {
  if (message.startsWith('Grantwatch:')) console.log('"deny"');
  else console.error(message);
});
`;
