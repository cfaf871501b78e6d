import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import esbuild from 'esbuild';
import { noticesFor } from './scripts/notices.mjs';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

const shared = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // The CommonJS build of jsonc-parser cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // Code that runs from the code cache has no `import()`.
  supported: { 'dynamic-import': false },
  define: { VERSION: JSON.stringify(version), 'import.meta.url': '__filename' },
  logLevel: 'warning',
};

/**
 * The gate's closer look, its ways of asking, and the relay are bundles of their own, loaded only
 * when needed.
 */
const loadedLate = {
  name: 'loaded-late',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.(\/inspect|\/people|\.\/relay\/relay)\.ts$/ }, ({ path }) => ({
      path: `./${basename(path, '.ts')}.cjs`,
      external: true,
    })),
};

/** Passes a call on to a function or a class of a module, which is loaded only then. */
function standIn(path, name) {
  const maker = /^[A-Z]/.test(name) ? 'new' : '';
  return `export function ${name}(...args) { return ${maker} (require('${path}').${name})(...args); }`;
}

/** The build refuses an import of a name that has no stand-in. */
const standIns = (path, names) => names.map((name) => standIn(path, name)).join('\n');

/** Unlike a stand-in, what a getter gives works with `instanceof`. */
const getters = (path, names) =>
  `module.exports = { ${names.map((name) => `get ${name}() { return require('${path}').${name}; }`)} };`;

/** Libraries that most runs never need. */
const LIBRARIES = {
  file: 'libraries.cjs',
  through: getters,
  modules: {
    '@actions/expressions': ['Lexer', 'Parser'],
    '@eslint-community/regexpp': ['RegExpParser'],
    diff: ['createPatch'],
    minimatch: ['Minimatch', 'braceExpand'],
    'simple-git': ['simpleGit'],
    'smol-toml': ['TomlError', 'parse'],
    'toml-eslint-parser': ['parseTOML'],
    uqr: ['renderSVG', 'renderUnicodeCompact'],
    yaml: ['isAlias', 'isMap', 'isNode', 'isScalar', 'isSeq', 'parseDocument'],
  },
};

/** What the hook needs only once it has something to say. */
const FOR_MESSAGES = {
  file: 'messages.cjs',
  through: standIns,
  modules: {
    './src/core/secrets/detect.ts': ['findSecrets', 'findSuspects', 'holdsSecret'],
    'fastest-levenshtein': ['distance'],
  },
};

/** Leaves the modules to their own bundle, which loads when one of their names is first used. */
const apart = ({ file, through, modules }) => ({
  name: file,
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, resolveDir }) => {
      if (path === `./${file}`) return { path, external: true };
      const isIt = (name) =>
        name.startsWith('.') ? resolve(name) === resolve(resolveDir, path) : name === path;
      const name = Object.keys(modules).find(isIt);
      return name ? { path: name, namespace: file, sideEffects: false } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: file }, ({ path }) => ({
      contents: through(`./${file}`, modules[path]),
    }));
  },
});

/** These take Node some milliseconds to load, so our own code gets stand-ins for them. */
const builtinsLate = {
  name: 'builtins-late',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^node:(child_process|crypto|module|net|os|fs\/promises|timers\/promises|v8)$/ },
      ({ path, importer }) =>
        importer.endsWith('.ts') ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, async ({ path }) => {
      const exported = (await import(path)).default;
      const names = Object.keys(exported).filter((name) => typeof exported[name] === 'function');
      return { contents: standIns(path, names) };
    });
  },
};

/** jsonc-parser fills tables as it loads. A bundle is spared those of parts that it never uses. */
const withoutUnusedTables = {
  name: 'without-unused-tables',
  setup(bundler) {
    bundler.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: resolve('node_modules/jsonc-parser/lib/esm/main.js'),
      sideEffects: false,
    }));
    bundler.onResolve({ filter: /^\.\/string-intern(\.js)?$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, 'string-intern.js'),
      sideEffects: false,
    }));
  },
};

const inputs = [];
const build = async (options) =>
  inputs.push(
    ...Object.keys((await esbuild.build({ ...options, metafile: true })).metafile.inputs),
  );

