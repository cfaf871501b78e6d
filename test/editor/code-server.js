// A fresh code-server on loopback, seen through headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium as browsers } from 'playwright-core';
import { chromium, codeServer } from '../../scripts/tools.mjs';
import { until } from '../support/until.cjs';

export const QUIET_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

// Ends the whole process group when stdin closes, which happens even if this process is killed.
const TETHER = '("$@" </dev/null; kill -KILL 0) & read _; kill -KILL 0';

export async function startCodeServer(
  scratch,
  { vsix, env = {}, settings, trusted = true, viewport = { width: 1280, height: 760 } } = {},
) {
  const [binary, executablePath] = [codeServer(), await chromium()];
  const data = join(scratch.base, 'editor');
  mkdirSync(join(data, 'User'), { recursive: true });
  writeFileSync(
    join(data, 'User/settings.json'),
    JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
  );
  // The launcher needs the `node` beside it. VSCODE_CLI keeps it from running a login shell.
  const environment = {
    ...scratch.env,
    ...env,
    PATH: dirname(binary) + delimiter + process.env.PATH,
    LANG: 'C.UTF-8',
    EXTENSIONS_GALLERY: '{}',
    VSCODE_CLI: '1',
  };
  const places = [
    '--config',
    join(data, 'config.yaml'),
    '--user-data-dir',
    data,
    '--extensions-dir',
    join(data, 'extensions'),
  ];
  if (vsix) {
    execFileSync(binary, [...places, '--install-extension', vsix], {
      env: environment,
      stdio: 'ignore',
    });
  }

  const switches = [
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    ...(trusted ? ['--disable-workspace-trust'] : []),
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
  ];
  const server = spawn('sh', ['-c', TETHER, 'sh', binary, ...places, ...switches], {
    env: environment,
    detached: true,
  });
  const stopped = once(server, 'close');
  let log = '';
  let browser;
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));
  const close = async () => {
    await browser?.close();
    server.stdin.destroy();
    await stopped;
  };
  try {
    const address = await until(
      'code-server to listen',
      () => /http:\/\/127\.0\.0\.1:\d+\//.exec(log)?.[0],
      90_000,
    );
    browser = await browsers.launch({
      executablePath,
      args: [
        '--no-proxy-server',
        '--disable-background-networking',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    });
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(90_000);
    return { page, address, close };
  } catch (error) {
    await close();
    throw new Error(`${error.message}\n${log}`, { cause: error });
  }
}
