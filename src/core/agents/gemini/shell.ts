import { wordSet } from '../../base/collections.ts';
import { basename } from '../../base/paths.ts';
import { type Context, type Decision, byGuard, strictest } from '../../model/agent.ts';
import { type Script, type SimpleCommand, parseScript } from '../../shell/parse.ts';
import { findWrapped } from '../../shell/wrappers.ts';
import { isDangerous, isSafe } from './heuristics.ts';
import { type Ranked, isPatterned } from './ranking.ts';
import { type Call, shellCall } from './tools.ts';

const MAX_DEPTH = 8;
const WRAPPERS = wordSet(
  'sudo doas env nice ionice nohup stdbuf time timeout command builtin exec setsid xargs',
);
const SHELLS = wordSet('sh bash zsh dash ksh');
/** `-c`, alone or among other letters. */
const SCRIPT_FLAG = /^-[a-z]*c[a-z]*$/;
/** `[[ … ]]` */
const BRACKET_TEST = /\[\[ .*? \]\]/g;

interface Engine {
  top: (call: Call) => Ranked;
  autoEdit: boolean;
  yolo: boolean;
  context: Context;
}

/** `explicit` marks an allow that rules with a pattern gave. */
type Judged = Decision & { explicit?: boolean };

export const decisionOf = ({ verdict, because, builtIn }: Ranked): Decision => ({
  verdict,
  because,
  builtIn,
});

export const decideShell = (line: string, engine: Engine): Decision => judge(line, engine, true, 0);

/** Matches the whole text, then each command and each script in it. The strictest result wins. */
function judge(line: string, engine: Engine, withHeuristics: boolean, depth: number): Judged {
  const rule = engine.top(shellCall(line));
  if (rule.verdict === 'deny') return decisionOf(rule);

  const parsed = parseScript(line);
  if (parsed.broken || depth > MAX_DEPTH || isEmpty(parsed)) {
    return byGuard('ask', 'a command that cannot be parsed asks');
  }

  const patterned = isPatterned(rule);
  const whole =
    withHeuristics && !patterned && !engine.yolo
      ? byHeuristics(line, rule, engine.context)
      : decisionOf(rule);

  const judgePart = (part: string, heuristics: boolean): Judged => ({
    part,
    ...judge(part, engine, heuristics, depth + 1),
  });
  const scripts = parsed.commands.flatMap(({ words, text }) =>
    text === line ? scriptsIn(words) : [],
  );
  const directScripts = scripts.filter(({ direct }) => direct).map(({ script }) => script);
  const wrappedScripts = scripts.filter(({ direct }) => !direct).map(({ script }) => script);
  const parts = [...partsOf(line, parsed), ...directScripts];
  const decisions = [
    ...parts.map((part) => judgePart(part, false)),
    ...wrappedScripts.map((script) => judgePart(script, !patterned)),
  ];

  // Where rules with a pattern allow every part, the question of a rule without one is dropped.
  const everyPartAllowed = parts.length > 0 && decisions.every(isExplicitAllow);
  const lifted = everyPartAllowed && whole.verdict === 'ask' && !patterned && !isDangerous(line);
  if (!lifted) decisions.push(whole);

  const question = whySyntaxAsks(line, parsed, rule, engine);
  if (question) decisions.push(byGuard('ask', question));

  const decision = strictest(decisions) ?? whole;
  return { ...decision, explicit: patterned || lifted };
}

const isEmpty = ({ commands, constructs }: Script): boolean =>
  commands.every(({ words }) => words.length === 0) && !constructs.has('test');

const isExplicitAllow = ({ verdict, explicit }: Judged): boolean =>
  verdict === 'allow' && explicit === true;

function byHeuristics(line: string, rule: Ranked, context: Context): Decision {
  if (isDangerous(line)) return byGuard('ask', 'a command that Gemini CLI holds to be dangerous');
  if (rule.verdict === 'ask' && isSafe(line, context)) {
    return { verdict: 'allow', because: [], builtIn: 'a command that Gemini CLI holds to be safe' };
  }
  return decisionOf(rule);
}

/** The commands within a line. To Gemini CLI, `time` is a program, and `[[ … ]]` a command. */
function partsOf(line: string, { commands, constructs }: Script): string[] {
  const texts = commands
    .filter(({ words }) => words.length > 0)
    .map(({ text }) => (line.includes(`time ${text}`) ? `time ${text}` : text));
  if (constructs.has('test')) texts.push(...(line.match(BRACKET_TEST) ?? []));
  return texts.filter((text) => text !== line);
}

/** Why the line asks even where the rule allows it, if it does. */
function whySyntaxAsks(
  line: string,
  parsed: Script,
  rule: Ranked,
  { autoEdit }: Engine,
): string | undefined {
  const allowsRedirects = rule.allowsRedirects === true || (autoEdit && !isPatterned(rule));
  if (!allowsRedirects && parsed.commands.some(({ redirects }) => redirects.length > 0)) {
    return 'a redirect asks unless the rule permits it';
  }
  if (!rule.allowsSubstitution && substitutes(line, parsed)) {
    return 'a substitution asks unless the rule permits it';
  }
  return undefined;
}

function substitutes(line: string, { commands, constructs }: Script): boolean {
  if (constructs.has('substitution')) return true;

  const outsideQuotes = line.replace(/'[^']*'/g, '');
  if (outsideQuotes.includes('$((')) return true;

  return commands.some(({ words }) =>
    scriptsIn(words).some(({ script }) => parseScript(script).constructs.has('substitution')),
  );
}

/** The script that a command hands to a shell. It is `direct` in a plain `sh -c SCRIPT`. */
function scriptsIn(words: SimpleCommand['words']): { script: string; direct: boolean }[] {
  let values = words.map(({ value }) => value);
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const [path = '', ...args] = values;
    const program = basename(path);
    if (program === 'eval') return [{ script: args.join(' '), direct: false }];
    if (SHELLS.has(program)) {
      const flag = args.findIndex((arg) => SCRIPT_FLAG.test(arg));
      const script = flag < 0 ? undefined : args[flag + 1];
      if (script === undefined) return [];
      return [{ script, direct: depth === 0 && args[0] === '-c' && args.length === 2 }];
    }
    const wrapped = WRAPPERS.has(program) ? findWrapped(program, args) : undefined;
    if (!wrapped) break;
    values = args.slice(wrapped.start);
  }
  return [];
}
