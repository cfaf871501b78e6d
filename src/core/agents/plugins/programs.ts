// The programs that a plugin or a project has an agent start, other than hooks and MCP servers.
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import { quote } from '../../shell/quote.ts';
import { readSecrets } from '../servers.ts';
import { readVariables } from '../variables.ts';

/** Copilot CLI takes a whole command line for each shell, in place of `command`. */
const SHELL_KEYS = ['bash', 'powershell'];

/** Reads a table of language servers by name, with or without `lspServers` around it. */
export function readLanguageServers<R>(root: Node, reading: Reading<R>): void {
  for (const [name, server] of (root.get('lspServers') ?? root).members) {
    const trigger = `language server ${name}`;
    const own = reading.with({ unit: server });
    const words = [...valuesOf(server.get('command')), ...valuesOf(server.get('args'))];
    if (server.get('command')) own.program(server, trigger, words.map(quote).join(' '));
    for (const key of SHELL_KEYS) own.program(server.get(key), trigger);
    readVariables(server.get('env'), reading);
    readSecrets(server.get('env'), `env of the ${trigger}`, reading);
  }
}

/** Reads a list of commands that run in the background for the whole session. */
export function readMonitors<R>(root: Node, reading: Reading<R>): void {
  for (const monitor of (root.get('monitors') ?? root).items) {
    reading.with({ unit: monitor }).program(monitor.get('command'), 'monitor');
  }
}
