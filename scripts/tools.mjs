// Finds the programs that the tests need, and installs those that are missing into the git-ignored
// .tools folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onPath, root, run, say } from './setup.mjs';

export const toolsFolder = join(root, '.tools');

/** `wanted` is what the installer is asked for, and `file` the program within its folder. */
function fromCondaForge(name, file = `bin/${name}`, wanted = [name]) {
  const installed = join(toolsFolder, name, file);
  if (existsSync(installed)) return installed;
  const installer = onPath('micromamba', 'mamba', 'conda');
  if (!installer) {
    throw new Error(
      `${name} is missing. Install it, or install micromamba so that it can be fetched from conda-forge.`,
    );
  }
  say(`Installing ${name} from conda-forge into .tools/${name}.`);
  if (
    !run(installer, [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      join(toolsFolder, name),
      '--channel',
      'conda-forge',
      ...wanted,
    ])
  ) {
    throw new Error(`${name} could not be installed from conda-forge.`);
  }
  return installed;
}

export const codeServer = () =>
  process.env.CODE_SERVER ?? onPath('code-server') ?? fromCondaForge('code-server');

export const redisServer = () =>
  process.env.REDIS_SERVER ?? onPath('redis-server') ?? fromCondaForge('redis-server');

export const powerShell = () =>
  process.env.PWSH ?? onPath('pwsh') ?? fromCondaForge('powershell', 'bin/pwsh');
export const caddy = () => process.env.CADDY ?? onPath('caddy') ?? fromCondaForge('caddy');

export const windowsNode = () =>
  process.env.WINDOWS_NODE ??
  fromCondaForge('windows-node', 'node.exe', ['--platform', 'win-64', '--no-deps', 'nodejs=22']);

export function wine() {
  const found = onPath('wine');
  if (found) return found;
  throw new Error('They need Wine 8 or later. On Debian or Ubuntu: apt-get install wine wine64');
}

export async function chromium() {
  const find = () =>
    process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!find() && process.getuid?.() === 0 && onPath('apt-get')) {
    say("Installing Debian's chromium.");
    run('apt-get', ['update', '-qq']);
    run(
      'apt-get',
      ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'],
      { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } },
    );
  }
  if (find()) return find();
  const own = (await import('playwright-core')).chromium.executablePath();
  if (!existsSync(own)) {
    say("Installing Playwright's Chromium.");
    if (!run('npx', ['playwright-core', 'install', 'chromium'])) {
      throw new Error('Chromium is missing. Install it, or name its path in CHROMIUM.');
    }
  }
  return own;
}
