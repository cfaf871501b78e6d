import { worse } from '../base/risk.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import { lowerFirst } from '../base/wording.ts';
import { packagesOf } from '../hazards/server-packages.ts';
import { RISKY_VARIABLE } from '../hazards/server-risk.ts';
import type { Grant, ProgramGrant, ServerGrant } from '../model/grant.ts';
import { READ_ONLY, isReadOnly, withoutSecret } from '../model/server.ts';
import { hideSecrets } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';
import type { Comparison, Widening } from './comparison.ts';

const isRunning = (grant: Grant): grant is ServerGrant =>
  grant.role === 'server' &&
  !grant.server.disabled &&
  grant.server.words.length + grant.server.urls.length > 0;
const isProgram = (grant: Grant): grant is ProgramGrant => grant.role === 'program';

interface Essence {
  words: string[];
  readOnly: boolean;
  pinned: boolean;
}

/** What a server runs, whatever its name, its version and the spelling of its launcher. */
function essenceOf({ server }: ServerGrant): Essence {
  const packages = packagesOf(server);
  const launcher = server.words.map(({ value }, index) =>
    packages.reduce(
      (word, { spec, name }) => word.replace(spec, name),
      withoutSecret(value, server.words[index - 1]?.value),
    ),
  );
  const urls = server.urls.map(({ value }) =>
    value
      .replace(/^http:/, 'https:')
      .replace(READ_ONLY, '')
      .replace(/\/?(sse|mcp)?\/?(?=\?|$)/, ''),
  );
  const variables = [...(server.env?.members.keys() ?? [])].filter((name) =>
    RISKY_VARIABLE.test(name),
  );
  const words = [
    ...launcher.filter((word) => !READ_ONLY.test(word) && !/^(-y|--yes)$/.test(word)),
    ...urls,
    ...variables,
    ...(server.cwd ? [`in ${server.cwd}`] : []),
  ];
  const secure = server.urls.every(({ value }) => !value.startsWith('http:'));
  // A literal credential and a reference to one are the same to drift.
  return {
    words: words.map((word) => hideSecrets(word).replace(/•••|\$\{[\w:]*\}/g, '?')),
    readOnly: isReadOnly(server),
    pinned: secure && packages.every(({ pinned }) => pinned),
  };
}

/** The same program, at most with fewer folders or variables. */
function isWithin(now: Essence, then: Essence): boolean {
  const kept = then.words.filter(
    (word, index) =>
      now.words.includes(word) ||
      !(
        RISKY_VARIABLE.test(word) ||
        (index > 1 && /^[./~]/.test(word) && !then.words[index - 1]?.startsWith('-'))
      ),
  );
  return (
    kept.join('\n') === now.words.join('\n') &&
    (now.readOnly || !then.readOnly) &&
    (now.pinned || !then.pinned)
  );
}

/** MCP servers that are new, or swapped for another program. */
export function* newServers({ before, added, rater }: Comparison): Steps<Widening[]> {
  const fresh = added.filter(isRunning);
  const old = fresh.length > 0 ? yield* oneByOne(before.grants.filter(isRunning), essenceOf) : [];
  return yield* oneByOne(fresh, (grant): Widening | [] => {
    const essence = essenceOf(grant);
    if (old.some((other) => isWithin(essence, other))) return [];
    const replaced = before.grants.findLast(
      ({ role, owner }) => role === 'server' && owner === grant.owner,
    );
    const { risk, reason } = rater.rate(grant);
    const change = !replaced
      ? 'a new MCP server'
      : !isRunning(replaced)
        ? 'the server is enabled again'
        : replaced.text === grant.text
          ? 'the server now starts with another env or cwd'
          : 'the server now starts differently';
    const detail = risk === 'low' ? change : `${change} (${lowerFirst(reason)})`;
    return {
      source: grant.source,
      span: grant.span,
      before: replaced,
      after: grant,
      risk: worse(risk, 'medium'),
      detail,
      safer: replaced
        ? `go back to ${replaced.text}`
        : 'check who publishes it, and pin its version',
    };
  });
}

/** Quoting and spacing do not make another program. */
const spellingOf = ({ trigger, command }: ProgramGrant): string => {
  const { commands, broken } = parseScript(command);
  const isSimple =
    !broken &&
    commands.length === 1 &&
    commands[0]?.redirects.length === 0 &&
    commands[0].assignments.length === 0;
  return `${trigger} ${hideSecrets(isSimple ? (commands[0]?.words.map(({ value }) => value).join(' ') ?? '') : command.trim())}`;
};

/** Hooks and helpers that are new. */
export function newPrograms({ before, added, removed, rater }: Comparison): Widening[] {
  const known = new Set(before.grants.filter(isProgram).map(spellingOf));
  const gone = removed.filter(isProgram);
  return added
    .filter(isProgram)
    .filter((grant) => !known.has(spellingOf(grant)))
    .map((grant) => {
      const { risk, reason } = rater.rate(grant);
      const replaced = gone.filter(
        ({ trigger, source }) => trigger === grant.trigger && source.path === grant.source.path,
      );
      const detail = `a new command that the agent runs by itself${risk === 'low' ? '' : ` (${lowerFirst(reason)})`}`;
      return {
        source: grant.source,
        span: grant.span,
        before: replaced.length === 1 ? replaced[0] : undefined,
        after: grant,
        risk: worse(risk, 'medium'),
        detail,
        safer: 'read what it runs before you start the agent',
      };
    });
}
