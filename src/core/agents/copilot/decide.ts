import { groupBy, wordSet } from '../../collections.ts';
import { valuesOf } from '../../formats/tree.ts';
import type { Grant } from '../../grant.ts';
import { contains, resolve } from '../../paths.ts';
import { type SimpleCommand, parseScript, writes } from '../../shell/parse.ts';
import { type Context, type Decide, type Decision, byDefault, byGrant, byGuard, depending, strictest } from '../agent.ts';
import { liveRules, strongestSwitches } from '../merging.ts';
import { parseUrl } from '../targets.ts';
import { type CopilotRule, MODE, TWO_WORD_PROGRAMS } from './read.ts';

const READ_ONLY = wordSet('ls cat head tail wc grep rg find sort uniq cut tr diff pwd cd echo which whoami date uname stat file du df ps basename dirname realpath readlink true printenv hostname id nl type');
const READ_ONLY_LINE = /^(git (status|log|diff|show|blame|rev-parse|ls-files|grep|describe|branch|tag)( |$)|git remote( -v)?$|gh (pr (view|list)|issue (view|list)|auth status)( |$)|sed -n [\d,$]+p( |$))/;
const NOT_READ_ONLY = /^find .*-(delete|exec|execdir|ok|okdir|fprint\w*|fls)\b|^rg .*--pre\b/;

export function compile(all: readonly Grant<CopilotRule>[], context: Context): Decide {
  const grants = all.filter(({ folder }) => folder === undefined || folder === context.repository);
  const rules = liveRules(grants);
  const commands = groupBy(rules, ({ rule }) => (rule.type === 'command' ? rule.identifier : ''));
  const others = commands.get('') ?? [];
  const switches = strongestSwitches(grants);
  const mode = switches.get('permissions.disableBypassPermissionsMode')?.value === 'disable' ? undefined : switches.get(MODE.key);
  const approvedBy = (found: Grant[], otherwise: string): Decision => (found.length > 0 ? byGrant('allow', ...found) : byDefault('ask', otherwise));

  const write = (): Decision => approvedBy(others.filter(({ rule }) => rule.type === 'write'), 'writing asks unless it is approved');

  const path = (written: string): Decision => {
    const absolute = resolve(written, context);
    if (contains(context.folder, absolute) || contains('/tmp', absolute) || absolute === '/dev/null') return byDefault('allow', 'a path in the project');
    const openers = others.filter(({ rule }) => rule.type === 'folder' && contains(resolve(rule.path, context), absolute));
    return openers.length > 0 ? byGrant('allow', ...openers) : byGuard('ask', 'a path outside the project and the allowed folders asks');
  };

  const url = (text: string): Decision => {
    const found = others.filter(({ rule }) => rule.type === 'url' && matchesUrl(rule.pattern, text));
    const denying = found.filter(({ effect }) => effect === 'deny');
    return denying.length > 0 ? byGrant('deny', ...denying) : approvedBy(found, 'the URL is not in allowedUrls');
  };

  const command = ({ words, redirects, text }: SimpleCommand): Decision[] => {
    const [program = '', ...args] = words.map(({ value }) => value);
    const line = [program, ...args].join(' ');
    const identifier = TWO_WORD_PROGRAMS.has(program) && args[0] && !args[0].startsWith('-') ? `${program} ${args[0]}` : program;
    const found = [...new Set([identifier, program])].flatMap((name) => commands.get(name) ?? []).filter(({ rule }) => rule.type === 'command' && (rule.orLonger || rule.identifier === identifier));
    const readOnly = program === '' || ((READ_ONLY.has(program) || READ_ONLY_LINE.test(line)) && !NOT_READ_ONLY.test(line));
    const files = [...(program === 'echo' ? [] : args.filter((arg) => /^(\/|~|\.\.(\/|$)|\$HOME\b|[A-Za-z]:[\\/])/.test(arg))), ...redirects.flatMap(({ file }) => file?.value ?? [])];
    return [
      readOnly && found.length === 0 ? byDefault('allow', 'a read-only command') : approvedBy(found, `${identifier} is not approved`),
      ...(redirects.some((redirect) => writes(redirect) && redirect.file?.value !== '/dev/null') ? [write()] : []),
      ...files.map(path),
      ...args.flatMap((arg) => /https?:\/\/[^\s"']+/.exec(arg)?.[0] ?? []).map(url),
    ].map((decision) => ({ ...decision, part: text }));
  };

  const tool = (server: string, name: string): Decision => {
    const found = others.filter(({ rule }) => rule.type === 'tool' && rule.server === server && (rule.tool ?? name) === name);
    const entry = grants.findLast(({ role, owner }) => role === 'server' && owner === server);
    const offered = entry?.node.get('tools');
    const refusal = found.find(({ effect }) => effect === 'deny') ?? (offered && !valuesOf(offered).some((each) => each === '*' || each === name) ? entry : undefined);
    if (refusal) return byGrant('deny', refusal);
    return found.length > 0 ? byGrant('allow', ...found) : depending(byDefault('ask', 'the tool is not approved'), "the tool's own read-only hint, with which it runs unasked");
  };

  return (action) => {
    const script = action.kind === 'shell' ? parseScript(action.command) : undefined;
    const gates = action.kind === 'shell' ? [...(script?.commands.flatMap(command) ?? []), ...(script?.broken ? [byGuard('ask', 'a command that cannot be parsed asks')] : [])]
      : action.kind === 'fetch' ? [url(action.url)]
      : action.kind === 'mcp' ? [tool(action.server, action.tool)]
      : [path(action.path), ...(action.kind === 'edit' ? [write()] : [])];
    const decision = strictest(gates) ?? byDefault('ask', 'there is no command');
    if (decision.verdict !== 'ask') return decision;
    if (mode?.value === 'allow-all') return byGrant('allow', mode);
    return depending(decision, mode?.value === 'assisted' ? 'the model that answers in the assisted mode' : 'a launch flag such as --allow-tool or --allow-all');
  };
}

function matchesUrl(pattern: string, text: string): boolean {
  const wild = /^(\w+:\/\/)?\*\./.test(pattern);
  const [wanted, url] = [parseUrl((pattern.includes('://') ? pattern : `https://${pattern}`).replace('://*.', '://')), parseUrl(text)];
  if (!wanted || wanted.protocol !== url?.protocol || wanted.port !== url.port) return false;
  if (url.hostname !== wanted.hostname && !(wild && url.hostname.endsWith(`.${wanted.hostname}`))) return false;
  const own = url.pathname.replace(/\/$/, '');
  return wanted.pathname === '/' || (wanted.pathname.endsWith('/*') ? `${own}/`.startsWith(wanted.pathname.slice(0, -1)) : own === wanted.pathname.replace(/\/$/, ''));
}
