import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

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
  define: { 'VERSION': JSON.stringify(version), 'import.meta.url': '__filename' },
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await build({ ...shared, entryPoints: { grantwatch: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } });
await build({ ...shared, entryPoints: { extension: 'src/extension/extension.ts' } });
