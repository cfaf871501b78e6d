import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

const hasOnlyLoopback = () =>
  Object.values(networkInterfaces())
    .flat()
    .every(({ internal }) => internal) && Object.keys(networkInterfaces()).length > 0;

/**
 * The words to put before a command so that it sees only loopback, or undefined where no namespace
 * can be made.
 */
export function loopbackPrefix() {
  const up = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];
  // Only root may bring loopback up, so anyone else is root for that step and then themselves
  // again.
  const prefix =
    process.getuid() === 0
      ? ['unshare', '--net', ...up]
      : [
          'unshare',
          '--map-root-user',
          '--net',
          ...up,
          'unshare',
          `--map-user=${process.getuid()}`,
          `--map-group=${process.getgid()}`,
        ];
  return spawnSync(prefix[0], [...prefix.slice(1), 'true']).status === 0 ? prefix : undefined;
}

export const isIsolated = () => process.env.GRANTWATCH_ISOLATED === '1' && hasOnlyLoopback();

/**
 * Runs this script again with only loopback and returns its exit code, or undefined where that
 * cannot be done.
 */
export function rerunIsolated() {
  const [program, ...args] = loopbackPrefix() ?? [];
  if (!program || process.env.GRANTWATCH_ISOLATED) return undefined;
  const env = { ...process.env, GRANTWATCH_ISOLATED: '1' };
  return (
    spawnSync(program, [...args, process.execPath, ...process.execArgv, ...process.argv.slice(1)], {
      stdio: 'inherit',
      env,
    }).status ?? 2
  );
}
