import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { installAndBuild, root } from './setup.mjs';

installAndBuild();
const given = process.argv.slice(2);
// A first look should not end in npm's own error message just because there is something to fix.
const args = given.length > 0 ? given : ['scan', '--fail-on', 'never'];
process.exitCode =
  spawnSync(process.execPath, [join(root, 'dist/grantwatch.cjs'), ...args], {
    cwd: process.env.INIT_CWD,
    stdio: 'inherit',
  }).status ?? 2;
