// Runs test/windows: on Windows as it is, and on Linux with the Windows build of Node under Wine.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { installAndBuild, root, say } from './setup.mjs';
import { windowsNode, wine } from './tools.mjs';

const words = process.argv.slice(2);
const options = { cwd: root, stdio: ['ignore', 'inherit', 'inherit'] };

function underWine() {
  const [program, node] = [wine(), windowsNode()];
  const prefix = mkdtempSync(join(tmpdir(), 'grantwatch-wine-'));
  const env = {
    PATH: process.env.PATH,
    HOME: prefix,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // Wine would offer to download .NET and a browser, and make menu entries.
    WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
  };
  const start = (...args) => spawnSync(program, args, { ...options, env }).status;
  try {
    say('Setting up a scratch Windows in Wine.');
    if (start('winecfg', '-v', 'win10') !== 0) throw new Error('Wine could not be set up.');
    return start(node, 'test/windows/in-wine.cjs', ...words);
  } finally {
    // It ends only what runs in this prefix.
    spawnSync('wineserver', ['--kill'], { env });
    rmSync(prefix, { recursive: true, force: true, maxRetries: 5 });
  }
}

const natively = () =>
  spawnSync(process.execPath, ['test/windows/run.cjs', ...words], options).status;

installAndBuild();
try {
  process.exitCode = (process.platform === 'win32' ? natively() : underWine()) ?? 1;
} catch (error) {
  say(`The Windows tests could not run. ${error.message}`);
  console.log('0 passed, 1 failed');
  process.exitCode = 1;
}
