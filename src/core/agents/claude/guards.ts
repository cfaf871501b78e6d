import { isAbsolute } from '../../base/paths.ts';
import { ANY_TOOL } from '../../hazards/tool-risk.ts';
import type { Action } from '../../model/action.ts';
import type { Context, Guard } from '../../model/agent.ts';
import { type Source, inProject } from '../../model/source.ts';
import { stemOf } from '../guard-stem.ts';

/** A file in a folder of keys, all of which deserves the guard. */
const IN_KEY_FOLDER = /(\/\.(ssh|aws|gnupg))\/.*/;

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
    case 'shell':
      return commandRules(action.command);
    case 'mcp':
      return action.tool === ANY_TOOL ? [] : [`mcp__${action.server}__${action.tool}`];
    case 'fetch':
      return [];
    case 'read':
      return [`Read(${pathPattern(action.path)})`];
    case 'edit':
      return [`Edit(${pathPattern(action.path)})`];
  }
}

function commandRules(command: string): string[] {
  const stem = stemOf(command);
  const byPrefix = `Bash(${stem.join(' ')} *)`;
  const last = stem.at(-1);
  if (!last?.startsWith('--')) return [byPrefix];

  // A long option can stand anywhere among the arguments.
  const head = stem.slice(0, -1).join(' ');
  return [`Bash(${head} *${last}*)`, byPrefix];
}

function pathPattern(file: string): string {
  const path = file.replace(IN_KEY_FOLDER, '$1/**');
  if (path.startsWith('~')) return path;
  return isAbsolute(path) ? `/${path}` : `./${path}`;
}
