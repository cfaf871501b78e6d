// A project can only list prefixes to ask about: its policy files are not loaded, unless they take
// the place of the user's own. The user's policy files can hold regexes, and can refuse.
import type { Addition } from '../../formats/tree.ts';
import type { Policy } from '../../model/policy.ts';
import type { GuardOrder, GuardRule, Protector, Use } from '../../model/protector.ts';
import { type Source, inProject } from '../../model/source.ts';
import { guardPrefixes, prefixSamples, prefixTexts } from '../guard-prefixes.ts';
import { guardRegexes } from '../guard-regexes.ts';
import { home } from './profile.ts';
import { SHELL } from './tools.ts';

const ASK_LIST = ['tools', 'confirmationRequired'];
const DECISIONS = { ask: 'ask_user', deny: 'deny' };
/** Above the approvals that Gemini CLI saves, and with a refusal above a question. */
const PRIORITIES = { ask: 998, deny: 999 };
/** A regex is tried on JSON, where a quote is escaped and a NUL ends each argument of the tool. */
const IN_JSON = { anything: '[^\\x00]*', end: '"', quote: `(\\\\"|'|)` };

export const protector: Protector = {
  file: (scope, machine) =>
    scope === 'user' ? `${home(machine)}/policies/protections.toml` : '.gemini/settings.json',
  rules: (uses, order) => (order.scope === 'user' ? inPolicy(uses, order) : inSettings(uses)),
  groundwork: usersListCarriedOver,
  refuses: (scope) => scope === 'user',
  limit({ kind }, scope) {
    if (kind !== 'shell') return 'the guards are for commands, and not for files';
    if (scope === 'project') return "a project's rules match only the first words of a command";
    return 'its rules compare text, and no list of them has every spelling';
  },
};

function inPolicy(uses: readonly Use[], { name, verdict }: GuardOrder): GuardRule[] {
  return guardRegexes(uses, IN_JSON).map(({ body, samples }) => ({
    keys: ['rule'],
    appends: true,
    value: {
      description: `Protected: ${name}`,
      toolName: SHELL,
      commandRegex: body,
      decision: DECISIONS[verdict],
      priority: PRIORITIES[verdict],
    },
    verdict,
    samples,
  }));
}

function inSettings(uses: readonly Use[]): GuardRule[] {
  return guardPrefixes(uses, 'ask').flatMap(({ pattern, harmless }) =>
    prefixTexts(pattern).map((text) => ({
      keys: ASK_LIST,
      appends: true,
      value: `${SHELL}(${text})`,
      verdict: 'ask',
      harmless,
      samples: prefixSamples(text),
    })),
  );
}

/** A project's list takes the place of the user's. */
function usersListCarriedOver(source: Source, { sources }: Policy): Addition[] {
  if (!inProject(source) || source.root?.get(...ASK_LIST)) return [];
  const lists = sources.flatMap((each) =>
    inProject(each) ? [] : (each.root?.get(...ASK_LIST) ?? []),
  );
  return lists
    .flatMap(({ strings }) => strings)
    .map(({ value }) => ({ keys: ASK_LIST, appends: true, value }));
}
