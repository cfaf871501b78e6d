// The gate's own copy of Grantwatch in ~/.grantwatch/bin, which outlives any update of the
// extension or of Node.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { setImmediate as pause } from 'node:timers/promises';
import { CONFIG_PATH } from '../../core/agents/grantwatch/profile.ts';
import type { Machine } from '../../core/model/source.ts';
import { privateJson, writeFiles } from '../../workspace/atomic-write.ts';
import { realPath, stateFolder, toCorePath } from '../../workspace/machine.ts';
import { readAndNoteDemands } from '../judge/demands/take-note.ts';
import { readState, writeState } from '../state-file.ts';
import { posixScript, windowsScript } from './launcher-scripts.ts';
import typicalConfig from './typical-config.json' with { type: 'json' };
import typicalEvent from './typical-event.json' with { type: 'json' };

interface Origin {
  release: string;
  runtime: string;
}

const LOADER = 'grantwatch.cjs';

const binFolder = (machine: Machine): string => `${stateFolder(machine)}/bin`;
const originPath = (machine: Machine): string => `${binFolder(machine)}/origin.json`;
export const hasLauncher = (machine: Machine): boolean =>
  existsSync(`${binFolder(machine)}/grantwatch`);

/**
 * The loader comes last. It names the code caches, so it must never make one of an earlier build's
 * bundle.
 */
function programFiles(folder: string): string[] {
  const bundles = readdirSync(folder).filter(
    (name) => /\.(cjs|wasm|cache)$/.test(name) && name !== 'extension.cjs' && name !== LOADER,
  );
  return [...bundles, ...readdirSync(`${folder}/phone`).map((name) => `phone/${name}`), LOADER];
}

/**
 * The hook's first run makes its code cache, of the functions that ran. So that run should be a
 * typical one: in a home folder of its own, whose settings are noted already.
 */
async function warmUp(folder: string, runtime: string, machine: Machine): Promise<void> {
  const home = realPath(mkdtempSync(`${folder}/warm-up-`));
  try {
    writeFiles([privateJson(`${home}/${CONFIG_PATH}`, typicalConfig)]);
    await readAndNoteDemands({ ...machine, home, folder: home });
    await callHook(folder, runtime, home);
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

function callHook(folder: string, runtime: string, home: string): Promise<void> {
  const env = {
    SystemRoot: process.env.SystemRoot,
    ELECTRON_RUN_AS_NODE: '1',
    HOME: home,
    USERPROFILE: home,
  };
  const args = [`${folder}/${LOADER}`, 'hook', 'claude'];
  const options = { cwd: home, env, timeout: 10_000, windowsHide: true };
  return new Promise((done) => {
    const child = execFile(runtime, args, options, () => done());
    child.stdin?.on('error', () => undefined).end(JSON.stringify(typicalEvent));
  });
}

export async function installLauncher(
  machine: Machine,
  programFolder: string,
  runtime = process.execPath,
): Promise<void> {
  const folder = binFolder(machine);
  const put = (name: string, content: string | Buffer, mode: number): void =>
    writeFiles([{ path: `${folder}/${name}`, content, mode }]);
  const names = programFiles(programFolder);
  const runsFromCopy = realPath(toCorePath(programFolder)) === realPath(folder);
  for (const name of runsFromCopy ? [] : names) {
    put(name, readFileSync(`${programFolder}/${name}`), name.endsWith('.cache') ? 0o600 : 0o400);
    await pause();
  }
  for (const name of readdirSync(folder)) {
    if (name.endsWith('.cache') && !names.includes(name)) {
      rmSync(`${folder}/${name}`, { force: true });
    }
  }
  put('grantwatch', posixScript(runtime), 0o500);
  if (machine.platform === 'win32') {
    put('grantwatch.cmd', windowsScript(runtime, machine.home), 0o500);
  }
  writeState(originPath(machine), { release: VERSION, runtime } satisfies Origin);
  await warmUp(folder, runtime, machine);
}

const originOf = (machine: Machine): Origin | undefined =>
  readState<Origin>(
    originPath(machine),
    (origin) =>
      typeof origin.release === 'string' && typeof origin.runtime === 'string' ? origin : undefined,
    'Run: grantwatch gate install',
  );

/**
 * Whether there is a copy, and it is from an earlier release than this program. The first copies
 * had no note of their origin.
 */
export const isLauncherOld = (machine: Machine): boolean =>
  hasLauncher(machine) &&
  (originOf(machine)?.release ?? '').localeCompare(VERSION, 'en', { numeric: true }) < 0;

/** Replaces an old copy. It keeps its runtime, since an editor's starts more slowly than Node. */
export async function refreshLauncher(machine: Machine, programFolder: string): Promise<void> {
  if (!isLauncherOld(machine)) return;
  const runtime = originOf(machine)?.runtime;
  const isStillThere = runtime !== undefined && existsSync(runtime);
  await installLauncher(machine, programFolder, isStillThere ? runtime : undefined);
}