rmSync('dist', { recursive: true, force: true });
const entryPoints = {
  cli: 'src/cli/main.ts',
  scan: 'src/cli/scan-main.ts',
  inspect: 'src/gate/judge/inspect.ts',
  people: 'src/gate/ask/people.ts',
  courier: 'src/cli/courier-main.ts',
  extension: 'src/extension/extension.ts',
};
const plugins = [loadedLate, apart(LIBRARIES), builtinsLate, withoutUnusedTables];
await build({ ...shared, entryPoints, plugins });
await build({
  ...shared,
  entryPoints: { hook: 'src/cli/hook-main.ts' },
  plugins: [...plugins, apart(FOR_MESSAGES)],
});
await build({ ...shared, entryPoints: { relay: 'src/relay/relay.ts' } });
copyFileSync(
  'node_modules/node-sqlite3-wasm/dist/node-sqlite3-wasm.wasm',
  'dist/node-sqlite3-wasm.wasm',
);
for (const { file, modules } of [LIBRARIES, FOR_MESSAGES]) {
  const contents = Object.entries(modules)
    .map(([name, exports]) => `export { ${exports} } from '${name}';`)
    .join('\n');
  await build({
    ...shared,
    stdin: { contents, resolveDir: '.' },
    outdir: undefined,
    outfile: `dist/${file}`,
  });
}

// The phone's page is static files, which the relay serves, or anything else can.
const page = ['main.ts', 'worker.ts', 'index.html', 'style.css', 'icon.svg', 'app.webmanifest'].map(
  (name) => `src/phone/${name}`,
);
await build({
  entryPoints: page,
  outdir: 'dist/phone',
  bundle: true,
  minify: true,
  target: 'es2022',
  loader: { '.html': 'copy', '.svg': 'copy', '.webmanifest': 'copy' },
  logLevel: 'warning',
});
copyFileSync('media/icon.png', 'dist/phone/icon.png');

writeFileSync('dist/NOTICES.txt', noticesFor(inputs));

/** The bundles that the loader runs from a code cache. */
const CACHED = ['dist/cli.cjs', 'dist/scan.cjs', 'dist/hook.cjs'];

// esbuild leaves other characters in regexes as they are, and a single one makes Node hold the
// whole bundle in UTF-16.
const inAscii = (code) =>
  code.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

// The loader runs each as a script, whose names would otherwise be globals.
for (const bundle of CACHED) {
  writeFileSync(bundle, `(function(){${inAscii(readFileSync(bundle, 'utf8'))}\n})();`);
}

const hash = createHash('sha256')
  .update(Buffer.concat(CACHED.map((bundle) => readFileSync(bundle))))
  .digest('hex')
  .slice(0, 12);
await build({
  ...shared,
  entryPoints: { grantwatch: 'src/cli/bin.ts' },
  define: { BUILD: JSON.stringify(hash) },
  banner: { js: '#!/usr/bin/env node' },
});

// V8 caches only the functions that have run, so the caches come from a typical run of each bundle.
const home = mkdtempSync(join(tmpdir(), 'grantwatch-build-'));
const allow = [
  'Bash(git push *)',
  'Bash(git log -1)',
  'Bash(npm run a *)',
  'Bash(npm run b:*)',
  'Bash(a * --check)',
  'Bash(ls)',
  'Edit(src/**)',
  'Edit(src/a/**)',
  'WebFetch(domain:example.com)',
];
for (const folder of ['.git', '.claude', 'packages/a/.claude']) {
  mkdirSync(join(home, 'project', folder), { recursive: true });
}
writeFileSync(
  join(home, 'project/.claude/settings.json'),
  JSON.stringify({ permissions: { allow, deny: ['Read(.env)'] } }),
);
writeFileSync(
  join(home, 'project/packages/a/.claude/settings.json'),
  JSON.stringify({ permissions: { allow } }, null, 2),
);
const options = {
  cwd: join(home, 'project'),
  env: { HOME: home, USERPROFILE: home, GRANTWATCH_WRITE_CACHE: '1' },
};
spawnSync(process.execPath, [resolve('dist/grantwatch.cjs'), 'scan', '--format=json'], options);
// Without the command's name, the same work runs in the bundle of all commands.
spawnSync(process.execPath, [resolve('dist/grantwatch.cjs'), '--format=json'], options);
// The hook's first call reads the settings and notes them, so only its second is typical.
cpSync('src/gate/install/typical-config.json', join(home, '.grantwatch/config.json'));
const callHook = () =>
  spawnSync(process.execPath, [resolve('dist/grantwatch.cjs'), 'hook', 'claude'], {
    ...options,
    input: readFileSync('src/gate/install/typical-event.json'),
  });
callHook();
rmSync(`dist/hook.cjs.${hash}.${process.version}.cache`);
callHook();
rmSync(home, { recursive: true });
