// Tells which action a person means by a line that they typed or pasted.
import { gatedProfiles } from '../agents/profiles.ts';
import { effectsOf } from '../agents/tool-calls.ts';
import { wordSet } from '../base/collections.ts';
import { once } from '../base/memo.ts';
import {
  type ToolReader,
  editsUnseen,
  fetchesPages,
  readsFile,
  replacesText,
  runsCommand,
  writesFile,
} from '../calls/tools.ts';
import { type Action, shell } from '../model/action.ts';

type Kind = Action['kind'];

/** A tool that is named without what it acts on, or one that no action stands for. */
export type Unclear = { kind: 'incomplete'; wanted: Kind } | { kind: 'unknown'; tool: string };

/** Whatever follows it is a shell command, even `read x`. */
export const SHELL_PROMPT = '$ ';

const KINDS_OF_READERS = new Map<ToolReader, Kind>([
  [runsCommand, 'shell'],
  [readsFile, 'read'],
  [writesFile, 'edit'],
  [replacesText, 'edit'],
  [editsUnseen, 'edit'],
  [fetchesPages, 'fetch'],
]);

/** The words of rules, and our own, that the agents' tables of tools do not give. */
const OTHER_NAMES: [string, Kind][] = [
  ['shell', 'shell'],
  ['shelltool', 'shell'],
  ['multiedit', 'edit'],
  ['fetch', 'fetch'],
  ['url', 'fetch'],
  ['mcp', 'mcp'],
];

/** Spelt just so and with no brackets, these are more likely the program than the tool. */
const PROGRAMS = wordSet('bash powershell view replace');

/** By a tool's name in lower case. */
const kindsOfTools = once(() => {
  const kinds = new Map(OTHER_NAMES);
  for (const [name, reader] of gatedProfiles.flatMap(({ hook }) => Object.entries(hook.tools))) {
    const kind = KINDS_OF_READERS.get(reader);
    if (kind) kinds.set(name.toLowerCase(), kind);
  }
  return kinds;
});

/** `Tool(argument)`. The last bracket may be yet to come. */
const CALL = /^([\w-]+)\((?!\s*\)\s*[{(])(.*?)\)?$/s;
const WORD_AND_REST = /^(\S+)\s*(.*)$/s;
/** All in one pair of quotes, as in a settings file, where a comma may follow. */
const QUOTED_WHOLE = /^(["'`])(.*)\1,?$/s;
/** A part in double or single quotes, or an escaped space. Captures what it stands for. */
const QUOTED_PART = /"([^"]*)"|'([^']*)'|\\( )/g;
/** A flag at the start, or an operator of the shell. */
const SHELL_SYNTAX = /^-|[;|<>`]|&&|\s&|\$\(/;
const WEB_ADDRESS = /^https?:\/\/\S+$/i;
const MCP_PREFIX = /^mcp_/i;
/** A server's name may hold spaces, so the tool is the last word. */
const SERVER_AND_TOOL = /^(.*[^\s/:])[\s/:]+([^\s/:*]+)$/;
const PLAIN_NAME = /^[a-z][\w-]*$/;

export function actionOfTyped(typed: string): Action | Unclear {
  const text = typed.trim();
  if (`${text} `.startsWith(SHELL_PROMPT)) return actionOn('shell', text.slice(1).trim());
  return namedAction(withoutOuterQuotes(text)) ?? shell(text);
}

function withoutOuterQuotes(text: string): string {
  const [, mark, inner] = QUOTED_WHOLE.exec(text) ?? [];
  if (inner === undefined) return text;
  return mark === '"' ? inner.replace(/\\(["\\])/g, '$1') : inner;
}

/** Undefined where the text names no tool. */
function namedAction(text: string): Action | Unclear | undefined {
  if (WEB_ADDRESS.test(text)) return { kind: 'fetch', url: text };

  const [, tool, argument = ''] = CALL.exec(text) ?? [];
  if (tool !== undefined) return calledAction(tool, argument.trim());

  const [, word = '', rest = ''] = WORD_AND_REST.exec(text) ?? [];
  if (PROGRAMS.has(word) || rest.startsWith('-')) return undefined;
  const kind = kindsOfTools().get(word.toLowerCase());
  if (kind === 'shell') return actionOn(kind, rest);
  if (SHELL_SYNTAX.test(rest.replace(QUOTED_PART, 'x'))) return undefined;
  if (MCP_PREFIX.test(word)) return mcpToolNamed(word);
  return kind && actionOn(kind, rest);
}

function calledAction(tool: string, argument: string): Action | Unclear {
  if (MCP_PREFIX.test(tool)) return mcpToolNamed(tool);
  const kind = kindsOfTools().get(tool.toLowerCase());
  if (kind) return actionOn(kind, withoutRuleSyntax(kind, argument));

  // Copilot CLI writes an MCP tool as `server(tool)`.
  const isMcp = PLAIN_NAME.test(tool) && PLAIN_NAME.test(argument);
  return isMcp ? { kind: 'mcp', server: tool, tool: argument } : { kind: 'unknown', tool };
}

/** In a rule, `:*` ends a command's prefix, and `//` starts an absolute path. */
function withoutRuleSyntax(kind: Kind, argument: string): string {
  if (kind === 'shell') return argument.replace(/:\*$/, '');
  return argument.replace(/^\/\//, '/');
}

function mcpToolNamed(name: string): Action | Unclear {
  const [action] = effectsOf(name.replace(MCP_PREFIX, 'mcp_'), {}).actions;
  const isOneTool = action?.kind === 'mcp' && action.tool !== '*';
  return isOneTool ? action : { kind: 'incomplete', wanted: 'mcp' };
}

function actionOn(kind: Kind, argument: string): Action | Unclear {
  const subject = kind === 'shell' ? commandIn(argument) : unquoted(argument);
  if (subject === '') return { kind: 'incomplete', wanted: kind };

  switch (kind) {
    case 'shell':
      return shell(subject);
    case 'fetch':
      return { kind, url: addressOf(subject) };
    case 'mcp':
      return mcpToolOf(subject);
    default:
      return { kind, path: subject };
  }
}

/** Quotes around all of a command are not part of it, unlike those of `"a b" "c"`. */
function commandIn(argument: string): string {
  const inner = QUOTED_WHOLE.exec(argument)?.[2];
  const isOneString = inner !== undefined && !inner.includes(argument.charAt(0));
  return isOneString ? inner : argument;
}

/** Other backslashes stay, for Windows paths. A quote that is not closed yet goes too. */
const unquoted = (text: string): string => text.replace(QUOTED_PART, '$1$2$3').replace(/^["']/, '');

function addressOf(subject: string): string {
  const address = subject.replace(/^domain:/i, '');
  return address.includes('://') ? address : `https://${address}`;
}

function mcpToolOf(subject: string): Action | Unclear {
  if (MCP_PREFIX.test(subject) && !subject.includes(' ')) return mcpToolNamed(subject);
  const [, server, tool] = SERVER_AND_TOOL.exec(subject) ?? [];
  return server && tool ? { kind: 'mcp', server, tool } : { kind: 'incomplete', wanted: 'mcp' };
}
