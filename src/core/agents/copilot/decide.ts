import { groupBy } from '../../base/collections.ts';
import { contains, resolve } from '../../base/paths.ts';
import { valuesOf } from '../../formats/tree.ts';
import {
  type Context,
  type Decide,
  type Decision,
  byDefault,
  byGrant,
  byGuard,
  depending,
  strictest,
} from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { parseUrl } from '../../model/targets.ts';
import { type SimpleCommand, parseScript, writes } from '../../shell/parse.ts';
import { liveRules, strongestSwitches } from '../merging.ts';
import { see } from './commands.ts';
import { type CopilotRule, MODE } from './read.ts';

export function compile(all: readonly Grant<CopilotRule>[], context: Context): Decide {
  const grants = all.filter(({ folder }) => folder === undefined || folder === context.repository);
  const rules = liveRules(grants);
  const commands = groupBy(rules, ({ rule }) => (rule.type === 'command' ? rule.identifier : ''));
  const others = commands.get('') ?? [];
  const switches = strongestSwitches(grants);
  const mode =
    switches.get('permissions.disableBypassPermissionsMode')?.value === 'disable'
      ? undefined
      : switches.get(MODE.key);
  const approvedBy = (found: Grant[], otherwise: string): Decision =>
    found.length > 0 ? byGrant('allow', ...found) : byDefault('ask', otherwise);

  const write = (): Decision =>
    approvedBy(
      others.filter(({ rule }) => rule.type === 'write'),
      'writing asks unless it is approved',
    );

  const path = (written: string): Decision => {
    const absolute = resolve(written, context);
    if (
      contains(context.folder, absolute) ||
      contains('/tmp', absolute) ||
      absolute === '/dev/null'
    ) {
      return byDefault('allow', 'a path in the project');
    }
    const openers = others.filter(
      ({ rule }) => rule.type === 'folder' && contains(resolve(rule.path, context), absolute),
    );
    return openers.length > 0
      ? byGrant('allow', ...openers)
      : byGuard('ask', 'a path outside the project and the allowed folders asks');
  };

  const url = (text: string): Decision => {
    const found = others.filter(
      ({ rule }) => rule.type === 'url' && matchesUrl(rule.pattern, text),
    );
    const denying = found.filter(({ effect }) => effect === 'deny');
    return denying.length > 0
      ? byGrant('deny', ...denying)
      : approvedBy(found, 'the URL is not in allowedUrls');
  };

  const command = (simple: SimpleCommand, line: string): Decision[] => {
    const { redirects, text } = simple;
    const { program, identifier, readOnly, paths, urls } = see(
      simple,
      text !== '' && line.includes(`time ${text}`),
    );
    const found = [...new Set([identifier, program])]
      .flatMap((name) => commands.get(name) ?? [])
      .filter(
        ({ rule }) => rule.type === 'command' && (rule.orLonger || rule.identifier === identifier),
      );
    return [
      readOnly && found.length === 0
        ? byDefault('allow', 'a read-only command')
        : approvedBy(found, `${identifier} is not approved`),
      ...(redirects.some((redirect) => writes(redirect) && redirect.file?.value !== '/dev/null')
        ? [write()]
        : []),
      ...paths.map(path),
      ...urls.map(url),
    ].map((decision) => ({ ...decision, part: text }));
  };

  const tool = (server: string, name: string): Decision => {
    const found = others.filter(
      ({ rule }) => rule.type === 'tool' && rule.server === server && (rule.tool ?? name) === name,
    );
    const entry = grants.findLast(({ role, owner }) => role === 'server' && owner === server);
    const offered = entry?.node.get('tools');
    const refusal =
      found.find(({ effect }) => effect === 'deny') ??
      (offered && !valuesOf(offered).some((each) => each === '*' || each === name)
        ? entry
        : undefined);
    if (refusal) return byGrant('deny', refusal);
    return found.length > 0
      ? byGrant('allow', ...found)
      : depending(
          byDefault('ask', 'the tool is not approved'),
          "the tool's own read-only hint, with which it runs unasked",
        );
  };

  return (action) => {
    const gates =
      action.kind === 'shell'
        ? parseScript(action.command).commands.flatMap((each) => command(each, action.command))
        : action.kind === 'fetch'
          ? [url(action.url)]
          : action.kind === 'mcp'
            ? [tool(action.server, action.tool)]
            : [path(action.path), ...(action.kind === 'edit' ? [write()] : [])];
    const decision = strictest(gates) ?? byDefault('ask', 'there is no command');
    if (decision.verdict !== 'ask') return decision;
    if (mode?.value === 'allow-all') return byGrant('allow', mode);
    return depending(
      decision,
      mode?.value === 'assisted'
        ? 'the model that answers in the assisted mode'
        : 'a launch flag such as --allow-tool or --allow-all',
    );
  };
}

function matchesUrl(pattern: string, text: string): boolean {
  const wild = /^\w+:\/\/\*\./.test(pattern);
  const [wanted, url] = [parseUrl(pattern.replace('://*.', '://')), parseUrl(text)];
  if (!wanted || wanted.protocol !== url?.protocol || wanted.port !== url.port) return false;
  if (url.hostname !== wanted.hostname && !(wild && url.hostname.endsWith(`.${wanted.hostname}`))) {
    return false;
  }
  const own = url.pathname.replace(/\/$/, '');
  return (
    wanted.pathname === '/' ||
    (wanted.pathname.endsWith('/*')
      ? `${own}/`.startsWith(wanted.pathname.slice(0, -1))
      : own === wanted.pathname.replace(/\/$/, ''))
  );
}
