import { type Node, valuesOf } from '../formats/tree.ts';
import type { Reading } from '../model/reading.ts';
import { readSecrets } from '../model/server.ts';
import { quote } from '../shell/quote.ts';
import { isOwnHook } from './own-hook.ts';

const COMMAND_KEYS = ['command', 'bash', 'powershell', 'linux', 'osx', 'windows'];

/** Only our own commands, with nothing beside them that could make them run something else. */
function isGate(hook: Node | undefined): boolean {
  const commands = COMMAND_KEYS.flatMap((key) => hook?.get(key) ?? []);
  return (
    commands.length > 0 &&
    commands.every(({ string }) => isOwnHook(string)) &&
    !['args', 'env', 'hooks', 'url'].some((key) => hook?.get(key))
  );
}

/** Reads a table of events. Each holds a list of hooks, or a list of groups with their own `hooks`. */
export function readHooks<R>(events: Node | undefined, reading: Reading<R>): void {
  for (const [event, list] of events?.members ?? []) {
    const trigger = `${event.charAt(0).toUpperCase()}${event.slice(1)} hook`;
    const ours = list.items.filter((group) =>
      group.get('hooks')?.items.length === 1
        ? isGate(group.get('hooks')?.items[0]) && group.members.size === 1
        : isGate(group),
    );
    reading.source.ownHooks.push(...ours);
    for (const hook of list.items
      .filter((group) => !ours.includes(group))
      .flatMap((group) => [group, ...(group.get('hooks')?.items ?? [])])) {
      for (const node of COMMAND_KEYS.map((key) => hook.get(key))) {
        const args = hook.get('args');
        reading
          .with({ unit: hook })
          .program(
            node,
            trigger,
            args && node?.string
              ? [node.string, ...valuesOf(args)].map(quote).join(' ')
              : node?.string,
          );
      }
      const url = hook.get('url');
      if (url?.string) {
        reading.with({ unit: hook }).program(url, trigger, `POST ${quote(url.string)}`);
      }
      readSecrets(hook.get('env'), `env of a ${trigger}`, reading);
      readSecrets(hook.get('headers'), `headers of a ${trigger}`, reading);
    }
  }
}
