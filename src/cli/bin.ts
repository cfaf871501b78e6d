// The program that `bin` names. It only picks a bundle and runs it from V8's code cache, which
// saves most of the start-up time.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

declare const BUILD: string;

const [command, agent, ...more] = process.argv.slice(2);
const isHook = command === 'hook' && agent?.startsWith('-') === false && more.length === 0;
const filename = `${__dirname}/${bundleName()}.cjs`;
// V8 checks only the length of the source, so the name has to tell builds apart.
const cacheFile = `${filename}.${BUILD}.${process.version}.cache`;

function bundleName(): string {
  if (isHook) return 'hook';
  return command === 'scan' ? 'scan' : 'cli';
}

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cacheFile);
  } catch {
    // The first run makes it.
    return undefined;
  }
}

function writeCache(script: Script): void {
  try {
    writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
    renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // In a folder that is read-only, it just starts more slowly.
  }
}

try {
  const cachedData = readCache();
  // The build leaves only ASCII in these bundles, which is quickest to read this way.
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

  // Commands that promise to write nothing use only the cache that the build made.
  const mayWrite = isHook || process.env.GRANTWATCH_WRITE_CACHE;
  const lacksCache = !cachedData || script.cachedDataRejected;
  if (mayWrite && lacksCache) process.on('exit', () => writeCache(script));

  // To wrap the bundle in a function that takes these would copy all its text.
  Object.assign(globalThis, { require, __filename: filename, __dirname });
  script.runInThisContext();
} catch (error) {
  process.stderr.write(
    `grantwatch: its own files are missing or damaged, so install it again (${(error as Error).message})\n`,
  );
  process.exitCode = 2;
}
