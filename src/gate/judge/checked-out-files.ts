// Only the disk shows that `git checkout src` names no branch, and so throws work away.
import { existsSync } from 'node:fs';
import type { Cause } from '../../core/hazards/assess.ts';
import { hazardsOf } from '../../core/hazards/table.ts';
import type { Action, Site } from '../../core/model/action.ts';
import { valuesOfFlags } from '../../core/shell/arguments.ts';
import { locate } from '../../core/shell/file-uses.ts';
import { type Invocation, invocationsOf } from '../../core/shell/invocations.ts';

export function causesOfCheckouts(action: Action, site: Site): Cause[] {
  if (action.kind !== 'shell') return [];

  const line = action.command;
  const all = invocationsOf(line).list;
  return all
    .filter((invocation) => checksOutFile(invocation, site))
    .flatMap((invocation) => {
      const spelledOut = { ...invocation, words: ['checkout', '--', '.'] };
      return hazardsOf(spelledOut).map((concern) => ({
        concern,
        command: { line, invocation, all },
      }));
    });
}

function checksOutFile(invocation: Invocation, site: Site): boolean {
  const [subcommand, name] = invocation.operands;
  if (invocation.program !== 'git' || subcommand !== 'checkout' || !name) return false;
  if (hazardsOf(invocation).length > 0) return false;

  const path = [...valuesOfFlags(invocation, '-C'), name].join('/');
  return existsSync(locate(path, invocation, site));
}
