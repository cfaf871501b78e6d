// What `npm start` and `npm test` need on a fresh clone. It uses nothing from node_modules.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const say = (message) => console.error(`> ${message}`);

/** Runs a program in the checkout with its output on stderr, and tells whether it succeeded. */
export function run(program, args, options = {}) {
  const shell = process.platform === 'win32' && /^np[mx]$/.test(program);
  return (
    spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], shell, ...options }).status === 0
  );
}

export function must(program, args) {
  if (run(program, args)) return;
  say(`${[program, ...args].join(' ')} failed.`);
  process.exit(2);
}

export function onPath(...names) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) =>
      process.env.PATH.split(delimiter).flatMap((folder) =>
        endings.map((ending) => join(folder, name + ending)),
      ),
    )
    .find(existsSync);
}

export function installAndBuild() {
  const installed = statSync(join(root, 'node_modules/.package-lock.json'), {
    throwIfNoEntry: false,
  });
  if (!installed || installed.mtimeMs < statSync(join(root, 'package-lock.json')).mtimeMs - 5000) {
    say('Installing the dependencies with npm ci.');
    must('npm', ['ci', '--no-audit', '--no-fund']);
  }
  must(process.execPath, ['esbuild.mjs']);
}
