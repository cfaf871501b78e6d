import { type Node, valuesOf } from '../formats/tree.ts';
import { quote } from '../shell/quote.ts';
import { readSecrets } from '../mcp/server.ts';
import type { Reading } from './reading.ts';

const COMMAND_KEYS = ['command', 'bash', 'powershell', 'linux', 'osx', 'windows'];

/** Reads a table of events. Each holds a list of hooks, or a list of groups with their own `hooks`. */
export function readHooks<R>(events: Node | undefined, reading: Reading<R>): void {
  for (const [event, list] of events?.members ?? []) {
    const trigger = `${event.charAt(0).toUpperCase()}${event.slice(1)} hook`;
    for (const hook of list.items.flatMap((group) => [group, ...(group.get('hooks')?.items ?? [])])) {
      for (const node of COMMAND_KEYS.map((key) => hook.get(key))) {
        const args = hook.get('args');
        reading.with({ unit: hook }).program(node, trigger, args && node?.string ? [node.string, ...valuesOf(args)].map(quote).join(' ') : node?.string);
      }
      const url = hook.get('url');
      if (url?.string) reading.with({ unit: hook }).program(url, trigger, `POST ${quote(url.string)}`);
      readSecrets(hook.get('env'), `env of a ${trigger}`, reading);
      readSecrets(hook.get('headers'), `headers of a ${trigger}`, reading);
    }
  }
}
