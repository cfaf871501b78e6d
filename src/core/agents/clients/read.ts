import type { Node } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import { toolTarget } from '../../model/targets.ts';
import { readServers } from '../servers.ts';
import type { ClientRule } from './rulebook.ts';

/** `approves` is the key of a server that lists the tools that run unasked, or is true for all. */
export function readClientServers(
  table: Node | undefined,
  reading: Reading<ClientRule>,
  approves?: string,
): void {
  readServers(table, reading, (node, own, server) => {
    const add = (item: Node, effect: 'allow' | 'deny', key: string, tool?: string): void => {
      const targets = [toolTarget(server, tool)];
      const text = `${server}: ${tool ?? 'every tool'}`;
      own.rule(item, effect, { key, text, targets, rule: targets });
    };

    if (approves !== undefined) {
      const list = node.get(approves) ?? node.get('alwaysAllow');
      if (list?.value === true) add(list, 'allow', approves);
      for (const item of list?.items ?? []) {
        if (item.string === '*') add(item, 'allow', approves);
        else if (item.string !== undefined) add(item, 'allow', approves, item.string);
      }
    }
    for (const item of node.get('disabledTools')?.strings ?? []) {
      add(item, 'deny', 'disabledTools', item.value);
    }
  });
}
