// The syntax of a permission rule, such as `Bash(npm test *)` or `Read(./.env)`.
import { wordList, wordSet } from '../../base/collections.ts';
import { memoizeByAll } from '../../base/memo.ts';
import { dirname } from '../../base/paths.ts';
import { nearest } from '../../base/wording.ts';
import type { Node } from '../../formats/tree.ts';
import type { BoundedTest } from '../../matching/bounded.ts';
import { ANYTHING, type Pieces, piecesOf } from '../../matching/wildcard.ts';
import type { RuleGrant, Target, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { everything, urlTargets } from '../../model/targets.ts';
import { pathMeaning } from './path-rule.ts';
import { shellMeaning } from './shell-rule.ts';

export interface PathRule {
  type: 'path';
  tool: 'Read' | 'Edit';
  /** `.` is the project, `~` the home folder. */
  base: string;
  /** What every matching path starts with, below the base. */
  prefix: string;
  test: BoundedTest;
}

export type ClaudeRule =
  | { type: 'whole'; tools: Pieces }
  | { type: 'shell'; tool: 'Bash' | 'PowerShell'; shapes: Pieces[] }
  | PathRule
  | { type: 'host'; host: Pieces }
  | { type: 'folder'; path: string };

/** What the text of a rule comes to. */
export type Meaning = Pick<
  RuleGrant<ClaudeRule>,
  'rule' | 'concern' | 'dead' | 'powerShell' | 'exempts'
> & {
  targets?: readonly Target[];
};

const WHOLE_TOOLS = new Map([
  ['Bash', everything.shell],
  ['PowerShell', everything.shell],
  ['Read', everything.read],
  ['Edit', everything.edit],
  ['WebFetch', everything.fetch],
]);
/** They run unasked anyway, so an allow adds nothing. */
const FREE_TOOLS = wordSet(
  'Glob Grep LS Task Agent TodoWrite TodoRead NotebookRead BashOutput KillShell KillBash AskUserQuestion ToolSearch LSP',
);
const KNOWN_TOOLS = [
  ...WHOLE_TOOLS.keys(),
  ...FREE_TOOLS,
  ...wordList('Write MultiEdit NotebookEdit WebSearch Skill SlashCommand Monitor'),
];
/** Names that people bring from other agents, or guess. */
const OTHER_AGENTS_TOOLS =
  /^(Shell|Terminal|Exec|Run|Command|Fetch|Git|Search|List|Delete|Create|Update|MCP|View)$/i;

/** Tools that write files, but whose rules take no path. */
const PATHLESS_WRITERS = /^(Write|MultiEdit|NotebookEdit)$/;
/** `Tool` or `Tool(content)`. */
const RULE = /^([\w*.:-]+)(?:\((.*)\))?$/s;
const ESCAPED_BRACKET = /\\([()\\])/g;
/** What stands before and after the host in a URL that was written in place of one. */
const AROUND_HOST = /^(domain:)?\s*(https?:\/\/)?|\/.*$/g;

export function readRule(
  node: Node,
  text: string,
  effect: Verdict,
  key: string,
  reading: Reading<ClaudeRule>,
  span = node.label,
): void {
  const { source } = reading;
  const anchor = inProject(source) ? '.' : dirname(source.path);
  reading.rule(node, effect, { key, text, span, ...knownMeaning(effect, anchor, text.trimEnd()) });
}

/** Most rules recur: in the next package, in the baseline, and after a keystroke. */
const knownMeaning = memoizeByAll(meaningOf);

/** `anchor` is the folder that one leading slash stands for. */
function meaningOf(effect: Verdict, anchor: string, text: string): Meaning {
  const [, tool, written] = RULE.exec(text) ?? [];
  if (tool === undefined) return { dead: whyMalformed(text) };
  if (tool.startsWith('mcp__')) {
    if (written !== undefined) return { dead: 'an MCP rule takes no brackets' };
    return mcpMeaning(tool, effect);
  }
  if (tool.includes('*')) return wildcardMeaning(tool, effect);
  if (written === '') {
    return { dead: `empty brackets match nothing; ${tool} alone names the whole tool` };
  }

  const content = written?.replace(ESCAPED_BRACKET, '$1');
  switch (tool) {
    case 'Read':
    case 'Edit':
      return content === undefined ? wholeTool(tool) : pathMeaning(tool, content, effect, anchor);
    case 'WebFetch':
      return isEverything(content) ? wholeTool(tool) : hostMeaning(content);
    case 'Bash':
      return isEverything(content) ? wholeTool(tool) : shellMeaning(tool, content);
    case 'PowerShell':
      return powerShellMeaning(content);
    default:
      return otherMeaning(tool, content);
  }
}

function whyMalformed(text: string): string {
  if (/^\s/.test(text)) return 'no space may stand before the tool';
  if (/^\w+\(/.test(text)) return 'the closing bracket is missing or not last';
  if (/^\w+ +\(/.test(text)) return 'no space may stand before the bracket';
  return 'a rule must name a tool, as in Bash(…)';
}

const isEverything = (content: string | undefined): content is '*' | undefined =>
  content === undefined || content === '*';

const wholeTool = (tool: string): Meaning => ({
  rule: { type: 'whole', tools: [tool] },
  targets: WHOLE_TOOLS.get(tool),
});

function wildcardMeaning(tool: string, effect: Verdict): Meaning {
  if (effect === 'allow') return { dead: 'an allow must name its tool' };
  return {
    rule: { type: 'whole', tools: piecesOf(tool) },
    targets: Object.values(everything).flat(),
    powerShell: tool.startsWith('PowerShell') ? 'tool' : undefined,
  };
}

function powerShellMeaning(content: string | undefined): Meaning {
  if (content === undefined) return { ...wholeTool('PowerShell'), powerShell: 'tool' };
  if (content === '*') return { ...wholeTool('PowerShell'), powerShell: 'star' };
  return { ...shellMeaning('PowerShell', content), powerShell: 'commands' };
}

function otherMeaning(tool: string, content: string | undefined): Meaning {
  if (FREE_TOOLS.has(tool)) {
    return { concern: { risk: 'safe', reason: 'The tool runs unasked anyway' } };
  }
  if (PATHLESS_WRITERS.test(tool) && !isEverything(content)) {
    return { dead: `Claude Code checks paths only in Edit rules: write Edit(${content})` };
  }
  if (tool === 'Write') {
    return {
      concern: {
        risk: 'high',
        reason: 'Overwrites any file, outside the project too',
        unrestricted: true,
      },
    };
  }
  const meant = KNOWN_TOOLS.includes(tool) ? undefined : nearest(tool, KNOWN_TOOLS, 1);
  if (meant) return { dead: `Claude Code has no tool named ${tool}: write ${meant}` };
  if (OTHER_AGENTS_TOOLS.test(tool) || /^[^A-Z]/.test(tool)) {
    return { dead: `Claude Code has no tool named ${tool}` };
  }
  return { concern: { risk: 'low', reason: `Uses ${tool} without asking` } };
}

function hostMeaning(content: string): Meaning {
  const host = /^domain:(.*)$/s.exec(content)?.[1]?.toLowerCase().replace(/\.$/, '');
  if (host === undefined || /[/\s]/.test(host)) {
    const meant = content.replace(AROUND_HOST, '');
    return { dead: `write WebFetch(domain:${meant}), with a host and nothing else` };
  }
  return { rule: { type: 'host', host: piecesOf(host) }, targets: urlTargets(host) };
}

function mcpMeaning(name: string, effect: Verdict): Meaning {
  const [server = '', ...rest] = name.slice('mcp__'.length).split('__');
  if (effect === 'allow' && server.includes('*')) {
    return { dead: 'an allow must name its server in full' };
  }
  if (/[.:]/.test(server)) {
    return { dead: `in a rule this server is spelt ${server.replace(/[.:]/g, '_')}` };
  }
  const tool = rest.length > 0 ? piecesOf(rest.join('__')) : ANYTHING;
  return {
    rule: { type: 'whole', tools: piecesOf(`mcp__${server}__${tool.join('*')}`) },
    targets: [{ kind: 'mcp', server, pieces: tool }],
  };
}
