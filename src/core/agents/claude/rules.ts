// The syntax of a permission rule, such as `Bash(npm test *)` or `Read(./.env)`.
import { wordList, wordSet } from '../../base/collections.ts';
import { memoize } from '../../base/memo.ts';
import { dirname } from '../../base/paths.ts';
import { nearest } from '../../base/wording.ts';
import type { Node } from '../../formats/tree.ts';
import type { BoundedTest } from '../../matching/bounded.ts';
import { gitignoreTest, literalPrefix } from '../../matching/glob.ts';
import { ANYTHING, type Pieces, piecesOf } from '../../matching/wildcard.ts';
import type { RuleGrant, Target, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { inProject } from '../../model/source.ts';
import { everything, shellTargets, urlTargets } from '../../model/targets.ts';

export interface PathRule {
  type: 'path';
  tool: 'Read' | 'Edit';
  /** `.` is the project, `~` the home folder. */
  base: string;
  /** What every matching path starts with, below the base. */
  prefix: string;
  test: BoundedTest;
  exempts: boolean;
}

export type ClaudeRule =
  | { type: 'whole'; tools: Pieces }
  | { type: 'shell'; tool: 'Bash' | 'PowerShell'; shapes: Pieces[] }
  | PathRule
  | { type: 'host'; host: Pieces }
  | { type: 'folder'; path: string };

type Meaning = Pick<RuleGrant<ClaudeRule>, 'rule' | 'concern' | 'dead'> & {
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
const OTHER_AGENTS_TOOLS =
  /^(Shell|Terminal|Exec|Run|Command|Fetch|Git|Search|List|Delete|Create|Update|MCP|View)$/i;

export function readRule(
  node: Node,
  text: string,
  effect: Verdict,
  key: string,
  reading: Reading<ClaudeRule>,
  span = node.label,
): void {
  const { source } = reading;
  reading.rule(node, effect, {
    key,
    text,
    span,
    ...knownMeaning(effect, inProject(source) ? '.' : dirname(source.path), text.trimEnd()),
  });
}

/** Most rules recur: in the next package, in the baseline, and after a keystroke. */
const knownMeaning = memoize(meaningOf);

/** `anchor` is the folder that one leading slash stands for. */
function meaningOf(effect: Verdict, anchor: string, text: string): Meaning {
  const [, tool, written] = /^([\w*.:-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (tool === undefined) {
    if (/^\s/.test(text)) return { dead: 'no space may stand before the tool' };
    return {
      dead: /^\w+\(/.test(text)
        ? 'the closing bracket is missing or not last'
        : /^\w+ +\(/.test(text)
          ? 'no space may stand before the bracket'
          : 'a rule must name a tool, as in Bash(…)',
    };
  }
  if (tool.startsWith('mcp__')) {
    return written === undefined
      ? mcpMeaning(tool, effect)
      : { dead: 'an MCP rule takes no brackets' };
  }
  if (tool.includes('*')) {
    return effect === 'allow'
      ? { dead: 'an allow must name its tool' }
      : {
          rule: { type: 'whole', tools: piecesOf(tool) },
          targets: Object.values(everything).flat(),
        };
  }
  if (written === '') {
    return { dead: `empty brackets match nothing; ${tool} alone names the whole tool` };
  }
  const content = written?.replace(/\\([()\\])/g, '$1');
  const targets = WHOLE_TOOLS.get(tool);
  if (!targets) return otherMeaning(tool, content);
  if (tool === 'Read' || tool === 'Edit') {
    return content === undefined
      ? { rule: { type: 'whole', tools: [tool] }, targets }
      : pathMeaning(tool, content, effect, anchor);
  }
  if (content === undefined || content === '*') {
    return { rule: { type: 'whole', tools: [tool] }, targets };
  }
  return tool === 'WebFetch'
    ? hostMeaning(content)
    : shellMeaning(tool === 'Bash' ? 'Bash' : 'PowerShell', content);
}

function otherMeaning(tool: string, content: string | undefined): Meaning {
  if (FREE_TOOLS.has(tool)) {
    return { concern: { risk: 'safe', reason: 'The tool runs unasked anyway' } };
  }
  if (/^(Write|MultiEdit|NotebookEdit)$/.test(tool) && content !== undefined && content !== '*') {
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
  if (meant ?? (OTHER_AGENTS_TOOLS.test(tool) || /^[^A-Z]/.test(tool))) {
    return { dead: `Claude Code has no tool named ${tool}${meant ? `: write ${meant}` : ''}` };
  }
  return { concern: { risk: 'low', reason: `Uses ${tool} without asking` } };
}

function shellMeaning(tool: 'Bash' | 'PowerShell', written: string): Meaning {
  const content = written.includes('*') ? written.replace(/[ \t]+/g, ' ') : written;
  if (content === ':*') return { dead: 'there is no command before :*' };
  if (/\s:\*$/.test(content)) return { dead: 'the space before :* makes it match nothing' };
  if (
    /^\S+( \S+)*:\* \S/.test(content) &&
    !/\b(run|make|yarn|pnpm|rake|rails|task|artisan) \S+:\* |\/\S*:\* /.test(content)
  ) {
    return { dead: ':* works only at the end of a rule; elsewhere write a space and *' };
  }
  const stem = content.slice(0, -2);
  const pieces = content.split(/(?<!\\)\*+/).map((piece) => piece.replaceAll('\\*', '*'));
  const isPrefix = content.endsWith(':*') || (content.endsWith(' *') && pieces.length === 2);
  const shapes = isPrefix ? [[`${stem} `, ''], [stem]] : [pieces];
  if (content.endsWith(':*') && stem.includes('*') && !/["']/.test(stem)) {
    return {
      dead: 'before :*, another * is taken as a literal star; end the rule with a space and *',
    };
  }
  if (
    /^\^|^[\w -]+\([\w -]+(\|[\w -]+)+\)|^\w+( \w+)* \.[*+]$|\\[sdw][+*]/.test(content) &&
    !/["']/.test(content)
  ) {
    return { dead: 'rules are not regexes: only * is special' };
  }
  if (
    /^[\w -]+(:\*| \*)?(, [\w -]+(:\*| \*)?)+$/.test(content) &&
    !/^(echo|printf|git commit) /.test(content)
  ) {
    return { dead: 'a rule holds one command: write one rule for each' };
  }
  return { rule: { type: 'shell', tool, shapes }, targets: shellTargets(...shapes) };
}

function pathMeaning(
  tool: 'Read' | 'Edit',
  content: string,
  effect: Verdict,
  anchor: string,
): Meaning {
  const exempts = content.startsWith('!');
  const written = exempts ? content.slice(1) : content;
  if (/\$\{?\w+/.test(written) && /^\$/.test(written)) {
    return { dead: 'variables are not expanded: write ~/ for the home folder' };
  }
  if (/^(\.\/)?\.\.(\/|$)/.test(written)) {
    return { dead: 'a path cannot leave the project with ../: write //absolute/path or ~/path' };
  }
  if (/\{[^}]*,[^}]*\}/.test(written)) {
    return { dead: 'braces are not expanded: write one rule for each path' };
  }
  const [lead = ''] = /^(\/\/|~\/|\.\/|\/|)/.exec(written) ?? [];
  if (written === '~/') return { dead: 'this names no file: write ~/** for the whole home folder' };
  const rest = written.slice(lead.length).replace(/\/\*\*$/, '');
  const base = lead === '//' ? '/' : lead === '~/' ? '~' : lead === '/' ? anchor : '.';
  const floats =
    (lead === '' || lead === './') &&
    !rest.replace(/\/$/, '').includes('/') &&
    (effect !== 'allow' || !written.endsWith('/**'));
  const glob = `${base === '/' ? '' : base}/${floats ? '**/' : ''}${rest.replace(/\/$/, '')}`;
  const kinds = tool === 'Edit' ? (['edit'] as const) : (['read'] as const);
  return {
    rule: {
      type: 'path',
      tool,
      base,
      exempts,
      prefix: floats ? '' : literalPrefix(rest).replace(/\/$/, ''),
      test: gitignoreTest(floats ? rest : `/${rest || '**'}`, true),
    },
    targets: kinds.flatMap((kind) =>
      written.endsWith('/**') || written.endsWith('/')
        ? [{ kind, glob: `${glob}/**` }]
        : [
            { kind, glob },
            { kind, glob: `${glob}/**` },
          ],
    ),
  };
}

function hostMeaning(content: string): Meaning {
  const host = /^domain:(.*)$/s.exec(content)?.[1]?.toLowerCase().replace(/\.$/, '');
  if (host === undefined || /[/\s]/.test(host)) {
    return {
      dead: `write WebFetch(domain:${content.replace(/^(domain:)?\s*(https?:\/\/)?|\/.*$/g, '')}), with a host and nothing else`,
    };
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
