// The gate's own copy of Grantwatch in ~/.grantwatch/bin, which outlives any update of the extension or of Node.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { quote } from '../core/shell/quote.ts';
import type { Machine } from '../core/source.ts';
import { writeAtomically } from '../workspace/atomic-write.ts';
import { stateFolder } from '../workspace/machine.ts';

const BUNDLES = ['grantwatch.cjs', 'cli.cjs', 'hook.cjs', 'inspect.cjs', 'people.cjs', 'libraries.cjs'];
const NO_RUNTIME = 'Grantwatch found no Node.js to run on. Install Node 20 or later, or run Install Gate in the editor again.';

export const binFolder = (machine: Machine): string => `${stateFolder(machine)}/bin`;

/** The runtime that installed it comes first, so that a project's own `node` is not what judges it. An editor's runtime works as Node too. */
const posixScript = (runtime: string): string => `#!/bin/sh
unset NODE_OPTIONS
export ELECTRON_RUN_AS_NODE=1
for runtime in ${quote(runtime)} "$(command -v node)" /usr/local/bin/node /opt/homebrew/bin/node /usr/bin/node "$HOME"/.nvm/versions/node/v2*/bin/node \\
  "$HOME"/.vscode-server/cli/servers/*/server/node /usr/share/code/code '/Applications/Visual Studio Code.app/Contents/MacOS/Electron'; do
  if [ -x "$runtime" ]; then exec "$runtime" "\${0%/*}/grantwatch.cjs" "$@"; fi
done
echo '${NO_RUNTIME}' >&2
exit 2
`;

const windowsScript = (runtime: string): string => `@echo off
setlocal
set NODE_OPTIONS=
set ELECTRON_RUN_AS_NODE=1
set "RUNTIME=${runtime}"
if not exist "%RUNTIME%" for %%N in (node.exe) do set "RUNTIME=%%~$PATH:N"
if not exist "%RUNTIME%" set "RUNTIME=%LOCALAPPDATA%\\Programs\\Microsoft VS Code\\Code.exe"
if not exist "%RUNTIME%" (echo ${NO_RUNTIME} 1>&2 & exit /b 2)
"%RUNTIME%" "%~dp0grantwatch.cjs" %*
exit /b %ERRORLEVEL%
`.replaceAll('\n', '\r\n');

export function installLauncher(machine: Machine, programFolder: string): void {
  const put = (name: string, content: string | Buffer, mode: number): void => {
    const path = `${binFolder(machine)}/${name}`;
    if (existsSync(path)) chmodSync(path, 0o600);
    writeAtomically(path, content, 0o600);
    chmodSync(path, mode);
  };
  for (const name of BUNDLES) put(name, readFileSync(`${programFolder}/${name}`), 0o400);
  put('grantwatch', posixScript(process.execPath.replaceAll('\\', '/')), 0o500);
  if (machine.platform === 'win32') put('grantwatch.cmd', windowsScript(process.execPath), 0o500);
}
