// Finds the rules that match an action. These clients have not been measured, so a rule is taken to
// match just what it says.
import { type Place, below, fromHome, isAbsolute, resolve } from '../../base/paths.ts';
import { PrefixIndex } from '../../matching/prefix-index.ts';
import { isWild, matchesPieces, matchesWildcard } from '../../matching/wildcard.ts';
import { type Action, shell } from '../../model/action.ts';
import { type Decision, byDefault, strictest } from '../../model/agent.ts';
import type { Grant, RuleGrant, Target } from '../../model/grant.ts';
import { parseUrl } from '../../model/targets.ts';
import { parseScript, writes } from '../../shell/parse.ts';
import { type Live, liveRules } from '../merging.ts';

export type ClientRule = readonly Target[];
export type Rule = Live<ClientRule>;

export class Rulebook {
  private readonly index = new PrefixIndex<Rule>();

  constructor(
    grants: readonly Grant<ClientRule>[],
    private readonly place: Place,
  ) {
    for (const rule of liveRules(grants)) this.index.add(startOf(rule), rule);
  }

  /** In the order of the grants. */
  matching(action: Action): Rule[] {
    const start = action.kind === 'shell' ? action.command.toLowerCase() : '';
    return this.index
      .find(start)
      .filter((grant) => grant.rule.some((target) => this.covers(grant, target, action)));
  }

  private covers({ test }: Rule, target: Target, action: Action): boolean {
    if (target.kind !== action.kind) return false;
    const name = this.nameOf(action, target);
    if (name === undefined) return false;
    if (test) return test.test(name);

    if (target.kind === 'mcp' && action.kind === 'mcp') {
      return (
        matchesWildcard(target.server, action.server) && matchesPieces(target.pieces, action.tool)
      );
    }
    return 'pieces' in target && matchesPieces(target.pieces, name);
  }

  /** The text that a rule is held against. A path is spelt as the rule's glob spells it. */
  private nameOf(action: Action, target: Target): string | undefined {
    if (action.kind === 'shell') return action.command;
    if (action.kind === 'mcp') return `${action.server}:${action.tool}`;
    if (action.kind === 'fetch') return parseUrl(action.url)?.hostname;

    const path = resolve(action.path, this.place);
    const glob = 'glob' in target ? target.glob : '';
    if (glob.startsWith('~')) return fromHome(path, this.place.home);
    return isAbsolute(glob) ? path : below(this.place.folder, path);
  }
}

/** What every command that the rule matches starts with. */
function startOf({ rule, inexact }: Rule): string {
  const starts = rule.map((target) => (target.kind === 'shell' ? (target.pieces[0] ?? '') : ''));
  const [shortest = ''] = starts.sort((a, b) => a.length - b.length);
  return inexact ? '' : shortest.toLowerCase();
}

const takesAnyCommand = (grant: Grant): boolean =>
  grant.role !== 'rule' ||
  grant.targets.some((target) => target.kind === 'shell' && isWild(target.pieces));

/**
 * Each command of a line must pass by itself. Few clients say what they make of a redirect to a
 * file, so no witness rests on one: it passes only where every command does.
 */
export function byEachCommand(action: Action, decide: (action: Action) => Decision): Decision {
  if (action.kind !== 'shell') return decide(action);

  const { commands, broken } = parseScript(action.command);
  const parts = commands
    .filter(({ text }) => text !== '')
    .map(({ text }) => ({ ...decide(shell(text)), part: text }));
  const decision = strictest(parts) ?? decide(action);

  const writesFile = commands
    .flatMap(({ redirects }) => redirects)
    .some((redirect) => writes(redirect) && redirect.file?.value !== '/dev/null');
  const isPlain = !writesFile && !broken;
  if (isPlain || decision.verdict !== 'allow' || decision.because.some(takesAnyCommand)) {
    return decision;
  }
  return byDefault('ask', 'no rule is known to cover a redirect, or a line that does not parse');
}

/** A deny wins over an ask, and that over an allow. */
export const strictestRule = <R extends RuleGrant>(rules: readonly R[]): R | undefined =>
  rules.find(({ effect }) => effect === 'deny') ??
  rules.find(({ effect }) => effect === 'ask') ??
  rules[0];

/** The entry of the server that an action calls, if it is disabled. */
export function disabledServer(grants: readonly Grant[], action: Action): Grant | undefined {
  if (action.kind !== 'mcp') return undefined;
  const entry = grants.findLast(({ role, owner }) => role === 'server' && owner === action.server);
  return entry?.role === 'server' && entry.server.disabled ? entry : undefined;
}
