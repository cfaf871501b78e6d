// The program that `bin` names. It only picks a bundle and runs it from V8's code cache, which saves most of the start-up time.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { GATED_AGENTS, type GatedAgent } from '../core/agents/own-hook.ts';

declare const BUILD: string;

const isHook =
  process.argv.length === 4 &&
  process.argv[2] === 'hook' &&
  GATED_AGENTS.includes(process.argv[3] as GatedAgent);
const filename = `${__dirname}/${isHook ? 'hook' : 'cli'}.cjs`;
// V8 checks only the length of the source, so the name has to tell builds apart.
const cacheFile = `${filename}.${BUILD}.${process.version}.cache`;

let cachedData: Buffer | undefined;
try {
  cachedData = readFileSync(cacheFile);
} catch {
  // The first run makes it.
}

try {
  const script = new Script(
    `(function (require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`,
    { filename, cachedData },
  );
  // Commands that promise to write nothing use only the cache that the build made.
  if (
    (!cachedData || script.cachedDataRejected) &&
    (isHook || process.env.GRANTWATCH_WRITE_CACHE)
  ) {
    process.on('exit', () => {
      try {
        writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
        renameSync(`${cacheFile}.${process.pid}`, cacheFile);
      } catch {
        // In a folder that is read-only, it just starts more slowly.
      }
    });
  }
  (script.runInThisContext() as (...module: unknown[]) => void)(require, filename, __dirname);
} catch (error) {
  process.stderr.write(
    `grantwatch: its own files are missing or damaged, so install it again (${(error as Error).message})\n`,
  );
  process.exitCode = 2;
}
