// Codex's app server names every top-level key, set or not, and a command lists the features.
import { execFileSync } from 'node:child_process';
import { startPiped, until } from '../launch.mjs';
import { keysInSample } from './paths.mjs';

/** The features that are offered to users. The others are removed or under development. */
const OFFERED_FEATURE = /^(\S+)\s+(?:stable|experimental|deprecated)\s/gm;

export async function codexKeys({ program, scratch }) {
  const options = { cwd: scratch.project, env: scratch.env };
  const config = await emptyConfig(program, options);
  const list = execFileSync(process.execPath, [program, 'features', 'list'], {
    ...options,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const features = [...list.matchAll(OFFERED_FEATURE)].map(([, name]) => ['features', name]);
  if (features.length === 0) throw new Error('Codex listed no feature.');
  return [...keysInSample({ ...config, features: null }), ...features];
}

async function emptyConfig(program, options) {
  let answer;
  const agent = startPiped(program, ['app-server'], options, (message) => {
    if (message.id === 1) agent.send({ id: 2, method: 'config/read', params: {} });
    if (message.id === 2) answer = message;
  });
  const clientInfo = { name: 'conformance', version: '1' };
  const capabilities = { experimentalApi: true };
  agent.send({ id: 1, method: 'initialize', params: { clientInfo, capabilities } });

  await until(() => answer ?? agent.exited, 60);
  await agent.stop();
  if (answer?.result) return answer.result.config;
  throw new Error(`Codex did not show its config. ${answer?.error?.message ?? agent.output}`);
}
