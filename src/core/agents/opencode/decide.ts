import { matchesPieces, matchesWildcard } from '../../matching/wildcard.ts';
import { type Action, shell } from '../../model/action.ts';
import { type Decide, strictest } from '../../model/agent.ts';
import type { Grant, Target } from '../../model/grant.ts';
import { everything } from '../../model/targets.ts';
import { parseScript } from '../../shell/parse.ts';
import { type ClientRule, byLastRule, coversTool } from '../clients/decide.ts';

/** The globs by which `everything` stands for any path. */
const ANY_PATH = /^\.?\/\*\*$/;

/** The last rule that matches decides, for each command of a line by itself. */
export function compile(grants: readonly Grant<ClientRule>[]): Decide {
  const decide = byLastRule(grants, covers);
  return (action) => {
    if (action.kind !== 'shell') return decide(action);
    const parts = parseScript(action.command).commands.filter(({ words }) => words.length > 0);
    const decisions = parts.map(({ text }) => ({ ...decide(shell(text)), part: text }));
    return strictest(decisions) ?? decide(action);
  };
}

function covers(target: Target, action: Action): boolean {
  switch (action.kind) {
    case 'mcp':
      return coversTool(target, action);
    case 'shell':
      return target.kind === 'shell' && matchesPieces(target.pieces, action.command);
    case 'fetch':
      if (everything.fetch.includes(target)) return true;
      return target.kind === 'fetch' && matchesPieces(target.pieces, action.url);
    case 'edit':
      if (target.kind !== 'edit') return false;
      return ANY_PATH.test(target.glob) || matchesWildcard(target.glob, action.path);
    case 'read':
      return false;
  }
}
