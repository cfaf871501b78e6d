// npm runs this after an install, and to build a copy that it takes from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { must, root } from './setup.mjs';

// For `npm install --global git+…`, which pre-commit runs, npm leaves out what the build needs.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  const inThisFolder = ['--global=false', '--location=project'];
  must('npm', ['ci', ...inThisFolder, '--include=dev', '--ignore-scripts', '--no-audit']);
}
must(process.execPath, ['esbuild.mjs']);
