// The scripts that find a runtime for the gate's copy of Grantwatch.
import { below, portable } from '../../core/base/paths.ts';
import { quote } from '../../core/shell/quote.ts';

const NO_RUNTIME =
  'Grantwatch found no Node.js to run on. Install Node 20 or later, or run Install Gate in the editor again.';

/**
 * The runtime that installed it comes first, so that a project's own `node` is not what judges it.
 * An editor's runtime works as Node too.
 */
export const posixScript = (runtime: string): string => `#!/bin/sh
unset NODE_OPTIONS
export ELECTRON_RUN_AS_NODE=1
for runtime in ${quote(runtime.replaceAll('\\', '/'))} "$(command -v node)" /usr/local/bin/node /opt/homebrew/bin/node /usr/bin/node "$HOME"/.nvm/versions/node/v2*/bin/node \\
  "$HOME"/.vscode-server/cli/servers/*/server/node /usr/share/code/code '/Applications/Visual Studio Code.app/Contents/MacOS/Electron'; do
  if [ -x "$runtime" ]; then exec "$runtime" "\${0%/*}/grantwatch.cjs" "$@"; fi
done
echo '${NO_RUNTIME}' >&2
exit 2
`;

/** cmd.exe does not read a script as UTF-8, so a user's name such as Zoë must not stand in it. */
function forCmd(path: string, home: string): string {
  const escaped = (text: string): string => text.replaceAll('%', '%%').replaceAll('/', '\\');
  const inHome = below(home, portable(path, 'win32'));
  return inHome === undefined ? escaped(path) : `%USERPROFILE%\\${escaped(inHome)}`;
}

export const windowsScript = (runtime: string, home: string): string =>
  `@echo off
setlocal
set NODE_OPTIONS=
set ELECTRON_RUN_AS_NODE=1
set "RUNTIME=${forCmd(runtime, home)}"
if not exist "%RUNTIME%" for %%N in (node.exe) do set "RUNTIME=%%~$PATH:N"
if not exist "%RUNTIME%" set "RUNTIME=%LOCALAPPDATA%\\Programs\\Microsoft VS Code\\Code.exe"
if not exist "%RUNTIME%" (echo ${NO_RUNTIME} 1>&2 & exit /b 2)
"%RUNTIME%" "%~dp0grantwatch.cjs" %*
exit /b %ERRORLEVEL%
`.replaceAll('\n', '\r\n');
