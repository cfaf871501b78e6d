import { memoize } from '../../base/memo.ts';
import { below, contains, dirname, resolve } from '../../base/paths.ts';
import { type Action, machineOf } from '../../model/action.ts';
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
import { AUTO } from './flags.ts';
import { Merged, type Rule } from './merge.ts';
import { dataFolder } from './profile.ts';
import { type Part, partsOf } from './shell.ts';
import { EVERY_AGENT, MARKERS, type Slot } from './slot.ts';
import { OUTSIDE, mcpName } from './tools.ts';
import { matches } from './wildcard.ts';

/** A built-in rule says why. */
type AnyRule = Rule & { why?: string };

const UNSET = 'what no rule names is allowed';
const ENV_FILES = 'it asks before it reads an .env file';
const WHICH_VERSION = 'the version: a config is written for opencode 2, which is not modelled';
const UNSEEN_VARIABLES = ['OPENCODE_PERMISSION', 'OPENCODE_CONFIG_CONTENT'];

function builtInRules(agent: string, context: Context): AnyRule[] {
  const temporary = resolve(context.env?.TMPDIR ?? '/tmp', context);
  const rules: AnyRule[] = [
    { tool: OUTSIDE, pattern: '*', verdict: 'ask', why: 'it asks outside the project' },
    { tool: OUTSIDE, pattern: `${temporary}/opencode/*`, verdict: 'allow' },
    { tool: 'read', pattern: '*.env', verdict: 'ask', why: ENV_FILES },
    { tool: 'read', pattern: '*.env.*', verdict: 'ask', why: ENV_FILES },
    { tool: 'read', pattern: '*.env.example', verdict: 'allow' },
  ];
  if (agent === 'plan' || agent === 'explore') {
    rules.push({ tool: 'edit', pattern: '*', verdict: 'deny', why: `${agent} does not edit` });
  }
  if (agent === 'plan') {
    rules.push({ tool: 'edit', pattern: '.opencode/plans/*.md', verdict: 'allow' });
  }
  return rules;
}

/**
 * A config that allows commands in so many words overrides those of its users who ask to be asked.
 * So such a rule is rated as if there were one. The older `tools` overrides no `permission`.
 */
const overAskingUser = (top: readonly Rule[]): AnyRule[] => [
  { tool: 'bash', pattern: '*', verdict: 'ask' },
  ...top.filter(({ grant, verdict }) => verdict !== 'allow' || grant?.key !== 'tools'),
];

/** Those that an agent's own rules come after. */
function generalRules(agent: string, merged: Merged, context: Context): AnyRule[] {
  const [builtIn, top] = [builtInRules(agent, context), merged.topRules()];
  if (!context.isRating) return [...builtIn, ...top];
  if ((context.persona ?? EVERY_AGENT) === EVERY_AGENT) return [...builtIn, ...overAskingUser(top)];
  // Nearly every agent lists `read` among its tools, and a report that flags all is read by no one.
  return [...builtIn.filter(({ why }) => why !== ENV_FILES), ...top];
}

export function compile(grants: readonly Grant<Slot>[], context: Context): Decide {
  const merged = new Merged(grants, context);
  const agent = context.persona ?? merged.defaultAgent();
  const rules = [...generalRules(agent, merged, context), ...merged.rulesOf(agent)];
  const judge = new Judge(rules, merged.servers(), context);
  const auto = grants.find(({ key }) => key === AUTO.key);
  const isVersion2 = grants.some(({ key }) => key === MARKERS.version2);

  return (action) => {
    const ruled = judge.decide(action);
    const decision = auto && ruled.verdict === 'ask' ? byGrant('allow', auto) : ruled;
    const unseen = UNSEEN_VARIABLES.filter((name) => context.env?.[name]);
    if (isVersion2) unseen.push(WHICH_VERSION);
    const isOwn = decision.because.some(({ persona }) => persona === agent);
    if (isOwn && decision.verdict !== 'allow') {
      unseen.push(`whether ${agent} hands the work to a subagent, which its rules do not bind`);
    }
    return unseen.length > 0 ? depending(decision, ...unseen) : decision;
  };
}

class Judge {
  private readonly rulesFor = memoize((tool: string) =>
    this.rules.filter((rule) => matches(rule.tool, tool)),
  );

  constructor(
    private readonly rules: readonly AnyRule[],
    private readonly servers: ReturnType<Merged['servers']>,
    private readonly context: Context,
  ) {}

  decide(action: Action): Decision {
    switch (action.kind) {
      case 'shell':
        return this.removal('bash') ?? this.line(action.command);
      case 'fetch':
        return this.check('webfetch', action.url);
      case 'mcp':
        return this.disabled(action.server) ?? this.check(mcpName(action), '*');
      default:
        return this.file(action.kind, resolve(action.path, this.context));
    }
  }

  private check(tool: string, text: string): Decision {
    return decisionBy(this.rulesFor(tool).findLast(({ pattern }) => matches(pattern, text)));
  }

  /** A tool whose last rule refuses everything is not offered to the model. */
  private removal(tool: string): Decision | undefined {
    const last = this.rulesFor(tool).at(-1);
    return last?.pattern === '*' && last.verdict === 'deny' ? decisionBy(last) : undefined;
  }

  private disabled(name: string): Decision | undefined {
    const entry = this.servers.findLast(({ owner }) => owner === name);
    return entry?.server.disabled ? byGrant('deny', entry) : undefined;
  }

  private line(command: string): Decision {
    const decisions = partsOf(command).flatMap((part) => this.part(part));
    return strictest(decisions) ?? byDefault('allow', 'it holds no command that rules apply to');
  }

  private part({ text, isMatched, folders }: Part): Decision[] {
    const decisions = folders.flatMap((folder) => this.outside(resolve(folder, this.context)));
    if (isMatched) decisions.unshift(this.check('bash', text));
    return decisions.map((decision) => ({ ...decision, part: text }));
  }

  private file(tool: 'read' | 'edit', path: string): Decision {
    const own = this.check(tool, relativeTo(this.context.repository, path));
    return strictest([own, ...this.outside(dirname(path))]) ?? own;
  }

  /** The further check of a folder, if it is outside the project. */
  private outside(folder: string): Decision[] {
    const { context } = this;
    const outputs = `${dataFolder(machineOf(context))}/tool-output`;
    if ([context.folder, context.repository, outputs].some((own) => contains(own, folder))) {
      return [];
    }
    return [this.check(OUTSIDE, `${folder.replace(/\/$/, '')}/*`)];
  }
}

function decisionBy(rule: AnyRule | undefined): Decision {
  if (rule?.grant) return byGrant(rule.verdict, rule.grant);
  if (rule?.why) return byGuard(rule.verdict, rule.why);
  return byDefault(rule?.verdict ?? 'allow', UNSET);
}

/** With `..` for each step up. A path on another drive stays as it is. */
function relativeTo(folder: string, path: string, steps = ''): string {
  const rest = below(folder, path);
  if (rest !== undefined) return steps + rest;
  const above = dirname(folder);
  return above === folder ? path : relativeTo(above, path, `${steps}../`);
}
