// What the keys of a `permission` table stand for, and which of them can never match.
import { wordSet } from '../../base/collections.ts';
import { ANYTHING, piecesOf } from '../../matching/wildcard.ts';
import type { Target } from '../../model/grant.ts';
import { everything, folderTarget, shellTargets, toolTarget } from '../../model/targets.ts';
import { sanitised } from './profile.ts';
import type { Slot } from './slot.ts';
import { matches, spellingsOf } from './wildcard.ts';

/** No tool, but a further check of any path outside the project. */
export const OUTSIDE = 'external_directory';

/** The tools whose use is no action that we know. */
const OTHER_TOOLS = wordSet(`glob grep list task skill lsp question todowrite todoread websearch
  codesearch doom_loop plan_enter plan_exit`);

/** The keys that take one verdict, and no table of patterns. */
export const TAKES_NO_PATTERNS = wordSet('todowrite question webfetch websearch doom_loop');

/** Names that people take for its keys, with the key that they mean. */
const MEANT = new Map([
  ['write', 'edit'],
  ['patch', 'edit'],
  ['multiedit', 'edit'],
  ['apply_patch', 'edit'],
  ['shell', 'bash'],
  ['fetch', 'webfetch'],
  ['web_fetch', 'webfetch'],
]);

const TARGETS: Record<string, (pattern: string) => Target[]> = {
  bash: (pattern) => shellTargets(...spellingsOf(pattern).map(piecesOf)),
  read: (pattern) => [pathTarget('read', pattern)],
  edit: (pattern) => [pathTarget('edit', pattern)],
  webfetch: (pattern) => (pattern === '*' ? everything.fetch : []),
  [OUTSIDE]: (pattern) => [pathTarget('read', pattern, '/'), pathTarget('edit', pattern, '/')],
};

const pathTarget = (kind: 'read' | 'edit', pattern: string, all = '.'): Target =>
  /^\/?\*+$/.test(pattern) ? folderTarget(kind, all) : { kind, glob: pattern };

export const mcpName = ({ server, tool }: { server: string; tool: string }): string =>
  sanitised(`${server}_${tool}`);

export const isBuiltIn = (tool: string): boolean =>
  Object.hasOwn(TARGETS, tool) || OTHER_TOOLS.has(tool);

/** `servers` are the names of the MCP servers that the file lists. */
export function targetsOf({ tool, pattern = '*' }: Slot, servers: readonly string[]): Target[] {
  const sample = pattern.replaceAll('?', 'x');
  const builtIn = Object.entries(TARGETS)
    .filter(([name]) => matches(tool, name))
    .flatMap(([, targets]) => targets(sample));
  return isBuiltIn(tool) || pattern !== '*' ? builtIn : [...builtIn, ...mcpTargets(tool, servers)];
}

function mcpTargets(tool: string, servers: readonly string[]): Target[] {
  if (tool === '*') return [toolTarget('*')];
  const server =
    servers.find((name) => tool.startsWith(`${sanitised(name)}_`)) ?? /^[^_]+(?=_)/.exec(tool)?.[0];
  if (server !== undefined) {
    return [{ kind: 'mcp', server, pieces: piecesOf(tool.slice(server.length + 1)) }];
  }
  const covered = servers.filter((name) => matches(tool, `${sanitised(name)}_tool`));
  return covered.map((name) => ({ kind: 'mcp', server: name, pieces: ANYTHING }));
}

/** The built-in key that this one is a wrong name for. */
export function meantBy(tool: string): string | undefined {
  if (isBuiltIn(tool)) return undefined;
  const lower = tool.toLowerCase();
  return isBuiltIn(lower) ? lower : MEANT.get(lower);
}

/** Why opencode can never match the rule, if that is so. */
export function whyDead({ tool, pattern }: Slot, servers: readonly string[]): string | undefined {
  return whyNoTool(tool, servers) ?? (pattern === undefined ? undefined : whyNoText(tool, pattern));
}

function whyNoTool(tool: string, servers: readonly string[]): string | undefined {
  const meant = meantBy(tool);
  if (meant) return `opencode has no permission of this name: it is called ${meant}`;
  if (/[\s(]/.test(tool)) return 'a key here names a tool, and patterns go in a table under it';
  if (isBuiltIn(tool)) return undefined;
  if (servers.includes(tool)) return `the tools of this server are named ${sanitised(tool)}_*`;
  const isForeignName = /^mcp($|__)|[:/]/.test(tool);
  return isForeignName ? 'opencode names an MCP tool SERVER_TOOL' : undefined;
}

const QUOTED_TEXT = /"[^"]*"|'[^']*'/g;
/** A pipe or a list, after the start of a command. */
const SPANS_COMMANDS = /^[^*"'].*(\s\||\|\s|&&|;\s)/;
const NOT_FROM_PROJECT = /^(~\/|\$HOME|\.?\/)/;
const FROM_ROOT = /^([~/*?{]|\$HOME|[A-Za-z]:)/;

function whyNoText(tool: string, pattern: string): string | undefined {
  if (tool === 'bash' && SPANS_COMMANDS.test(pattern.replace(QUOTED_TEXT, ''))) {
    return 'each command of a line is matched by itself, so no pattern spans a pipe or a list';
  }
  if ((tool === 'read' || tool === 'edit') && NOT_FROM_PROJECT.test(pattern)) {
    return 'paths are matched relative to the repository, so none starts with ~/, / or ./';
  }
  if (tool !== OUTSIDE) return undefined;
  if (!FROM_ROOT.test(pattern)) return 'it is matched against an absolute path';
  return /[*?]/.test(pattern) ? undefined : 'it is matched against FOLDER/*, so it must end in /*';
}
