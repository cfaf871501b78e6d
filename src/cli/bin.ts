// The program that `bin` names. It only picks a bundle and runs it from V8's code cache, which
// saves most of the start-up time.
import { closeSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs';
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

/**
 * A bundle and its cache pass through it in turn, since fresh memory costs more than the reading.
 * The largest has 1.5 MB.
 */
const space = Buffer.allocUnsafeSlow(4 << 20);

/** The bytes last until the next call. */
function bytesOf(path: string): Buffer {
  const file = openSync(path, 'r');
  let length = 0;
  for (let more = -1; more !== 0; length += more) {
    more = readSync(file, space, length, space.length - length, null);
  }
  closeSync(file);
  if (length === space.length) throw new Error(`${path} is too large`);
  return space.subarray(0, length);
}

function readCache(): Buffer | undefined {
  try {
    return bytesOf(cacheFile);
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
  // The build leaves only ASCII in these bundles, which is quickest to read this way.
  const source = bytesOf(filename).toString('latin1');
  const cachedData = readCache();
  const script = new Script(source, { filename, cachedData });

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
