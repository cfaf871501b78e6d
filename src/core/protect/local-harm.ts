import { isBuiltIn } from '../hazards/protection-groups.ts';
import type { Protection } from '../hazards/protections.ts';
import type { Action } from '../model/action.ts';
import { programName } from '../shell/programs.ts';
import { tools } from './catalog.ts';
import { commaList } from './notation.ts';

/** Whether it may need no network for its harm, so that a sandbox without one does not stop it. */
export function isLocalHarm(action: Action, { name, commands, reads, edits }: Protection): boolean {
  const hasOwnEntries = commands.length + reads.length + edits.length > 0;
  if (action.kind !== 'shell' || hasOwnEntries || !isBuiltIn(name) || name === 'secrets') {
    return true;
  }

  const words = action.command.split(/[\s"']+/).map(programName);
  const local = tools()[name].filter(({ isLocal }) => isLocal);
  return local.some(({ programs }) =>
    commaList(programs).some((each) => words.includes(toolName(each))),
  );
}

/** `rails`, of `bin/rails` and of `bundle exec rails`. */
export const toolName = (program: string): string => programName(program.split(' ').at(-1) ?? '');
