// Runs the *.editor.cjs tests inside a real editor: desktop VS Code where it can be downloaded and
// shown, else code-server.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { root, say } from '../../scripts/setup.mjs';
import { toolsFolder } from '../../scripts/tools.mjs';
import { Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';
import { QUIET_SETTINGS, startCodeServer } from './code-server.js';

/**
 * Two folders, so that every test runs in a multi-root workspace. The user has one high-risk grant.
 */
function workspace() {
  const scratch = new Scratch({
    'README.md': 'A project\n',
    '~/.claude/settings.json': { permissions: { allow: ['Bash(terraform *)'] } },
  }).commit();
  mkdirSync(join(scratch.base, 'second'));
  const file = join(scratch.base, 'both.code-workspace');
  writeFileSync(file, JSON.stringify({ folders: [{ path: 'project' }, { path: 'second' }] }));
  return { scratch, file };
}

async function desktop() {
  if (process.env.CODE_SERVER || (process.platform === 'linux' && !process.env.DISPLAY)) {
    return undefined;
  }
  say('Fetching VS Code into .tools/vscode.');
  return downloadAndUnzipVSCode({ cachePath: join(toolsFolder, 'vscode') }).catch((error) =>
    say(`VS Code cannot be downloaded (${error.message}), so code-server stands in.`),
  );
}

async function inDesktop(vscodeExecutablePath, entry, { scratch, file }, env) {
  const data = join(scratch.base, 'editor');
  mkdirSync(join(data, 'User'), { recursive: true });
  writeFileSync(join(data, 'User/settings.json'), JSON.stringify(QUIET_SETTINGS));
  const launchArgs = [file, '--disable-extensions', '--user-data-dir', data];
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: root,
    extensionTestsPath: entry,
    launchArgs,
    extensionTestsEnv: { ...scratch.env, ...env },
  }).catch(() => {});
}

async function inCodeServer(entry, { scratch, file }, env) {
  const { page, address, close } = await startCodeServer(scratch, { env });
  try {
    const url = new URL(address);
    const remote = (path) => `vscode-remote://${url.host}${path}`;
    url.searchParams.set('workspace', file);
    url.searchParams.set(
      'payload',
      JSON.stringify([
        ['extensionDevelopmentPath', remote(root)],
        ['extensionTestsPath', remote(entry)],
      ]),
    );
    let finished = false;
    await page.exposeFunction('codeAutomationLog', () => {});
    await page.exposeFunction('codeAutomationExit', () => (finished = true));
    await page.goto(url.href);
    await until('the editor tests to end', () => finished, 1_800_000);
  } finally {
    await close();
  }
}

/**
 * The editor calls the `run` of `entry`, which writes its result as JSON to the file that
 * GRANTWATCH_TEST_RESULT names.
 */
export async function runInEditor(entry, patterns = []) {
  const place = workspace();
  const env = {
    GRANTWATCH_TEST_RESULT: join(place.scratch.base, 'result.json'),
    GRANTWATCH_TEST_PATTERNS: patterns.join(' '),
  };
  const executable = await desktop();
  await (executable ? inDesktop(executable, entry, place, env) : inCodeServer(entry, place, env));
  if (!existsSync(env.GRANTWATCH_TEST_RESULT)) throw new Error('the editor ended without a result');
  return JSON.parse(readFileSync(env.GRANTWATCH_TEST_RESULT, 'utf8'));
}

export async function runEditorTests(patterns) {
  const { lines, ...counts } = await runInEditor(join(root, 'test/editor/entry.cjs'), patterns);
  console.log(lines.join('\n'));
  return counts;
}
