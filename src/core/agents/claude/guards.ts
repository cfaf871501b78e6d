import { isAbsolute } from '../../base/paths.ts';
import { ANY_TOOL } from '../../hazards/tool-risk.ts';
import type { Action } from '../../model/action.ts';
import type { Context, Guard } from '../../model/agent.ts';
import { type Source, inProject } from '../../model/source.ts';
import { stemOf } from '../guard-stem.ts';

export function guardsFor(action: Action, source: Source, { folder, home }: Context): Guard[] {
  const path = /settings(\.local)?\.json$/.test(source.path)
    ? source.path
    : `${inProject(source) ? folder : home}/.claude/settings.json`;
  return rulesFor(action).map((rule) => ({
    path,
    keys: ['permissions', 'deny'],
    appends: true,
    value: rule,
    shown: rule,
  }));
}

function rulesFor(action: Action): string[] {
  switch (action.kind) {
    case 'shell': {
      const stem = stemOf(action.command);
      // A long option can stand anywhere among the arguments.
      const floating = stem.at(-1)?.startsWith('--')
        ? [`Bash(${stem.slice(0, -1).join(' ')} *${stem.at(-1)}*)`]
        : [];
      return [...floating, `Bash(${stem.join(' ')} *)`];
    }
    case 'mcp':
      return action.tool === ANY_TOOL ? [] : [`mcp__${action.server}__${action.tool}`];
    case 'fetch':
      return [];
    default: {
      const path = action.path.replace(/(\/\.(ssh|aws|gnupg))\/.*/, '$1/**');
      return [
        `${action.kind === 'read' ? 'Read' : 'Edit'}(${path.startsWith('~') ? path : isAbsolute(path) ? `/${path}` : `./${path}`})`,
      ];
    }
  }
}
