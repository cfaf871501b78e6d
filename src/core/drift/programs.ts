import { parseUrl } from '../agents/targets.ts';
import type { Grant, ProgramGrant, ServerGrant } from '../grant.ts';
import { packagesOf } from '../mcp/packages.ts';
import { RISKY_VARIABLE } from '../mcp/weaknesses.ts';
import { worse } from '../risk.ts';
import { hideSecrets } from '../secrets/mask.ts';
import { parseScript } from '../shell/parse.ts';
import { lowerFirst } from '../witness/phrases.ts';
import type { Comparison, Widening } from './comparison.ts';

const isRunning = (grant: Grant): grant is ServerGrant => grant.role === 'server' && !grant.server.disabled && grant.server.words.length + grant.server.urls.length > 0;
const isProgram = (grant: Grant): grant is ProgramGrant => grant.role === 'program';

/** What a server runs, whatever its name, its version and the spelling of its launcher. */
function essenceOf({ server }: ServerGrant): { program: string; readOnly: boolean; pinned: boolean } {
  const packages = packagesOf(server);
  const words = server.words.map(({ value }) => packages.reduce((word, { spec, name }) => word.replace(spec, name), value));
  const narrows = (word: string): boolean => /^--read-?only(=true)?$/.test(word);
  const urls = server.urls.map(({ value }) => value.replace(/^http:/, 'https:')).map((value) => (parseUrl(value) ? value.replace(/\/?(sse|mcp)?\/?([?#].*)?$/, '') : value));
  const variables = [...(server.env?.members.keys() ?? [])].filter((name) => RISKY_VARIABLE.test(name));
  const launcher = words.filter((word) => !narrows(word) && !/^(-y|--yes)$/.test(word)).join(' ');
  const secure = server.urls.every(({ value }) => !value.startsWith('http:'));
  return { program: hideSecrets([launcher, ...urls, ...variables].join(' ')).replace(/•••|\$\{[^}]*\}/g, '?'), readOnly: words.some(narrows), pinned: secure && packages.every(({ pinned }) => pinned) };
}

/** MCP servers that are new, or swapped for another program. */
export function newServers({ before, added, rater }: Comparison): Widening[] {
  const fresh = added.filter(isRunning);
  const old = fresh.length > 0 ? before.grants.filter(isRunning).map((grant) => ({ grant, ...essenceOf(grant) })) : [];
  return fresh.flatMap((grant) => {
    const { program, readOnly, pinned } = essenceOf(grant);
    if (old.some((other) => other.program === program && (readOnly || !other.readOnly) && (pinned || !other.pinned))) return [];
    const replaced = old.findLast((other) => other.grant.owner === grant.owner)?.grant;
    const { risk, reason } = rater.rate(grant);
    const detail = `${replaced ? 'the server now starts differently' : 'a new MCP server'}: ${lowerFirst(reason)}`;
    return { source: grant.source, span: grant.span, before: replaced, after: grant, risk: worse(risk, 'medium'), detail, safer: replaced ? `go back to ${replaced.text}` : 'check who publishes it, and pin its version' };
  });
}

/** Quoting and spacing do not make another program. */
const spellingOf = ({ trigger, command }: ProgramGrant): string => {
  const { commands, broken } = parseScript(command);
  const isSimple = !broken && commands.length === 1 && commands[0]?.redirects.length === 0 && commands[0].assignments.length === 0;
  return `${trigger} ${hideSecrets(isSimple ? (commands[0]?.words.map(({ value }) => value).join(' ') ?? '') : command.trim())}`;
};

/** Hooks and helpers that are new. */
export function newPrograms({ before, added, removed, rater }: Comparison): Widening[] {
  const known = new Set(before.grants.filter(isProgram).map(spellingOf));
  const gone = removed.filter(isProgram);
  return added.filter(isProgram).filter((grant) => !known.has(spellingOf(grant))).map((grant) => {
    const { risk, reason } = rater.rate(grant);
    const replaced = gone.filter(({ trigger, source }) => trigger === grant.trigger && source.path === grant.source.path);
    const detail = `a new command that the agent runs by itself${risk === 'low' ? '' : ` (${lowerFirst(reason)})`}`;
    return { source: grant.source, span: grant.span, before: replaced.length === 1 ? replaced[0] : undefined, after: grant, risk: worse(risk, 'medium'), detail, safer: 'read what it runs before you start the agent' };
  });
}
