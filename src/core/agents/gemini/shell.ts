import { wordSet } from '../../collections.ts';
import { contains, resolve } from '../../paths.ts';
import { type SimpleCommand, parseScript } from '../../shell/parse.ts';
import { type Context, type Decision, byGuard, strictest } from '../agent.ts';
import { type Ranked, isPatterned } from './ranking.ts';
import { type Call, shellCall } from './tools.ts';

const SAFE = wordSet('echo expr false id pwd seq tr true uname which whoami');
const SAFE_IN_PROJECT = wordSet('cat cd cut grep head ls nl numfmt paste rev stat tac tail uniq wc base64 find sed');
const GIT_READS = /^(-C \S+ |--no-pager )*(status|log|diff|show)( |$)/;
const GIT_LISTING = /^(-C \S+ |--no-pager )*branch( (--list|-l|--show-current|-a|--all|-r|--remotes|-vv?|--verbose|--format=\S+))*$/;
const DANGEROUS: Record<string, RegExp> = {
  rm: /^-(f|rf|fr)( |$)/,
  ln: /(^| )(-\w*s\w*|--symbolic)( |$)/,
  find: /(^| )-(exec|execdir|ok|okdir|delete|fls|fprint\w*)( |$)/,
  rg: /(^| )(--pre|--hostname-bin|-z|--search-zip)\b/,
  base64: /(^| )(-o|--output)/,
  git: /(^| )(-c|--config-env\S*) |^(-\S+ (\S+ )?)*(status|log|diff|show) .*--(output|ext-diff|textconv|exec|paginate)\b/,
};

export const decisionOf = ({ verdict, because, builtIn }: Ranked): Decision => ({ verdict, because, builtIn });

export function decideShell(line: string, top: (call: Call) => Ranked, autoEdit: boolean, context: Context): Decision {
  const rule = top(shellCall(line));
  if (rule.verdict === 'deny') return decisionOf(rule);
  const script = parseScript(line);
  const lead = script.commands.find(({ substituted, words }) => !substituted && words.length > 0);
  let whole = decisionOf(rule);
  if (!isPatterned(rule) && lead) {
    if (isDangerous(lead.words.map(({ value }) => value))) whole = byGuard('ask', 'a command that Gemini CLI holds to be dangerous');
    else if (whole.verdict === 'ask' && isSafe(lead, context)) whole = { verdict: 'allow', because: [], builtIn: 'a command that Gemini CLI holds to be safe' };
  }

  const parts = partsOf(line, 0).filter((part) => part !== line.trim()).map((part) => ({ part, rule: top(shellCall(part)) }));
  const allowsRedirects = rule.allowsRedirects === true || (autoEdit && !isPatterned(rule));
  const raised = script.broken ? 'a command that cannot be parsed asks'
    : !allowsRedirects && script.commands.some(({ redirects }) => redirects.length > 0) ? 'a redirect asks unless the rule permits it'
    : !rule.allowsSubstitution && script.constructs.has('substitution') ? 'a substitution asks unless the rule permits it' : undefined;
  const lifted = whole.verdict === 'ask' && !whole.guarded && !isPatterned(rule) && parts.length > 0 && parts.every((each) => isPatterned(each.rule));
  const decisions = [...parts.map((each) => ({ ...decisionOf(each.rule), part: each.part })), ...(lifted ? [] : [whole]), ...(raised ? [byGuard('ask', raised)] : [])];
  return strictest(decisions) ?? whole;
}

function partsOf(line: string, depth: number): string[] {
  return parseScript(line).commands.flatMap(({ text, words }) => {
    const [program = '', flag, payload] = words.map(({ value }) => value);
    const inner = program === 'eval' ? words.slice(1).map(({ value }) => value).join(' ') : /^(ba|z)?sh$/.test(program) && flag === '-c' ? payload : undefined;
    return [...(words.length > 0 ? [text] : []), ...(inner && depth < 8 ? partsOf(inner, depth + 1) : [])];
  });
}

function isDangerous([program = '', ...args]: readonly string[]): boolean {
  if (program === 'sudo') return isDangerous(args);
  const rest = args.join(' ');
  if (program === 'git' && /^(-C \S+ |--no-pager )*branch\b/.test(rest)) return !GIT_LISTING.test(rest);
  return Object.hasOwn(DANGEROUS, program) && DANGEROUS[program]?.test(rest) === true;
}

function isSafe({ words, assignments }: SimpleCommand, context: Context): boolean {
  if (assignments.length > 0 || words.some(({ variables, glob, braces }) => variables.length > 0 || glob || braces)) return false;
  const [program = '', ...args] = words.map(({ value }) => value);
  const rest = args.join(' ');
  if (program === 'git') return GIT_READS.test(rest) || GIT_LISTING.test(rest);
  if (program === 'sed' && !/^-n \d+(,\d+)?p( \S+)?$/.test(rest)) return false;
  const staysInside = args.every((arg) => arg.startsWith('-') || contains(context.folder, resolve(arg, context))) && !(program === 'cd' && args.length === 0);
  return SAFE.has(program) || ((SAFE_IN_PROJECT.has(program) || /^\/(usr\/)?(local\/)?bin\/rg$/.test(program)) && staysInside);
}
