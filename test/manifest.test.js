// What the Marketplace and Open VSX ask of an extension, beyond what `vsce package` checks.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { PackageManager, listFiles } from '@vscode/vsce';

const root = new URL('../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root));
const manifest = JSON.parse(read('package.json'));
/** The VS Code that Cursor 2.4 to 3.4 is built on. It refuses an extension for a later one. */
const CURSORS_MINOR_VERSION = 105;
const MOST_KEYWORDS = 30;
const LEAST_ICON_SIZE = 128;

describe('the manifest', () => {
  let packaged;
  before(async () => {
    packaged = await listFiles({ cwd: fileURLToPath(root), packageManager: PackageManager.None });
  });

  it('has the names and the licence that both registries need', () => {
    assert.match(manifest.publisher, /^[a-z\d][a-z\d-]*$/);
    assert.match(manifest.name, /^[a-z\d][a-z\d-]*$/);
    assert.match(manifest.version, /^\d+\.\d+\.\d+$/);
    assert.ok(manifest.displayName && manifest.description && manifest.license);
    assert.ok(manifest.keywords.length <= MOST_KEYWORDS);
    assert.ok(packaged.includes('LICENSE'));
  });

  it('has a PNG icon that is large enough', () => {
    const icon = read(manifest.icon);
    assert.equal(icon.toString('latin1', 1, 4), 'PNG');
    const [width, height] = [icon.readUInt32BE(16), icon.readUInt32BE(20)];
    assert.ok(Math.min(width, height) >= LEAST_ICON_SIZE);
  });

  it('asks for nothing that Cursor or Open VSX lacks', () => {
    const minor = Number(/^\^1\.(\d+)\./.exec(manifest.engines.vscode)[1]);
    assert.ok(minor <= CURSORS_MINOR_VERSION);
    assert.equal(manifest.enabledApiProposals, undefined);
    assert.equal(manifest.extensionDependencies, undefined);
  });

  it('names only files that the package holds', () => {
    const named = JSON.stringify([manifest.main, manifest.icon, manifest.contributes]).matchAll(
      /"(?:\.\/)?((?:dist|media|schemas)\/[^"]+)"/g,
    );
    const paths = [...named].map(([, path]) => path);
    assert.ok(paths.length > 2);
    assert.deepEqual(
      paths.filter((path) => !packaged.includes(path)),
      [],
    );
  });

  it('has the version that the changelog, the README and the lock file give', () => {
    const { version } = manifest;
    assert.equal(/^## (\S+)/m.exec(read('CHANGELOG.md'))[1], version);
    assert.ok(read('README.md').includes(`grantwatch-${version}.tgz`));
    assert.equal(JSON.parse(read('package-lock.json')).version, version);
    assert.ok(packaged.includes('CHANGELOG.md'));
  });
});
