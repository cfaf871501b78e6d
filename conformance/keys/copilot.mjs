// Copilot CLI's server names every top-level setting, and its API schema those of the sandbox.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolsFolder } from '../../scripts/tools.mjs';
import { startPiped, until } from '../launch.mjs';
import { keysInSchema } from './paths.mjs';

/** The program unpacks itself here. */
const CACHE = join(toolsFolder, 'agents/copilot-cache');

export async function copilotKeys({ program, version, scratch, mock }) {
  const env = {
    ...scratch.env,
    XDG_CACHE_HOME: CACHE,
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: mock.origin,
    COPILOT_MODEL: 'gpt-4.1',
  };
  const names = Object.keys(await settingsOf(program, { cwd: scratch.project, env }));

  const unpacked = join(CACHE, 'copilot/pkg', `linux-${process.arch}`, version);
  const { definitions } = JSON.parse(readFileSync(join(unpacked, 'schemas/api.schema.json')));
  const sandbox = keysInSchema(definitions.SandboxConfig, definitions);
  return [...names.map((name) => [name]), ...sandbox.map((key) => ['sandbox', ...key])];
}

async function settingsOf(program, options) {
  const agent = startPiped(program, ['--server', '--stdio'], options, () => {});
  let received = Buffer.alloc(0);
  agent.child.stdout.on('data', (data) => (received = Buffer.concat([received, data])));

  const request = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'user.settings.get',
    params: {},
  });
  agent.type(`Content-Length: ${request.length}\r\n\r\n${request}`);
  await until(() => firstMessageIn(received) ?? agent.exited, 120);
  await agent.stop();

  const answer = firstMessageIn(received);
  if (answer?.result) return answer.result.settings;
  throw new Error(
    `Copilot CLI did not list its settings. ${answer?.error?.message ?? agent.output}`,
  );
}

/** Undefined until it has come whole. */
function firstMessageIn(bytes) {
  const [header, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes) ?? [];
  const body = header && bytes.subarray(header.length, header.length + Number(length));
  return body?.length === Number(length) ? JSON.parse(body) : undefined;
}
